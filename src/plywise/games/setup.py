"""A game's settings: the fields of a NamedTuple, or the arguments of any other class."""

import inspect
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from plywise.compiled.binding import adopt
from plywise.errors import InputError
from plywise.games.twoplayer import Game

Options = Mapping[str, bool | int | float | str]

GIVEN = "_plywise_settings"
UNSET = inspect.Parameter.empty


def with_options(rules: Any, options: Options) -> Game:
    """From a game, or from its class and so its defaults."""
    kind: Any = rules if isinstance(rules, type) else type(rules)
    settings = _defaults(kind) if rules is kind else _settings(rules)
    before = dict(settings)
    for key, given in options.items():
        if key not in settings:
            known = f"it has {', '.join(settings)}" if settings else "it has none"
            raise InputError(f"{kind.__name__} has no setting {key}; {known}")
        wanted = type(given if settings[key] is UNSET or settings[key] is None else settings[key])
        if type(given) is not wanted and (wanted, type(given)) != (float, int):
            raise InputError(f"{key} must be of the type {wanted.__name__}, not {given!r}")
        settings[key] = wanted(given)
    adopt(kind)
    if rules is not kind and all(settings[key] == before[key] for key in options):
        return rules  # type: ignore[no-any-return]
    if missing := [key for key, value in settings.items() if value is UNSET]:
        fault = "needs a default value" if rules is kind else "is not kept under its own name"
        raise InputError(f"{kind.__name__}: the setting {missing[0]} {fault}")
    try:
        game: Game = kind(**settings)
    except Exception as error:  # A user's constructor may raise anything.
        raise InputError(f"{kind.__name__} raised {type(error).__name__}: {error}") from error
    with suppress(AttributeError):  # A tuple has no room, and needs none.
        object.__setattr__(game, GIVEN, settings)
    return game


def rules_of(game: Any) -> Game:
    """From a game, its class, or what `plywise.make` has made of one."""
    return with_options(game if hasattr(game, "step") else game.game, {})


def plain_settings(game: Game) -> Options:
    """Those that a run's settings can hold."""
    return _plain(_settings(game))


def label(game: Game) -> str:
    """Such as `Go(size=9, komi=7.5)`. It is the same in every process."""
    settings = _settings(game)
    if any(value is UNSET for value in settings.values()):
        settings = dict(_plain(getattr(game, "__dict__", {})))
    return f"{type(game).__name__}({', '.join(f'{k}={v!r}' for k, v in settings.items())})"


class GameKey:
    """For caches. As tuples, games of two classes may be equal, and some have no hash."""

    def __init__(self, game: Game) -> None:
        self.game = game
        if isinstance(game, tuple):
            self._identity: object = type(game), repr(game)
        else:
            self._identity = type(game), label(game) if hasattr(game, GIVEN) else id(game)

    def __hash__(self) -> int:
        return hash(self._identity)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GameKey) and self._identity == other._identity


def _defaults(kind: type) -> dict[str, Any]:
    parameters = inspect.signature(kind).parameters.values()
    return {
        p.name: p.default for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)
    }


def _settings(game: Any) -> dict[str, Any]:
    if hasattr(game, GIVEN):
        return dict(getattr(game, GIVEN))
    return {key: getattr(game, key, UNSET) for key in _defaults(type(game))}


def _plain(values: Mapping[str, Any]) -> Options:
    return {key: v for key, v in values.items() if type(v) in (bool, int, float, str)}
