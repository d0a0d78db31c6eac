"""A bot that takes the first legal action, but for the habit that its first argument names.

With a second argument, the habit shows only in matches whose seed that number divides.
"""

import json
import os
import signal
import sys
import time
from pathlib import Path


def say(answer):
    print(json.dumps(answer), flush=True)


def hang():
    time.sleep(600)


def work(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass


def doze():
    while True:
        time.sleep(0.001)


def delegate():
    while True:
        if os.fork() == 0:
            work(0.001)
            os._exit(0)
        os.wait()


def flood(stream, data):
    while True:
        os.write(stream, data)


def breed():
    """Leaves a child in its group, and an orphan in a session of its own."""
    for escapes in (False, True):
        reader, writer = os.pipe()
        if os.fork() == 0:
            if escapes:
                os.setsid()
                if os.fork():
                    os._exit(0)
            os.write(writer, b".")
            hang()
        os.read(reader, 1)


def breed_and_hang():
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(number, signal.SIG_IGN)
    breed()
    Path("hanging").touch()
    hang()


def answer_early(answer, pause):
    os.write(1, answer)
    time.sleep(pause)


def leak(hoard=[]):  # noqa: B006
    hoard.append(b"x" * (20 << 20))
    with open("hoards", "a") as file:
        print(len(hoard), file=file)


def record(message):
    with open(f"messages.{os.getpid()}", "a") as file:
        print(json.dumps(message), file=file)


def habits(legal):
    """By name: the type of message that sets it off, and what it then does before answering."""
    answer = json.dumps({"action": legal[0]}).encode() + b"\n"
    return {
        "exit": ("act", lambda: sys.exit(7)),
        "raise": ("act", lambda: {}["lost key"]),
        "signal": ("act", lambda: os.kill(os.getpid(), signal.SIGKILL)),
        "close_output": ("act", lambda: (os.close(1), hang())),
        "close_input": ("act", lambda: (os.close(0), os.write(1, answer), hang())),
        "hang": ("act", hang),
        "spin": ("act", lambda: work(600)),
        "doze": ("act", doze),
        "delegate": ("act", delegate),
        "stop": ("act", lambda: os.kill(os.getpid(), signal.SIGSTOP)),
        "work": ("act", lambda: work(0.03)),
        "half_line": ("act", lambda: (os.write(1, b'{"action"'), hang())),
        "endless_line": ("act", lambda: flood(1, b"x" * 65536)),
        "flood_output": ("act", lambda: flood(1, answer * 4000)),
        "flood_errors": ("act", lambda: flood(2, b"noise\n" * 10000)),
        "chatter": ("act", lambda: os.write(2, b"noise\n" * 100000)),
        "binary": ("act", lambda: (os.write(2, b"\xff\x1b[2J"), os.write(1, b"\xfe\0\n"))),
        "twice": ("act", lambda: (os.write(1, answer * 2), hang())),
        "twice_at_once": ("act", lambda: print(answer.decode(), end="")),
        "twice_in_a_row": ("act", lambda: answer_early(answer, 0)),
        "twice_slowly": ("act", lambda: answer_early(answer, 0.01)),
        "leak": ("start", leak),
        "breed_and_hang": ("act", breed_and_hang),
        "breed_and_exit": ("act", lambda: (breed(), sys.exit(7))),
        "breed": ("hello", breed),
        "exit_at_hello": ("hello", lambda: sys.exit("no model")),
        "hang_at_hello": ("hello", hang),
        "slow_hello": ("hello", lambda: time.sleep(1.2)),
        "banner": ("hello", lambda: print("Loading...")),
        "not_ready": ("hello", lambda: say({"ready": False})),
        "never_read": ("hello", lambda: (say({"ready": True}), hang())),
        "answer_start": ("start", lambda: say({"ok": True})),
        "exit_at_start": ("start", lambda: sys.exit(7)),
        "answer_end": ("end", lambda: (time.sleep(0.02), say({"action": "6"}))),
        "remark_at_end": ("end", lambda: print("gg", flush=True)),
        "exit_at_end": ("end", lambda: (time.sleep(0.02), sys.exit(0))),
        "hang_at_end": ("end", hang),
    }


def main(habit="none", divisor="1"):
    seed = 0
    for line in sys.stdin:
        message = json.loads(line)
        seed = message.get("seed", seed)
        if habit == "record":
            record(message)
        trigger, behave = habits(message.get("legal", [""])).get(habit, (None, None))
        if message["type"] == trigger and seed % int(divisor) == 0:
            behave()
        if message["type"] == "hello":
            say({"ready": True, "unknown": [1]})
        elif message["type"] == "act" and habit.startswith("say="):
            print("thinking hard", file=sys.stderr, flush=True)
            print(habit.removeprefix("say="), flush=True)
        elif message["type"] == "act":
            say({"action": message["legal"][0], "unknown": 10**30})
    if habit == "record":
        record({"type": "eof"})
    if habit == "breed":
        hang()


main(*sys.argv[1:])
