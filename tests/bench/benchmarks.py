"""Measures spar against its targets. The exit status is 1 if one is missed."""

import argparse
import os
import platform
import re
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

import audit_alarms
import audit_plants
import balance
import checks
import discover_deck
import discover_games
import discover_orchard
import discover_pair
import discover_speed
import endless
import engines
import equal_time
import imports
import instructions
import lua_games
import python_speed
import ranks
import rollout
import runner_cost
import scale
import search_rate
import studio_speed
import thread_gain
import training
import tune_adapt
from rig import BUILD, Rig

BENCHMARKS = {
    "search": search_rate,
    "lua": lua_games,
    "engines": engines,
    "python": python_speed,
    "threads": thread_gain,
    "runner": runner_cost,
    "checks": checks,
    "ranks": ranks,
    "instructions": instructions,
    "endless": endless,
    "scale": scale,
    "import": imports,
    "studio": studio_speed,
    "strength": equal_time,
    "rollout": rollout,
}
# These take up to an hour each, so they run only when they are named.
LONG = {
    "discover-deck": discover_deck,
    "discover-pair": discover_pair,
    "discover-orchard": discover_orchard,
    "discover-games": discover_games,
    "discover-speed": discover_speed,
    "audit-plants": audit_plants,
    "audit-alarms": audit_alarms,
    "balance": balance,
    "train-games": training,
    "tune-adapt": tune_adapt,
}
ALL = BENCHMARKS | LONG


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory / 2**30:.0f} GiB, {platform.system()} {platform.release()}; "
        f"load {os.getloadavg()[0]:.1f} at the start"
    )


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="tests/bench/run",
        description=__doc__,
        epilog="\n".join(f"  {name:18}{module.__doc__}" for name, module in ALL.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="which to run (all but those with a hyphen)"
    )
    parser.add_argument(
        "--smoke", action="store_true", help="a tenth of the work, to see that they still run"
    )
    parser.add_argument(
        "--scripts",
        action="append",
        default=[],
        type=Path,
        metavar="DIR",
        help="more scripts for `rollout` and `discover-games`, each with its game's name at the "
        "start of a file or folder name in its path (repeatable)",
    )
    searches = parser.add_argument_group("for those with a hyphen")
    searches.add_argument("--seconds", type=float, help="an audit's or a training's budget (120)")
    searches.add_argument("--matches", type=int, help="each search's budget (two minutes)")
    searches.add_argument("--runs", type=int, default=10, help="how many searches to make (10)")
    searches.add_argument("--first-seed", type=int, default=1, help="that of the first search (1)")
    searches.add_argument("--game", action="append", help="of several games, just this one")
    arguments = parser.parse_args()
    for folder in arguments.scripts:
        if not folder.is_dir():
            parser.error(f"--scripts: '{folder}' is not a folder")
    for name in arguments.names:
        if name not in ALL:
            parser.error(f"unknown benchmark '{name}'; expected one of {', '.join(ALL)}")
    return arguments


def main() -> int:
    arguments = read_arguments()
    print(f"Hardware: {hardware()}\nOpenSpiel: {version('open-spiel')}")
    if arguments.smoke:
        print("This is a smoke run: its figures are not worth quoting.")
    missed = []
    for name in arguments.names or BENCHMARKS:
        print(f"\n{name}: {ALL[name].__doc__}", flush=True)
        # Not in /tmp, which may be kept in memory: one run writes gigabytes.
        with tempfile.TemporaryDirectory(prefix="bench-", dir=BUILD) as folder:
            seeds = range(arguments.first_seed, arguments.first_seed + arguments.runs)
            effort = 0.1 if arguments.smoke else 1
            rig = Rig(
                Path(folder),
                effort,
                arguments.scripts,
                arguments.matches,
                seeds,
                arguments.game,
                arguments.seconds,
            )
            ALL[name].measure(rig)
        missed += [name] if rig.has_missed else []
    print(f"\nMissed: {', '.join(missed)}." if missed else "\nEvery target is met.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
