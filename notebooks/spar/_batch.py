"""Gymnasium's vector environment, stepped in C."""

import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._errors import SparError
from ._game import Game, checked_seed
from ._json import dumps
from ._native import extension

Array = NDArray[Any]
_SEEDS = 2**53
_OUTCOMES = np.array([None, "loss", "draw", "win"], object)
# Of the members of spar_envs_arrays.
_TYPES = [np.dtype(code) for code in ("f4", "i1", "f8", "i4", "bool", "i4", "i4", "i8")]
_STATUSES = np.array(["illegal", "ok"], object)


def numbers(count: int) -> "spaces.Space[Any]":
    """Most lie within 1 of zero, but a game promises only that each is a 64-bit integer's ratio."""
    return spaces.Box(-(2.0**63), 2.0**63, (count,), np.float32)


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
        specs = tuple(
            (each if isinstance(each, str) else dumps(each)).encode() for each in opponents
        )
        self._envs = game._rules.new_envs(
            num_envs, specs, seat, inputs.encode(), moves.encode(), dense
        )
        # An opponent's process has to end even if the batch lasts until Python does.
        self._release = weakref.finalize(self, self._envs.close)
        self._inputs, self._moves = self._envs.lengths()
        self.single_observation_space = numbers(self._inputs)
        self.single_action_space = spaces.Discrete(self._moves)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._endings = np.array([None, *game.endings], object)
        self._masks: Array | None = None

    def _call(
        self, function: Callable[[bytes], tuple[bytearray, ...]], given: Array
    ) -> tuple[Array, Array, Array, dict[str, Any]]:
        """The arrays are new each time, so a caller may keep them."""
        if self.closed:
            raise SparError("the batch is closed")
        if given.shape != (self.num_envs,):
            raise SparError(f"expected {self.num_envs} numbers, found the shape {given.shape}")
        count = self.num_envs
        arrays: Iterator[Array] = map(np.frombuffer, function(given.tobytes()), _TYPES)
        inputs, masks, rewards, seats, ended, results, endings, metrics = arrays
        self._masks = masks.reshape(count, -1)
        info = _masked(np.ones(count, np.bool_), action_mask=self._masks, seat=seats)
        if ended.any():
            score, outcome, rank = results.reshape(count, 3).T
            by_name = zip(self.game.metrics, metrics.reshape(count, -1).T, strict=True)
            whole = outcome > 0
            rows = np.flatnonzero(ended)
            status = _named(_STATUSES, whole.view(np.int8), rows)
            info |= _masked(ended, status=status, score=score / extension().ONE)
            info |= _masked(
                whole,
                end=_named(self._endings, endings + whole, rows),
                outcome=_named(_OUTCOMES, outcome, rows),
                rank=rank,
                metrics=_masked(whole, **dict(by_name)),
            )
        return inputs.reshape(count, -1), rewards, ended, info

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
        inputs, _, _, info = self._call(self._envs.reset, seeds)
        return inputs, info

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        if self._masks is None:
            raise gymnasium.error.ResetNeeded("call reset() to begin the matches")
        moves = np.asarray(actions).astype(np.int64, casting="same_kind", copy=False)
        inputs, rewards, ended, info = self._call(self._envs.step, moves)
        return inputs, rewards, ended, np.zeros(self.num_envs, np.bool_), info

    def action_masks(self) -> NDArray[np.bool_]:
        if self._masks is None:
            raise gymnasium.error.ResetNeeded("call reset() to begin the matches")
        return self._masks.astype(bool)

    def close_extras(self, **kwargs: Any) -> None:
        self._release()


def _named(names: Array, numbers: Array, rows: Array) -> Array:
    """None but in those rows, which are few: numpy is slow to copy objects."""
    column = np.empty(len(numbers), object)
    column[rows] = names[numbers[rows]]
    return column


def _masked(mask: Array, /, **values: Any) -> dict[str, Any]:
    """Gymnasium says under `_key` which rows of a key hold anything."""
    return values | {f"_{key}": mask for key in values}
