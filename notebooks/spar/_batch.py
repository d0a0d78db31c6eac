"""Gymnasium's vector environment, stepped in C."""

import ctypes as c
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._errors import SparError
from ._game import Game, checked_seed
from ._json import dumps
from ._native import checked, library

Array = NDArray[Any]
_SEEDS = 2**53
_OUTCOMES = np.array([None, "loss", "draw", "win"], object)
_STATUSES = np.array([None, "illegal", "ok"], object)


def numbers(count: int) -> "spaces.Space[Any]":
    """Most lie within 1 of zero, but a game promises only that each is a 64-bit integer's ratio."""
    return spaces.Box(-(2.0**63), 2.0**63, (count,), np.float32)


def _free(made: list[tuple[str, int]], game: Game) -> None:
    """It holds the game, whose rules must outlive all of these."""
    while made:
        kind, pointer = made.pop()
        getattr(library(), f"spar_{kind}_free")(pointer)


class Batch(VectorEnv[Array, Array, Array]):
    """`num_envs` matches. One that has ended ignores its next action, and begins anew."""

    def __init__(
        self,
        num_envs: int,
        game: Game,
        opponents: Sequence[str | Mapping[str, Any]],
        *,
        seat: int | None = None,
        inputs: str = "observation",
        moves: str = "actions",
        dense: bool = False,
    ) -> None:
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.game, self.num_envs = game, num_envs
        made: list[tuple[str, int]] = []
        self._release = weakref.finalize(self, _free, made, game)
        fixed = -1 if seat is None else game._seat(seat)
        options = native.EnvsOptions(num_envs, fixed, inputs.encode(), moves.encode(), dense)
        for number, spec in enumerate(opponents):
            text = spec if isinstance(spec, str) else dumps(spec)
            made.append(("agent", checked(library().spar_agent_new, game._rules, text.encode())))
            options.opponents[number] = made[-1][1]
        lengths = c.c_int(), c.c_int()
        self._envs = checked(
            library().spar_envs_new, game._rules, c.byref(options), *map(c.byref, lengths)
        )
        made.append(("envs", self._envs))
        self._inputs, self._moves = (length.value for length in lengths)
        self.single_observation_space = numbers(self._inputs)
        self.single_action_space = spaces.Discrete(self._moves)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._endings = np.array(game.endings, object)
        self._masks: Array | None = None

    def _call(self, function: Any, given: Array) -> tuple[Array, Array, Array, dict[str, Any]]:
        """The arrays are new each time, so a caller may keep them."""
        if self.closed:
            raise SparError("the batch is closed")
        if given.shape != (self.num_envs,):
            raise SparError(f"expected {self.num_envs} numbers, found the shape {given.shape}")
        count = self.num_envs
        arrays = (
            np.zeros((count, self._inputs), np.float32),
            np.zeros((count, self._moves), np.int8),
            np.zeros(count, np.float64),
            np.zeros(count, np.int32),
            np.zeros(count, np.bool_),
            np.zeros((count, 3), np.int32),
            np.zeros(count, np.int32),
            np.zeros((count, len(self.game.metrics)), np.int64),
        )
        pointers = (c.c_void_p * len(arrays))(*(array.ctypes.data for array in arrays))
        checked(function, self._envs, given.ctypes.data, pointers)
        inputs, self._masks, rewards, seats, ended, results, endings, metrics = arrays
        info = _masked(np.ones(count, np.bool_), action_mask=self._masks, seat=seats)
        if ended.any():
            whole = results[:, 1] > 0
            status = _STATUSES[ended.astype(int) + whole]
            info |= _masked(ended, status=status, score=results[:, 0] / native.ONE)
            info |= _masked(
                whole,
                end=np.where(whole, self._endings[endings], np.array(None)),
                outcome=_OUTCOMES[results[:, 1]],
                rank=results[:, 2],
                metrics=_masked(whole, **dict(zip(self.game.metrics, metrics.T, strict=True))),
            )
        return inputs, rewards, ended, info

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """The first matches have the seeds from `seed` on, or those of a list."""
        if options and "reset_mask" in options:
            raise SparError("a batch resets as a whole, and each match by itself once it ends")
        if seed is None:
            seeds = self.np_random.integers(_SEEDS, size=self.num_envs, dtype=np.uint64)
        else:
            if not isinstance(seed, Sequence):
                super().reset(seed=checked_seed(seed))
                seed = range(seed, seed + self.num_envs)
            seeds = np.array([checked_seed(each) for each in seed], np.uint64)
        inputs, _, _, info = self._call(library().spar_envs_reset, seeds)
        return inputs, info

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        if self._masks is None:
            raise gymnasium.error.ResetNeeded("call reset() to begin the matches")
        moves = np.asarray(actions).astype(np.int64, order="C", casting="same_kind", copy=False)
        inputs, rewards, ended, info = self._call(library().spar_envs_step, moves)
        return inputs, rewards, ended, np.zeros(self.num_envs, np.bool_), info

    def action_masks(self) -> NDArray[np.bool_]:
        if self._masks is None:
            raise gymnasium.error.ResetNeeded("call reset() to begin the matches")
        return self._masks.astype(bool)

    def close_extras(self, **kwargs: Any) -> None:
        self._release()


def _masked(mask: Array, /, **values: Any) -> dict[str, Any]:
    """Gymnasium says under `_key` which rows of a key hold anything."""
    return values | {f"_{key}": mask for key in values}
