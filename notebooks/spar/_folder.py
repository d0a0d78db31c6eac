"""One folder of results or of an audit, as it was when it was opened."""

import io
import itertools
import json
import os
from pathlib import Path
from typing import Any

import pandas as pd

from . import _tables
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
    "standings": f"variant,agent,matches,wins,draws,losses,faults,{_SCORE},{_ELO},group,exact",
    "pairs": f"variant,agent,opponent,matches,{_SCORE},{_ELO},exact",
    "seats": f"variant,seat,matches,{_SCORE},exact,{_ELO}",
    "sides": f"variant,side,opponent_side,matches,{_SCORE},exact",
    "pool": f"variant,pool,agent,seat,matches,{_SCORE},exact",
    "timings": "variant,agent,matches_timed,decisions_timed,ms_per_match,ms_per_decision",
    "claims": "variant,claim,verdict,basis,part,value,value_lo,value_hi,seeds,seeds_needed,note",
    "variants": "variant",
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


class Folder:
    def __init__(self, given: StrPath) -> None:
        self.given = Path(given)
        self._path = self.given.resolve()
        self.is_audit, self.record = _record(self.given)
        self._identity = self._path.stat()
        self.variants = {each["name"]: each for each in self.record.get("variants", [])}
        # Tables are parsed on first use. The small ones get rewritten, and the others only grow.
        self._small: dict[str, bytes] = {}
        self._sizes: dict[str, int] = {}
        for table in self._path.glob("*.csv"):
            with open(table, "rb") as file:
                if table.stem in _GROWING:
                    self._sizes[table.stem] = _tables.whole_lines(file)
                else:
                    self._small[table.stem] = file.read()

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
        try:
            if self._sizes.get(table):
                with open(self.path / f"{table}.csv", "rb") as file:
                    frame = _tables.read(file, self._sizes[table], text, names)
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
