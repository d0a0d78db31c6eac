"""One folder of results or of an audit, as it was when it was opened."""

import functools
import io
import itertools
import json
import os
from pathlib import Path
from typing import Any

import pandas as pd

from . import _tables
from ._damage import find_damage
from ._errors import SparError
from ._home import StrPath

_FORMATS = {"run.json": 2, "audit.json": 1}
_GROWING = ("matches", "timeline")
_TIMELINE_ROWS = 11

# The tables that a run writes only later, or only if they apply.
_SCORE = "score,score_lo,score_hi"
_ELO = "elo,elo_lo,elo_hi"
_WHO = "match_id,variant,pool,seed,seat,agent"
HEADERS = {
    "matches": f"{_WHO},opponent,side,opponent_side,outcome,score,rank,status,end,ticks,decisions,"
    "state_hash,used_random",
    "timeline": f"{_WHO},side,score,tenth,ticks,lead",
    "standings": f"variant,agent,matches,wins,draws,losses,faults,{_SCORE},{_ELO},group,exact,"
    "elo_note",
    "nash": f"variant,agent,rank,weight,{_SCORE}",
    "cycles": f"variant,cycle,agent,opponent,{_SCORE}",
    "pairs": f"variant,agent,opponent,matches,{_SCORE},{_ELO},exact",
    "seats": f"variant,seat,matches,{_SCORE},exact,{_ELO}",
    "sides": f"variant,side,opponent_side,matches,{_SCORE},exact",
    "pool": f"variant,pool,agent,seat,matches,{_SCORE},exact",
    "timings": "variant,agent,matches_timed,decisions_timed,ms_per_match,ms_per_decision",
    "claims": "variant,claim,verdict,basis,part,value,value_lo,value_hi,seeds,seeds_needed,note",
    "variants": "variant",
    "faults": "match_id,seat,agent,status,recurred,reason,stderr",
}


def param_column(path: str) -> str:
    return "param_" + path.replace(".", "_")


def _record(path: Path) -> tuple[bool, dict[str, Any]]:
    found = [name for name in _FORMATS if (path / name).is_file()]
    if not found:
        inside = sorted(file.parent.name for file in path.glob("*/run.json"))
        hint = f"; these folders in it do: {', '.join(inside[:10])}" if inside else ""
        if not path.is_absolute() and not path.exists() and (".." / path).is_dir():
            hint = f" in {Path.cwd()}, but {'..' / path} is one"
        what = "has no run.json or audit.json" if path.is_dir() else "is no folder"
        raise SparError(f"{path} {what}{hint}")
    try:
        record = json.loads((path / found[0]).read_bytes())
        is_newer = record["format"] > _FORMATS[found[0]]
    except (ValueError, KeyError, TypeError) as error:
        raise SparError(f"{path / found[0]} is damaged: {error}") from None
    if is_newer:
        raise SparError(f"{path} was written by a newer spar")
    return found[0] == "audit.json", record


def _check_order(matches: pd.DataFrame) -> None:
    """No hash covers the rows after the last checkpoint, but they must still come once each."""
    if not {"match_id", "seat"} <= set(matches.columns):
        raise ValueError("its header has been changed")
    match, seat = (pd.to_numeric(matches[name]).diff() for name in ("match_id", "seat"))
    if ((match < 0) | ((match == 0) & (seat <= 0))).any():
        raise ValueError("some rows are repeated or out of order")


class Folder:
    def __init__(self, given: StrPath) -> None:
        self.given = Path(given)
        self._path = self.given.resolve()
        self.is_audit, self.record = _record(self.given)
        self._identity = self._path.stat()
        self._note_tables()
        # A run that is being extended says so before it adds a row.
        if self._says_finished and (again := _record(self.given)[1]) != self.record:
            self.record = again
            self._note_tables()
        self.variants = {each["name"]: each for each in self.record.get("variants", [])}

    def _note_tables(self) -> None:
        """Tables are parsed on first use. Small ones get rewritten, and the others only grow."""
        self._small: dict[str, bytes] = {}
        self._sizes: dict[str, int] = {}
        self._is_redoing = False
        for table in self._path.glob("*.csv"):
            if table.stem == "redo":
                self._is_redoing = not self._says_finished
                continue
            with open(table, "rb") as file:
                if table.stem == "matches" and self._says_finished:
                    self._sizes[table.stem] = file.seek(0, os.SEEK_END)
                elif table.stem in _GROWING:
                    self._sizes[table.stem] = _tables.whole_lines(file)
                else:
                    self._small[table.stem] = file.read()

    @property
    def _says_finished(self) -> bool:
        return bool(self.record.get("progress", {}).get("finished"))

    @functools.cached_property
    def _damage(self) -> str | None:
        if "matches" not in self._sizes:
            return "it is missing" if self._says_finished else None
        # The rows may have been replaced a moment before run.json is.
        if self._is_redoing:
            return None
        with open(self.path / "matches.csv", "rb") as file:
            return find_damage(file, self._sizes["matches"], self.record.get("progress", {}))

    @property
    def finished(self) -> bool:
        if self.is_audit:
            return bool(self.record["complete"])
        return self._says_finished and not self._damage

    @property
    def path(self) -> Path:
        """Where it is now: a later run of the same name moves it aside, to DIR.1 or beyond."""
        aside = self._path.parent.glob("*.[0-9]*")
        for place in itertools.chain([self._path], aside):
            if place.exists() and os.path.samestat(place.stat(), self._identity):
                return place
        raise SparError(f"{self._path} has been moved or deleted since it was loaded")

    @property
    def tables(self) -> set[str]:
        return {*self._small, *self._sizes, *(() if self.is_audit else HEADERS)}

    def read(self, table: str) -> pd.DataFrame:
        names = {*self.variants, *(agent["name"] for agent in self.record.get("agents", []))}
        text = {
            param_column(path)
            for variant in self.variants.values()
            for path, value in variant["params"].items()
            if isinstance(value, str | list)
        }
        if table == "matches" and self._damage:
            raise SparError(f"{self.given / table}.csv: {self._damage}. Put the original back")
        try:
            if self._sizes.get(table):
                with open(self.path / f"{table}.csv", "rb") as file:
                    frame = _tables.read(file, self._sizes[table], text, names)
                if table == "matches" and not self._says_finished:
                    _check_order(frame)
                return self._whole_matches(frame, _TIMELINE_ROWS if table == "timeline" else 1)
            data = self._small.get(table) or f"{HEADERS.get(table, '')}\n".encode()
            return _tables.read(io.BytesIO(data), len(data), text, names)
        except ValueError as error:
            raise SparError(f"{self.given / table}.csv is not as spar wrote it: {error}") from None

    def _whole_matches(self, frame: pd.DataFrame, rows_a_seat: int) -> pd.DataFrame:
        """Leaves out a last match that is only partly written."""
        if frame.empty or frame["variant"].iloc[-1] not in self.variants:
            return frame
        seats = self.variants[frame["variant"].iloc[-1]]["outline"]["seats"]
        tail = frame["match_id"].iloc[-seats * rows_a_seat :]
        written = int((tail == tail.iloc[-1]).sum())
        return frame if written == seats * rows_a_seat else frame.iloc[:-written].copy()
