"""The render modes of the environments."""

import io
import sys
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._errors import SparError
from ._game import View

if TYPE_CHECKING:
    from ._painter import Painter

MODES = ["ansi", "human", "rgb_array"]


def _notebook_display() -> Any:
    """IPython's display module if this is a notebook's kernel, or else None."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return sys.modules.get("IPython.display") if hasattr(shell, "kernel") else None


class Screen:
    def __init__(self, mode: str | None) -> None:
        if mode is not None and mode not in MODES:
            raise SparError(f"render_mode: expected one of {MODES} or None, found {mode!r}")
        self._mode = mode
        self.reset()

    def reset(self) -> None:
        """Begins another match."""
        self._painter: Painter | None = None
        self._output: Any = None

    def _paint(self, view: View) -> NDArray[np.uint8]:
        # Training asks for this mode and seldom renders, so it should not wait for matplotlib.
        from ._painter import Painter

        self._painter = self._painter or Painter()
        return self._painter.paint(view)

    def _show(self, view: View) -> None:
        """A notebook gets one picture for each match, which changes, and a terminal gets text."""
        display = _notebook_display()
        if not display:
            print(view, flush=True)
            return
        from matplotlib.image import imsave

        png = io.BytesIO()
        imsave(png, self._paint(view), format="png")
        picture = display.Image(png.getvalue())
        if self._output:
            self._output.update(picture)
        else:
            self._output = display.display(picture, display_id=True)

    def render(self, view: View) -> str | NDArray[np.uint8] | None:
        if self._mode == "ansi":
            return str(view)
        if self._mode == "rgb_array":
            return self._paint(view)
        if self._mode == "human":
            self._show(view)
        return None
