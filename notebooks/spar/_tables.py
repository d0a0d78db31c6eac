"""Reads one of spar's CSV files with the right types, whatever its names look like."""

import csv
import io
import os
import re
from collections.abc import Collection
from typing import Any, BinaryIO

import pandas as pd

_TEXT = """variant pool agent opponent side opponent_side outcome status end state_hash claim
    verdict basis part note kind subject finding measure stronger_agent run option parameter change
    stage tier flag source_match_id source_seed reason stderr elo_note"""
_REAL = """score elo value lead ms_per_match ms_per_decision severity stronger_value edge weight
    pick_rate take_rate share effect spread leader_wins clear_rate"""
TEXT = frozenset(_TEXT.split())
REAL = frozenset(name + end for name in _REAL.split() for end in ("", "_lo", "_hi"))
TRUTH = frozenset(["used_random", "exact", "confirmed", "recurred"])

_GUARDED = re.compile("'[\x00- ]*[-=+@＝＋－＠]")


def whole_lines(file: BinaryIO) -> int:
    """The size of a file that may still be growing, without a torn last line."""
    end = file.seek(0, os.SEEK_END)
    while end > 0:
        start = file.seek(max(0, end - 65536))
        found = file.read(end - start).rfind(b"\n")
        if found >= 0:
            return start + found + 1
        end = start
    return 0


class _Prefix(io.RawIOBase):
    def __init__(self, file: BinaryIO, size: int) -> None:
        self.file, self.left = file, size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        chunk = self.file.read(min(len(buffer), self.left))
        buffer[: len(chunk)] = chunk
        self.left -= len(chunk)
        return len(chunk)


def _unguard(column: "pd.Series[str]", names: Collection[str]) -> "pd.Series[str]":
    """Takes off the apostrophe that keeps a spreadsheet from running a name."""
    cells = column.dropna().unique()
    guarded = {cell: cell[1:] for cell in cells if _GUARDED.match(cell) and cell not in names}
    return column.replace(guarded) if guarded else column


def _settle(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """For a column of whole numbers, truths or an imported metric, as pandas guessed it."""
    if column.empty:
        return column.astype("int64")
    if column.dtype == object:
        return column.convert_dtypes()
    if column.dtype.kind == "f" and column.hasnans:
        nullable = column.convert_dtypes()
        return nullable if nullable.dtype.kind == "i" else column
    return column


def read(
    file: BinaryIO, size: int, text: Collection[str] = (), names: Collection[str] = ()
) -> pd.DataFrame:
    """`text` has further columns of text, and `names` those that truly begin with an apostrophe."""
    file.seek(0)
    header = next(csv.reader([file.readline().decode()]))
    types: dict[str, Any] = {name: "float64" for name in header if name in REAL}
    types |= {name: "string" for name in header if name in TEXT or name in text}
    file.seek(0)
    frame = pd.read_csv(
        io.BufferedReader(_Prefix(file, size)),
        dtype=types,
        keep_default_na=False,
        na_values=[""],
        encoding_errors="replace",
    )
    for name in frame.columns:
        if name in TRUTH:
            frame[name] = frame[name].astype("boolean" if frame[name].hasnans else "bool")
        elif name not in types:
            frame[name] = _settle(frame[name])
        elif types[name] == "string":
            frame[name] = _unguard(frame[name], names)
    return frame
