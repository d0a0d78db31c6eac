"""What the package raises and warns of."""

import difflib
from collections.abc import Iterable


class SparError(Exception):
    """Bad input, or a command that could not go on. The message names the cause."""


class FaultWarning(UserWarning):
    """An agent or the game faulted in some matches of a run."""


def unknown(noun: str, name: str, valid: Iterable[str]) -> SparError:
    nearest = difflib.get_close_matches(name, list(valid), n=1, cutoff=0)
    hint = f"; the nearest valid name is {nearest[0]!r}" if nearest else ""
    return SparError(f"unknown {noun} {name!r}{hint}")
