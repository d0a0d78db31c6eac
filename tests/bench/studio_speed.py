"""How soon the studio answers a move, a change and a filter, by the requests of its page."""

import json
import random
import signal
import subprocess
import time
from collections.abc import Iterator
from statistics import median
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

from rig import PROGRAM, Json, Rig

MOVE_MILLISECONDS = 100
FIRST_RESULT_SECONDS = 1
PAGE_SECONDS = 2
MATCHES = 1_000_000
MOST_MOVES = 400
ROUNDS = 5
# As the page does, between two looks at a run.
POLL_SECONDS = 0.12

DUEL = {"mode": "duel"}
TABLES = {
    "pig": (["human", "hold20"], {}),
    "deck_builder": (["human", "money"], {}),
    "lane_race": (["human", "spend"], DUEL),
    "relic_race": (["human", "racer"], {}),
    "territory": (["human", "rush"], {}),
    "tower_defense": (["human", "balanced"], {"seats": 2}),
    "planet": (["human"], {}),
}


class Server:
    def __init__(self, address: str) -> None:
        self.root, self.token = address.strip().split("/?token=")
        self.opener = build_opener(ProxyHandler({}))

    def post(self, route: str, body: Json) -> Any:
        url = f"{self.root}/api/{route}?token={self.token}"
        with self.opener.open(Request(url, json.dumps(body).encode())) as response:
            return json.load(response)

    def output(self, job: Json, wait: bool = True) -> Iterator[str]:
        news: Json = {"next": 0, "status": None}
        while news["status"] is None:
            news = self.post("read", {"id": job["id"], "from": news["next"], "wait": wait})
            yield from news["output"].splitlines()
            time.sleep(0 if wait else POLL_SECONDS)


def time_moves(server: Server, game: str) -> list[float]:
    """From a move to the next turn with all its frames, through a match of random moves."""
    agents, changes = TABLES[game]
    request = {"command": "play", "subject": game, "agents": agents, "changes": changes}
    job = server.post("start", request)
    rng = random.Random(1)
    times: list[float] = []
    sent = None
    for message in map(json.loads, server.output(job)):
        if message["type"] not in ("turn", "end"):
            continue
        if sent:
            times.append(1000 * (time.perf_counter() - sent))
        if message["type"] == "end" or len(times) == MOST_MOVES:
            break
        move = {"type": "act", "action": rng.choice(message["actions"])["action"]}
        sent = time.perf_counter()
        server.post("send", {"id": job["id"], "message": move})
    server.post("stop", job)
    return times


def time_change(server: Server, price: int) -> float:
    """A first change also starts the run to stand beside, which takes its share of the cores."""
    request = {"command": "run", "subject": "lane_race", "agents": ["income", "save", "spend"]}
    began = time.perf_counter()
    jobs = [
        server.post("start", {**request, "changes": changes})
        for changes in (DUEL, {**DUEL, "shrine.price": price})
    ]
    next(server.output(jobs[1], wait=False))
    seconds = time.perf_counter() - began
    for job in jobs:
        server.post("stop", job)
        list(server.output(job))
    return seconds


def time_page(server: Server, path: str, where: str) -> float:
    began = time.perf_counter()
    job = server.post("start", {"command": "matches", "path": path, "where": where, "limit": 25})
    json.loads("".join(server.output(job)))
    return time.perf_counter() - began


def judge(rig: Rig, label: str, times: list[float], unit: str, most: float) -> None:
    digits = 0 if unit == "ms" else 2
    figures = (
        f"median {median(times):.{digits}f} {unit}, slowest of {len(times)} {max(times):.{digits}f}"
    )
    rig.judge(label, figures, f"at most {most} {unit}", max(times) <= most)


def measure(rig: Rig) -> None:
    seeds = rig.scaled(MATCHES // 2)
    config = {"game": "lane_race", "params": DUEL, "agents": ["save", "spend"], "seeds": seeds}
    run = rig.start(config)
    run.finish()
    command = [PROGRAM, "studio", "--no-open"]
    pipe, nothing = subprocess.PIPE, subprocess.DEVNULL
    with subprocess.Popen(
        command, cwd=rig.folder, stdout=pipe, stderr=nothing, text=True
    ) as studio:
        try:
            assert studio.stdout
            server = Server(studio.stdout.readline())
            for game in TABLES:
                judge(rig, f"a move in {game}", time_moves(server, game), "ms", MOVE_MILLISECONDS)
            times = [time_change(server, 100 + i) for i in range(ROUNDS)]
            judge(rig, "a first result", times, "s", FIRST_RESULT_SECONDS)
            rig.show("a page of matches", f"from a run of {2 * seeds:,}")
            for label, where in (("common", "king_hp > 900"), ("none at all", "king_hp > 9000")):
                times = [time_page(server, run.out.name, where) for _ in range(ROUNDS)]
                judge(rig, f"  {label}", times, "s", PAGE_SECONDS)
        finally:
            studio.send_signal(signal.SIGTERM)
