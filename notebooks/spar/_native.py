"""libspar through ctypes. The structs mirror the public headers, whose layout is stable."""

import ctypes as c
import functools
import os
from collections.abc import Callable
from typing import Any

from ._errors import SparError
from ._home import home

ONE = 10000
NO_ACTION = -1
ANY_TARGET = -1
GAME_FAULT = -1
ACTIONS, PLANS, TAGS, FEATURES, METRICS, EVENTS, ENDINGS = range(7)


class Error(c.Structure):
    _fields_ = (("message", c.c_char * 1024),)


class Text(c.Structure):
    _fields_ = (
        ("data", c.c_void_p),
        ("length", c.c_size_t),
        ("capacity", c.c_size_t),
        ("failed", c.c_bool),
    )


class Rules(c.Structure):
    _fields_ = (
        ("game", c.c_void_p),
        ("data", c.c_void_p),
        ("state_size", c.c_size_t),
        ("seats", c.c_int),
        ("max_actions", c.c_int),
        ("max_plans", c.c_int),
        ("max_decisions", c.c_int),
        ("has_chance", c.c_bool),
        ("has_secrets", c.c_bool),
        ("is_cooperative", c.c_bool),
    )


class Head(c.Structure):
    _fields_ = (
        ("ticks", c.c_int32),
        ("mover", c.c_int8),
        ("chain", c.c_uint8),
        ("ending", c.c_int16),
    )


class Plan(c.Structure):
    _fields_ = (("kind", c.c_int32), ("target", c.c_int32))


class Result(c.Structure):
    _fields_ = (("score", c.c_int32), ("outcome", c.c_int32), ("rank", c.c_int32))


class Rng(c.Structure):
    _fields_ = (("state", c.c_uint64), ("increment", c.c_uint64))


class EnvsOptions(c.Structure):
    _fields_ = (
        ("count", c.c_int),
        ("seat", c.c_int),
        ("inputs", c.c_char_p),
        ("moves", c.c_char_p),
        ("is_dense", c.c_bool),
        ("opponents", c.c_void_p * 15),
    )


_POINTER, _STRING, _INT, _SEED = c.c_void_p, c.c_char_p, c.c_int, c.c_uint64

# What each function returns, and then what it takes.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "text_free": (None, _POINTER),
    "rng_derive": (Rng, _SEED, _STRING),
    "registry_new": (_POINTER, _POINTER),
    "registry_load": (c.c_bool, _POINTER, _STRING, _POINTER),
    "registry_game_name": (_STRING, _POINTER, _INT),
    "lua_check": (c.c_bool, _POINTER),
    "rules_new": (_POINTER, _POINTER, _STRING, _STRING, _POINTER),
    "rules_load": (_POINTER, _POINTER, _STRING, _POINTER),
    "rules_save": (None, _POINTER, _POINTER),
    "rules_free": (None, _POINTER),
    "rules_count": (_INT, _POINTER, _INT),
    "rules_name": (_STRING, _POINTER, _INT, _INT),
    "state_start": (None, _POINTER, _POINTER, _SEED, _POINTER),
    "state_actions": (_INT, _POINTER, _POINTER, _POINTER),
    "state_plan_actions": (_INT, _POINTER, _POINTER, _POINTER, _POINTER),
    "state_step": (c.c_bool, _POINTER, _POINTER, _INT, _POINTER, _POINTER),
    "state_playout": (None, _POINTER, _POINTER, _POINTER, _POINTER),
    "state_view": (None, _POINTER, _POINTER, _POINTER, _INT),
    "state_sample": (None, _POINTER, _POINTER, _POINTER, _INT, _POINTER),
    "state_results": (None, _POINTER, _POINTER, _POINTER),
    "state_evaluate": (None, _POINTER, _POINTER, _POINTER),
    "state_features": (None, _POINTER, _POINTER, _INT, _POINTER),
    "state_metrics": (None, _POINTER, _POINTER, _INT, _POINTER),
    "state_hash": (c.c_uint64, _POINTER, _POINTER),
    "state_migrate": (c.c_bool, _POINTER, _POINTER, _STRING, _STRING, c.c_size_t, _POINTER),
    "view_draw": (None, _POINTER, _POINTER, _INT, _POINTER),
    "view_write": (None, _POINTER, _POINTER, _INT, _POINTER),
    "view_picture": (None, _POINTER, _POINTER, _INT, _POINTER),
    "view_observe": (_INT, _POINTER, _POINTER, _INT, _POINTER, _INT, _POINTER),
    "agent_new": (_POINTER, _POINTER, _STRING, _POINTER),
    "agent_free": (None, _POINTER),
    "player_new": (_POINTER, _POINTER, _POINTER),
    "player_free": (None, _POINTER),
    "player_start": (None, _POINTER, _INT, _SEED),
    "player_think": (_INT, _POINTER, _POINTER, c.c_int64),
    "player_observe": (None, _POINTER, _POINTER, _INT),
    "player_finish": (None, _POINTER, _POINTER),
    "player_status": (_INT, _POINTER, _POINTER),
    "player_statistics": (None, _POINTER, _POINTER, _POINTER),
    "envs_new": (_POINTER, _POINTER, _POINTER, _POINTER, _POINTER, _POINTER),
    "envs_free": (None, _POINTER),
    "envs_reset": (c.c_bool, _POINTER, _POINTER, _POINTER, _POINTER),
    "envs_step": (c.c_bool, _POINTER, _POINTER, _POINTER, _POINTER),
}


@functools.cache
def library() -> c.CDLL:
    try:
        # Plug-ins link against nothing, and look for spar's functions among the global ones.
        loaded = c.CDLL(str(home().library), mode=c.RTLD_GLOBAL)
        for name, (returned, *taken) in _SIGNATURES.items():
            function = getattr(loaded, f"spar_{name}")
            function.restype, function.argtypes = returned, taken
    except OSError as error:
        raise SparError(f"cannot load libspar (it needs system libraries): {error}") from None
    except AttributeError as error:
        raise SparError(f"libspar is older than this package; build it again: {error}") from None
    return loaded


def checked(function: Callable[..., int | None], *arguments: object) -> int:
    """Calls a function whose last argument is a spar_error."""
    error = Error()
    returned = function(*arguments, c.byref(error))
    if not returned:
        raise SparError(error.message.decode(errors="replace"))
    return returned


@functools.cache
def raise_lua_errors() -> None:
    """From now on an error in a game's Lua is an exception. Until then no call pays for that."""

    def check(returned: Any, *_: object) -> Any:
        checked(library().spar_lua_check)
        return returned

    for name in _SIGNATURES:
        if name.startswith(("state_", "view_", "player_observe")):
            getattr(library(), f"spar_{name}").errcheck = check


def is_lua(path: str) -> bool:
    return path.lower().endswith(".lua")


def text_of(function: Callable[..., object], *arguments: object) -> str:
    """Calls a function whose last argument is a spar_text."""
    text = Text()
    try:
        function(*arguments, c.byref(text))
        if text.failed:
            raise SparError("the text could not be written")
        return c.string_at(text.data or 0, text.length).decode(errors="replace")
    finally:
        library().spar_text_free(c.byref(text))


def _content(path: str) -> int | None:
    try:
        with open(path, "rb") as file:
            return hash(file.read())
    except OSError:
        return None


@functools.cache
def _registry(plugins: tuple[str, ...], contents: tuple[int | None, ...]) -> int:
    made = checked(library().spar_registry_new)
    for plugin in plugins:
        checked(library().spar_registry_load, made, os.fsencode(plugin))
    return made


def registry(plugins: tuple[str, ...]) -> int:
    """One for each build of the plug-ins. It lasts as long as the process, so all that is made
    from it is safe."""
    # A game in Lua is read afresh, since any file or sheet that it requires may have changed.
    load = _registry.__wrapped__ if any(map(is_lua, plugins)) else _registry
    return load(plugins, tuple(map(_content, plugins)))
