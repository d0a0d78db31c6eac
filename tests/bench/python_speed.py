"""How fast Python steps `connect_four`: one state beside OpenSpiel's, and a batch."""

import importlib
import os
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pyspiel
from rig import BUILD, Rig

BATCH = 1024
LEAST_STEPS = 1_350_000


def package() -> Any:
    os.environ["SPAR_BUILD"] = str(BUILD)
    sys.path.append(str(Path(__file__).resolve().parents[2] / "notebooks"))
    return importlib.import_module("spar")


def step_rate(
    rig: Rig, new: Callable[[], Any], is_over: Callable[[Any], bool], apply: str
) -> float:
    rng, steps, began = random.Random(1), 0, time.process_time()
    for _ in range(rig.scaled(10000)):
        state = new()
        take = getattr(state, apply)
        while not is_over(state):
            take(rng.choice(state.legal_actions()))
            steps += 1
    return steps / (time.process_time() - began)


def batch_rate(rig: Rig) -> float:
    """Choosing the actions counts, and a step that only begins a match does not."""
    batch = importlib.import_module("spar.envs").make_vec(BATCH, "connect_four")
    rng, steps, began = np.random.default_rng(1), 0, time.process_time()
    info, ended = batch.reset(seed=1)[1], np.zeros(BATCH, bool)
    for _ in range(rig.scaled(3000)):
        steps += BATCH - int(ended.sum())
        mask = info["action_mask"]
        _, _, ended, _, info = batch.step((mask * (1 + rng.random(mask.shape))).argmax(axis=1))
    return steps / (time.process_time() - began)


def measure(rig: Rig) -> None:
    own, theirs = package().Game("connect_four"), pyspiel.load_game("connect_four")
    rate = step_rate(rig, lambda: own.new_state(1), lambda state: state.is_over, "apply")
    other = step_rate(rig, theirs.new_initial_state, lambda s: s.is_terminal(), "apply_action")
    figure = f"{rate:,.0f} steps a second, {rate / other:.2f} times OpenSpiel's"
    rig.judge("one state", figure, "as fast", rate >= other)
    rate = batch_rate(rig)
    figure = f"{rate:,.0f} learner's steps a second"
    rig.judge(f"a batch of {BATCH:,}", figure, f"{LEAST_STEPS:,}", rate >= LEAST_STEPS)
