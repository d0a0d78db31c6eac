"""An engine that speaks the protocol by hand, and misbehaves on seed 3 as its argument says."""

import json
import os
import random
import sys
import time

MOOD = sys.argv[1] if len(sys.argv) > 1 else ""
HELLO = {
    "name": "duel",
    "seats": 2,
    "params": {
        "hp": {"default": 12, "min": 1, "max": 99, "per_seat": True},
        "arms": {"sword": {"damage": 5, "aim": 0.6}, "bow": {"damage": 3, "aim": 1}},
    },
    "agents": ["rusher", "archer"],
    "actions": ["sword", "bow"],
    "tags": {"sword": ["sword"], "bow": ["bow"]},
    "features": ["hp", "health"],
    "metrics": ["hp", "health", "spoils"],
    "pid": os.getpid(),
}


def send(message):
    if MOOD == "chatty":
        print('{"level": "info", "name": "log"}\n{not json\nplain words', flush=True)
        print('{"msg": "ready", "seats": [1, 2]}')
        print("a warning", file=sys.stderr)
        print("sending", json.dumps(message))
    if MOOD == "glued" and "seats" in message:
        print("Working...", end="")
    print(json.dumps(message), flush=True)


def misbehave():
    print("about to go wrong", file=sys.stderr, flush=True)
    if MOOD == "crash":
        raise RuntimeError("the dragon broke")
    if MOOD == "hang":
        time.sleep(600)
    if MOOD == "mute":
        print("what now?", flush=True)
        sys.stdin.readline()
    while MOOD == "flood":
        print("blah " * 10000)
    while MOOD == "long":
        sys.stdout.write("x" * 10000)
    if MOOD.startswith("{"):
        print(MOOD, flush=True)
        sys.stdin.readline()


def play(match, dice):
    params = match["params"]
    full = [params["seat0.hp"], params["seat1.hp"]]
    hp, seat, turns = list(full), dice.randrange(2), 0
    while min(hp) > 0:
        action = {"rusher": "sword", "archer": "bow"}.get(match["seats"][seat])
        if not action:
            features = {"hp": hp[seat], "health": hp[seat] / full[seat]}
            act = {"legal": ["sword", "bow"], "features": features, "view": {"turn": turns}}
            send({**act, "seat": seat, "type": "act"})
            action = json.loads(sys.stdin.readline())["action"]
        if dice.random() < params[f"arms.{action}.aim"]:
            hp[1 - seat] -= params[f"arms.{action}.damage"]
        seat, turns = 1 - seat, turns + 1
    seats = [
        {"score": int(own > 0), "metrics": {"hp": own, "health": own / full[seat]}}
        for seat, own in enumerate(hp)
    ]
    seats[hp.index(max(hp))]["metrics"]["spoils"] = 7
    end = "=close, call" if max(hp) < 4 else "forfeit" if max(hp) > 9 else "knock out"
    return {"type": "result", "seats": seats, "end": end, "ticks": turns}


with open("starts.log", "a") as log:
    log.write("started\n")
if MOOD == "chatty":
    print("Duel Engine 1.0")
stream = random.Random(0 if MOOD == "carries" else None)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        send({**HELLO, **json.loads(os.environ.get("HELLO", "{}"))})
        continue
    if message["seed"] == 3:
        misbehave()
    result = play(
        message, stream if MOOD in ("unseeded", "carries") else random.Random(message["seed"])
    )
    send(result)
    if MOOD == "twice":
        time.sleep(0.001)
        send(result)
    if MOOD == "once":
        break
