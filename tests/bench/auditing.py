"""What the benchmarks of `spar audit` share: the planted flaws, and an audit to look for them."""

import json
import os
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from rig import PROGRAM, Json, Rig

DEFAULT_SECONDS = 120
THREADS = 2
OF_OPTIONS = ("overpowered_option", "dead_option", "combo")
BALANCED: dict[str, Json] = {
    "lane_race": {"mode": "duel"},
    "tower_defense": {"tier": "gold"},
    "planet": {},
    "territory": {},
    "relic_race": {},
}


@dataclass
class Plant:
    game: str
    base: Json
    plant: Json
    flaw: str
    names: list[str]  # A finding names it if its subject has any of these.
    is_held_out: bool = False  # It was written once the audit's method was settled.
    is_to_mend: bool = False  # Its audit goes on to `--fix`.

    @property
    def config(self) -> Json:
        return {"game": self.game, "params": {**self.base, **self.plant}}

    @property
    def label(self) -> str:
        return f"{self.game}, {self.names[0]} {self.flaw}"

    def is_named_by(self, finding: Json) -> bool:
        is_for_want = finding["kind"] == "dead_option"
        is_named = bool(set(finding["subject"].split("+")) & set(self.names))
        return is_named and is_for_want == (self.flaw == "useless")


def plants(rig: Rig) -> Iterator[Plant]:
    for entry in json.loads(Path(__file__).with_name("planted.json").read_text()):
        if not rig.games or entry["game"] in rig.games:
            yield Plant(**entry)


def study(rig: Rig, command: str, config: Json, *flags: str) -> Json:
    """Its record, whatever the verdict."""
    rig.runs += 1
    file = rig.folder / f"{command}{rig.runs}.json"
    file.write_text(json.dumps(config))
    common = ["--out", str(file.with_suffix("")), "--threads", str(THREADS), "--json"]
    done = subprocess.run(
        [PROGRAM, command, str(file), *common, *flags],
        capture_output=True,
        env={**os.environ, "SPAR_REPLAY_SECONDS": "0"},
        check=False,
    )
    if not done.stdout:
        raise SystemExit(f"spar failed:\n{done.stderr.decode()}")
    record: Json = json.loads(done.stdout)
    return record


def audit(rig: Rig, config: Json, *flags: str, audits: float = 1) -> Json:
    """With the game's scripts unless the file has agents, and for as long as so many audits."""
    seconds = audits * (rig.seconds or rig.scaled(DEFAULT_SECONDS))
    return study(rig, "audit", config, "--for", f"{seconds}s", *flags)


def summarize(record: Json) -> str:
    findings = [f"{finding['kind']} {finding['subject']}" for finding in record["findings"]]
    weakness = ["too weak to judge options"] if "weakness" in record["trust"] else []
    return "; ".join([*findings, *weakness]) or "nothing"
