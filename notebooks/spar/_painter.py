"""Paints a seat's view as an array of pixels: the game's scene, or else its text."""

import functools
import json
import math
import textwrap
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, TransformedPath
from numpy.typing import NDArray

from . import _shapes as forms
from ._game import View
from ._shapes import Box, Points, Shape

# Video encoders want one size for every frame, in multiples of 16.
WIDTH, HEIGHT = 960, 640
_MARGIN = 12
_LINE = 18
_LETTERS_IN_A_LINE = 125

# By spar_colour, as in the pages' light theme.
_HUES = "0072b2 e69f00 009e73 cc79a7 56b4e9 d55e00 f0e442 70452a 7b828b 1b1f24 ffffff"
_PALETTE = dict(enumerate((np.array(to_rgb(f"#{hue}")) for hue in _HUES.split()), 1))
_ORANGE, _GREEN, _RED, _GREY, _INK, _PAPER = 2, 3, 6, 9, 10, 11

_Y_DOWN = Affine2D().scale(1, -1).translate(0, HEIGHT)
_LINES = (forms.PATH, forms.ARROW, forms.BOLT)
_GROUND = (forms.BOX, forms.HEX, forms.POLYGON)
# The share of its width that a form has for its text.
_ROOM = {forms.BOX: 0.9, forms.TRIANGLE: 0.55, forms.DIAMOND: 0.62, forms.STAR: 0.52}

Colour = tuple[float, float, float, float]


def _colour(number: int, pale: float = 0, alpha: float = 1) -> Colour:
    red, green, blue = _PALETTE[number] + (1 - _PALETTE[number]) * pale / 100
    return red, green, blue, alpha


@functools.lru_cache(maxsize=4096)
def _letters(text: str, family: str = "DejaVu Sans") -> tuple[Path, float]:
    """Their outlines at a height of 1 with y down, centred on their line, and their width."""
    if not text.strip():
        return Path(np.empty((0, 2))), 0
    # Between two dollar signs, matplotlib would read mathematics.
    path = TextPath((0, 0), text.replace("$", r"\$"), 1, FontProperties(family), usetex=False)
    corners = (np.asarray(path.vertices) - [0, 0.36]) * [1, -1]
    return Path(corners, path.codes), float(corners[:, 0].max(initial=0))


def _closed(points: Points) -> Path:
    return Path(np.vstack([points, points[:1]]), closed=True)


def _box(left: float, top: float, width: float, height: float) -> Path:
    return _closed(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * [width, height] + [left, top])


class _Canvas:
    def __init__(self) -> None:
        self._agg: Any = RendererAgg(WIDTH, HEIGHT, 72)  # type: ignore[no-untyped-call]
        self._clip: TransformedPath | None = None
        self.fill(_box(0, 0, WIDTH, HEIGHT), _colour(_PAPER))

    def clip(self, edge: Points | None) -> None:
        self._clip = None if edge is None else TransformedPath(_closed(edge), _Y_DOWN)

    def _pen(self, width: float) -> Any:
        pen = self._agg.new_gc()
        pen.set_linewidth(width)
        pen.set_snap(False)
        pen.set_clip_path(self._clip)
        return pen

    def fill(self, path: Path, colour: Colour, place: Affine2D | None = None) -> None:
        self._agg.draw_path(self._pen(0), path, place + _Y_DOWN if place else _Y_DOWN, colour)

    def stroke(self, path: Path, colour: Colour, width: float, is_dashed: bool = False) -> None:
        pen = self._pen(width)
        pen.set_foreground(colour)
        pen.set_capstyle("round")
        if is_dashed:
            pen.set_dashes(0, [3 + 1.5 * width, 3 + 2 * width])
        self._agg.draw_path(pen, path, _Y_DOWN)

    def hatch(self, path: Path, colour: Colour) -> None:
        pen = self._pen(0)
        pen.set_hatch("///")
        pen.set_hatch_color(colour)
        self._agg.draw_path(pen, path, _Y_DOWN)

    def write(
        self, text: str, at: Any, size: float, colour: Colour, anchor: float = 0.5, angle: float = 0
    ) -> None:
        """`anchor` is the share of the text that lies to the left of `at`."""
        path, width = _letters(text)
        place = Affine2D().translate(-anchor * width, 0).scale(size).rotate_deg(angle)
        self.fill(path, colour, place.translate(*at))

    def pixels(self) -> NDArray[np.uint8]:
        return np.array(self._agg.buffer_rgba())[:, :, :3].copy()


def _paint_line(canvas: _Canvas, shape: Shape, path: Path, alpha: float) -> None:
    width = max(shape.line_width or 1.25, 1)
    colour = _colour(shape.line or shape.fill or _INK, alpha=alpha)
    canvas.stroke(path, colour, width, bool(shape.flags & (forms.DASHED | forms.FLOWING)))
    if shape.form == forms.ARROW:
        across, down = shape.points[-1] - shape.points[-2]
        turns = math.atan2(down, across) + np.array([0.45, -0.45])
        barbs = np.column_stack([np.cos(turns), np.sin(turns)]) * (7 + 2.5 * width)
        canvas.fill(_closed(np.vstack([shape.points[-1], shape.points[-1] - barbs])), colour)


def _paint_text(canvas: _Canvas, shape: Shape, fill: int, alpha: float) -> None:
    room = _ROOM.get(shape.form, 0.76)
    tallest = shape.height * (0.35 if shape.form == forms.POLYGON else 0.8 * room)
    size = min(tallest, room * shape.width / max(_letters(shape.text)[1], 0.1))
    is_dark = fill and np.dot(_colour(fill, shape.pale)[:3], [0.299, 0.587, 0.114]) < 0.53
    drop = shape.height / 7 if shape.form == forms.TRIANGLE and not shape.angle else 0
    colour = _colour(_PAPER if is_dark else _INK, alpha=alpha)
    at = shape.at + np.array([0, drop])
    canvas.write(shape.text, at, 12 if shape.form in _LINES else size, colour)


def _paint_bar(canvas: _Canvas, shape: Shape) -> None:
    share = min(max(shape.bar / shape.bar_max, 0), 1)
    height = min(max(shape.height / 9, 3), 7)
    width, rise = 0.95 * shape.width, shape.height / 2 + height + 2
    if shape.form in (forms.HEX, forms.POLYGON):
        width, rise = 0.55 * shape.width, 0.33 * shape.height
    left, top = shape.at - [width / 2, rise]
    canvas.fill(_box(left, top, width, height), _colour(_INK, 78))
    canvas.fill(_box(left, top, width * share, height), _colour(_GREEN if share > 0.34 else _RED))


def _paint_badge(canvas: _Canvas, shape: Shape) -> None:
    size = min(max(0.3 * shape.height, 8), 13)
    inset = 0.28 if shape.form in _GROUND and shape.width > 50 else 0.45
    x, y = shape.at + inset * np.array([shape.width, shape.height])
    width = size * (_letters(shape.badge)[1] + 0.5)
    plate = _box(x - width / 2, y - 0.6 * size, width, 1.2 * size)
    canvas.fill(plate, _colour(_PAPER, alpha=0.92))
    canvas.stroke(plate, _colour(_INK, alpha=0.5), 0.75)
    canvas.write(shape.badge, (x, y), size, _colour(_INK))


def _paint_body(canvas: _Canvas, shape: Shape, alpha: float) -> None:
    is_line = shape.form in _LINES
    path = Path(shape.points) if is_line else _closed(forms.outline(shape))
    fill = 0 if is_line else shape.fill
    if not (is_line or fill or shape.line or shape.text):
        fill = _GREY
    if fill:
        canvas.fill(path, _colour(fill, shape.pale, alpha))
    if shape.flags & forms.HATCHED and not is_line:
        canvas.hatch(path, _colour(_INK, alpha=0.3 * alpha))
    if shape.line or is_line:
        _paint_line(canvas, shape, path, alpha)
    elif fill and shape.form not in _GROUND and not shape.fade:
        canvas.stroke(path, _colour(_INK, alpha=0.4), 1)
    if shape.text:
        _paint_text(canvas, shape, fill, alpha)
    if shape.bar_max > 0:
        _paint_bar(canvas, shape)
    if shape.badge:
        _paint_badge(canvas, shape)


def _paint_shape(canvas: _Canvas, shape: Shape) -> None:
    alpha = 1 - shape.fade / 100
    if shape.form == forms.STORM:
        haze = _colour(shape.fill or _ORANGE, shape.pale, alpha / 2)
        canvas.fill(_closed(forms.outline(shape)), haze)
    elif shape.form == forms.LABEL:
        side = bool(shape.flags & forms.ALIGN_RIGHT) - bool(shape.flags & forms.ALIGN_LEFT)
        colour = _colour(shape.fill or _INK, shape.pale, alpha)
        canvas.write(shape.text, shape.at, shape.height or 14, colour, (1 + side) / 2, shape.angle)
    else:
        _paint_body(canvas, shape, alpha)


def _paint_picture(canvas: _Canvas, view: View) -> None:
    text = str(view)
    if text.startswith('{"'):
        text = "\n".join(f"{key}: {json.dumps(value)}" for key, value in view.as_dict().items())
    lines = text.expandtabs().splitlines()
    widest = max(map(len, lines), default=0)
    size = min(28, (WIDTH - 2 * _MARGIN) / (0.61 * widest + 1), HEIGHT / (1.25 * len(lines) + 2))
    for number, line in enumerate(lines, 1):
        place = Affine2D().scale(size).translate(_MARGIN, 1.25 * size * number)
        canvas.fill(_letters(line, "DejaVu Sans Mono")[0], _colour(_INK), place)


class Painter:
    """For one match. What it shows only ever grows, so that the picture does not jump about."""

    def __init__(self) -> None:
        self._shown: Box | None = None
        self._readout_lines = 0

    def _paint_scene(self, canvas: _Canvas, scene: dict[str, Any]) -> None:
        shapes = [forms.read(fields) for fields in scene["shapes"]]
        shown = forms.bounds(scene, shapes)
        if self._shown and not scene["bounds"][2]:
            shown = shown.union(self._shown)
        self._shown = shown
        readout = textwrap.wrap("  |  ".join(scene["readout"]), _LETTERS_IN_A_LINE)[:6]
        self._readout_lines = max(self._readout_lines, len(readout))
        top = _MARGIN + _LINE * self._readout_lines
        frame = Box(_MARGIN, top, WIDTH - _MARGIN, HEIGHT - _MARGIN - 2 * _LINE)
        for sheet in forms.sheets(scene, shapes, shown, frame):
            canvas.clip(sheet.edge)
            for shape in sheet.shapes:
                _paint_shape(canvas, shape)
        canvas.clip(None)
        caption = textwrap.wrap(scene["caption"], _LETTERS_IN_A_LINE, max_lines=2)
        for lines, first in ((readout, _MARGIN), (caption, frame.bottom + _LINE)):
            for number, line in enumerate(lines):
                canvas.write(line, (_MARGIN, first + number * _LINE), 13, _colour(_INK), 0)

    def paint(self, view: View) -> NDArray[np.uint8]:
        canvas = _Canvas()
        scene = view._scene()
        if scene is None:
            _paint_picture(canvas, view)
        else:
            self._paint_scene(canvas, scene)
        return canvas.pixels()
