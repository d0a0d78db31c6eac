"""Games, their states, and a seat's view of one."""

from __future__ import annotations

import functools
import json
import operator
import os
import random
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, SupportsIndex, TypeVar

from . import _native as native
from ._errors import SparError, unknown
from ._home import StrPath
from ._json import dumps

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from . import _libspar

Action = str | SupportsIndex
Chance = random.Random | int | None
_Own = TypeVar("_Own", bound="_Position")
_OUTCOMES = ("loss", "draw", "win")


class Result(NamedTuple):
    outcome: str
    score: float
    rank: int


# The registry of each build of a game that this process has had, by its plug-in and fingerprint.
_BUILDS: dict[tuple[str | None, str], _libspar.Registry] = {}


def _listed(plugins: Iterable[StrPath]) -> Iterable[StrPath]:
    return [plugins] if isinstance(plugins, str | os.PathLike) else plugins


def _registry(plugins: Iterable[StrPath]) -> _libspar.Registry:
    return native.registry(tuple(os.path.abspath(plugin) for plugin in _listed(plugins)))


def games(plugins: Iterable[StrPath] = ()) -> list[str]:
    """The names of the games."""
    return _registry(plugins).games()


def checked_seed(seed: SupportsIndex) -> int:
    if not 0 <= operator.index(seed) < 2**64:
        raise SparError(f"seed: expected 0 to 2**64 - 1, found {seed}")
    return operator.index(seed)


def _seed_of(rng: Chance) -> int:
    if rng is None:
        return random.getrandbits(64)
    return rng.getrandbits(64) if isinstance(rng, random.Random) else checked_seed(rng)


class Game:
    """A game, by its name or its Lua file, compiled with its parameters, which may be nested or
    dotted. It never changes."""

    def __init__(
        self,
        name: StrPath,
        params: Mapping[str, Any] | None = None,
        *,
        plugins: Iterable[StrPath] = (),
    ) -> None:
        given = dumps(params or {}).encode()
        name = os.fspath(name)
        if native.is_lua(name):
            plugins = [*_listed(plugins), name]
            name = re.sub(r"[^\w\x80-\U0010ffff]", "_", Path(name).resolve().stem)
        registry = _registry(plugins)
        self._adopt(registry, registry.new_rules(name.encode(), given))

    def _adopt(self, registry: _libspar.Registry, rules: _libspar.Rules) -> None:
        self._rules = rules
        self._saved = rules.save()
        # The saved rules that it was restored from, if other code wrote those.
        self._foreign: bytes | None = None
        saved, about = json.loads(self._saved), rules.describe()
        _BUILDS[saved.get("plugin"), saved["fingerprint"]] = registry
        self.name: str = saved["game"]
        self.seats = about["seats"]
        self.has_chance = about["has_chance"]
        self.has_secrets = about["has_secrets"]
        self.is_cooperative = about["is_cooperative"]
        self.actions = about["actions"]
        self.plans = about["plans"]
        self.tags = about["tags"]
        self.features = about["features"]
        self.metrics = about["metrics"]
        self.endings = about["endings"]
        self._numbers = {name: number for number, name in enumerate(self.actions)}

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_game, (self._saved,)

    def __deepcopy__(self, memo: object) -> Game:
        return self

    def __repr__(self) -> str:
        return f"<spar.Game {self.name}: {self.seats} seats, {len(self.actions)} actions>"

    @property
    def params(self) -> dict[str, Any]:
        """Every parameter, by dotted path."""
        return dict(json.loads(self._saved)["params"])

    @functools.cached_property
    def observation_parts(self) -> dict[str, slice]:
        """Where each named part of an observation lies."""
        lengths = self.new_state().view(0)._block.observation_parts(0)
        parts, end = {}, 0
        for name, length in json.loads(lengths).items():
            parts[name] = slice(end, end + length)
            end += length
        return parts

    @functools.cached_property
    def observation_size(self) -> int:
        return max((part.stop for part in self.observation_parts.values()), default=0)

    def action_number(self, action: Action) -> int:
        """An action's position in `actions`."""
        if isinstance(action, str):
            number = self._numbers.get(action)
            if number is None:
                raise unknown("action", action, self.actions)
            return number
        number = operator.index(action)
        if not 0 <= number < len(self.actions):
            raise SparError(f"{action} is no action of {self.name}, which has {len(self.actions)}")
        return number

    def new_state(self, seed: SupportsIndex = 1) -> State:
        """The start of the match that `spar play --seed` and a tournament give that seed."""
        return State(self, self._rules.new_state(checked_seed(seed)))


@functools.lru_cache(maxsize=64)
def restore_game(saved: str) -> Game:
    """From what spar_rules_save wrote, in this process or another. Pickles name this function."""
    then = json.loads(saved)
    plugin = then.get("plugin")
    registry = _BUILDS.get((plugin, then.get("fingerprint"))) or _registry(plugin or ())
    game = Game.__new__(Game)
    game._adopt(registry, registry.load_rules(saved.encode()))
    if then != json.loads(game._saved):
        game._foreign = saved.encode()
    return game


class _Position:
    """What a state and a view have in common.

    Bytes came with the rules that the game was restored from, in a pickle or a message, and so
    they have the layout of those."""

    def __init__(self, game: Game, block: _libspar.State | bytes) -> None:
        if isinstance(block, bytes):
            restore = game._rules.restore_state
            block = restore(block, game._foreign) if game._foreign else restore(block)
        self.game = game
        self._block = block

    def __copy__(self: _Own) -> _Own:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        twin._block = self._block.copy()
        return twin

    def __deepcopy__(self: _Own, memo: object) -> _Own:
        return self.__copy__()

    def __bytes__(self) -> bytes:
        return self._block.to_bytes()

    @property
    def mover(self) -> int | None:
        """The seat that decides next, or None once the match is over."""
        return self._block.mover

    @property
    def is_over(self) -> bool:
        return self._block.is_over

    @property
    def ticks(self) -> int:
        return self._block.ticks

    @property
    def ending(self) -> str | None:
        if not self.is_over:
            return None
        ending = self._block.ending
        return "game_fault" if ending is None else self.game.endings[ending]

    def legal_actions(self) -> list[str]:
        return self._block.legal_actions()

    def action_mask(self) -> NDArray[np.int8]:
        """A 1 for each of the game's `actions` that is legal."""
        import numpy as np

        return np.frombuffer(self._mask(), np.int8)

    def _mask(self) -> bytearray:
        return self._block.action_mask()

    def plans(self) -> dict[str, str]:
        """The plans that have an action now, as `name` or `name:target`, with that action."""
        found = {}
        for kind, target, action in self._block.plans():
            aim = "" if target is None else f":{target}"
            found[self.game.plans[kind] + aim] = self.game.actions[action]
        return found

    def _place(self) -> str:
        turn = f"ended by {self.ending}" if self.is_over else f"seat {self.mover} to move"
        return f"{self.game.name} at tick {self.ticks}, {turn}"


class State(_Position):
    """The whole truth of a match. `Game.new_state` and `View.sample` make one."""

    def __reduce__(self) -> tuple[Any, ...]:
        return State, (self.game, bytes(self))

    def __repr__(self) -> str:
        return f"<spar.State of {self._place()}>"

    @property
    def state_hash(self) -> str:
        """As in `matches.csv`."""
        return f"h{self._block.hash():016x}"

    def clone(self) -> State:
        """An exact copy, future dice included."""
        return self.__copy__()

    def apply(self, action: Action) -> None:
        """Takes a legal action, by name or number, and runs on to the next decision."""
        self._block.apply(self.game.action_number(action))

    def playout(self, rng: Chance = None) -> None:
        """Plays to the end at random, at the speed of C."""
        self._block.playout(_seed_of(rng))

    def view(self, seat: SupportsIndex | None = None) -> View:
        """What a seat knows: the mover, unless another is given."""
        seat = self._block.mover if seat is None else operator.index(seat)
        if seat is None:
            raise SparError("the match is over and has no mover, so name a seat")
        return View(self.game, seat, self._block.view(seat))

    def _finished(self) -> _libspar.State:
        if not self.is_over:
            raise SparError("the match is not over; evaluate() says how each seat stands")
        return self._block

    def results(self) -> list[Result]:
        """How each seat did in a finished match."""
        return [
            Result(_OUTCOMES[outcome - 1], score, rank)
            for outcome, score, rank in self._finished().results()
        ]

    def scores(self) -> list[float]:
        return [score for _, score, _ in self._finished().results()]

    def evaluate(self) -> list[float]:
        """The game's own guess at how well each seat stands, from 0 to 1."""
        return self._block.evaluate()

    def metrics(self, seat: SupportsIndex) -> dict[str, int]:
        return dict(zip(self.game.metrics, self._block.metrics(seat), strict=True))


class View(_Position):
    """What one seat knows. Hidden facts and future dice are not in it, so it cannot be played on.

    Only the mover's view has legal actions and plans."""

    def __init__(self, game: Game, seat: int, block: _libspar.State | bytes) -> None:
        super().__init__(game, block)
        self.seat = seat
        # What a tournament leaves an agent after its bans.
        self._legal: list[str] | None = None
        self._plans: list[str] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        bans = {"_legal": self._legal, "_plans": self._plans}
        return View, (self.game, self.seat, bytes(self)), bans

    def __repr__(self) -> str:
        return f"<spar.View for seat {self.seat} of {self._place()}>"

    def __str__(self) -> str:
        """The picture that a person at the terminal gets."""
        return self._block.picture(self.seat)

    def legal_actions(self) -> list[str]:
        if self._legal is not None:
            return list(self._legal)
        return self._block.legal_actions() if self._block.mover == self.seat else []

    def _mask(self) -> bytearray:
        if self._legal is None and self._block.mover == self.seat:
            return self._block.action_mask()
        mask = bytearray(len(self.game.actions))
        for action in self._legal or ():
            mask[self.game._numbers[action]] = 1
        return mask

    def plans(self) -> dict[str, str]:
        plans = super().plans() if self.mover == self.seat else {}
        return plans if self._plans is None else {name: plans[name] for name in self._plans}

    def features(self) -> dict[str, int]:
        return dict(zip(self.game.features, self._block.features(self.seat), strict=True))

    def as_dict(self) -> dict[str, Any]:
        """The game's own JSON form."""
        return dict(json.loads(self._block.write(self.seat)))

    def _scene(self) -> dict[str, Any] | None:
        scene: dict[str, Any] | None = json.loads(self._block.draw(self.seat))
        return scene

    def observation(self) -> NDArray[np.float32]:
        """The view as `game.observation_size` numbers, most of them between -1 and 1."""
        import numpy as np

        return np.frombuffer(self._block.observe(self.seat, self.game.observation_size), np.float32)

    def sample(self, rng: Chance = None) -> State:
        """A state that fits this view, with the hidden facts guessed and with fresh dice.

        `rng` is a `random.Random` or a seed. Without one, the `random` module is used."""
        return State(self.game, self._block.sample(self.seat, _seed_of(rng)))
