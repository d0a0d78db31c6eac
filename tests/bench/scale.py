"""Memory and time for millions of random connect_four matches, tables included."""

import re
import shutil
import time
from pathlib import Path

from rig import Rig

MATCHES = 1_000_000
FACTOR = 10
MOST_MB = 100
MOST_SLOWDOWN = 12
BYTES_PER_MATCH = 250


def family_peak(process: int) -> int:
    """The sum of each one's peak resident bytes. Shared pages count twice, so this errs high."""
    try:
        status = Path(f"/proc/{process}/status").read_text()
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
    except OSError:
        return 0
    peak = re.search(r"VmHWM:\s*(\d+) kB", status)
    return (1024 * int(peak[1]) if peak else 0) + sum(family_peak(int(c)) for c in children)


def play(rig: Rig, matches: int) -> float:
    before = time.perf_counter()
    run = rig.start({"game": "connect_four", "agents": ["random"], "seeds": matches})
    peak = 0
    while run.process.poll() is None:
        peak = max(peak, family_peak(run.process.pid))
        time.sleep(0.01)
    seconds = time.perf_counter() - before
    played = run.finish()["matches"]
    written = (run.out / "matches.csv").stat().st_size
    shutil.rmtree(run.out)
    rig.judge(
        f"{played:,} matches",
        f"{seconds:.1f} s, {written / 1e6:,.0f} MB written, {peak / 1e6:.1f} MB of memory",
        f"under {MOST_MB} MB",
        0 < peak < MOST_MB * 1e6,
    )
    return seconds


def measure(rig: Rig) -> None:
    matches = rig.scaled(MATCHES)
    needed = FACTOR * matches * BYTES_PER_MATCH
    if shutil.disk_usage(rig.folder).free < needed:
        raise SystemExit(f"this needs {needed / 1e9:.1f} GB free in {rig.folder.parent}")
    short = play(rig, matches)
    ratio = play(rig, FACTOR * matches) / short
    target = f"about {FACTOR}, at most {MOST_SLOWDOWN}"
    rig.judge("time", f"{ratio:.1f} times as long", target, ratio <= MOST_SLOWDOWN)
