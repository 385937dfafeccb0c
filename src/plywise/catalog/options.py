"""Options, each declared once. Flags, keyword arguments and the studio's forms come from these.

They are plain dataclasses, since importing pydantic would add a tenth to a short command.
"""

import numbers
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from enum import Enum
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, NamedTuple, Self, get_args, get_origin, get_type_hints

from plywise.errors import InputError

SETTINGS = "settings"
"""The option, where a game has it, that takes every keyword of no other option."""
CHARTS = (".png", ".jpg", ".jpeg", ".webp", ".svg", ".pdf")
PICTURES = (".png", ".jpg", ".jpeg", ".webp")


class Option(NamedTuple):
    help: str
    low: float | None = None
    high: float | None = None
    verbs: tuple[str, ...] = ()
    """The commands that have it as a flag, if not all do."""
    flag: str = ""
    """If that is not the option's own name. One without dashes is an argument."""
    metavar: str | None = None
    usual: str | None = None
    """What leaving it out means, in words."""
    suffixes: tuple[str, ...] = ()
    """For a file that is written."""
    menu: tuple[Any, ...] = ()
    """The values that the studio offers."""
    menu_start: Any = None
    """If that is not the first."""


def option(default: Any, *details: Any, **more: Any) -> Any:
    """A field of `Options`. The arguments after the default are `Option`'s."""
    metadata = {Option: Option(*details, **more)}
    if default == {}:
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


def settings_option() -> Any:
    about = "A setting of your game or environment."
    return option({}, about, flag="--set", metavar="KEY=VALUE")


class Declared(NamedTuple):
    name: str
    kinds: tuple[Any, ...]
    """The first is what a flag gives."""
    default: Any
    about: Option

    @property
    def flag(self) -> str:
        return self.about.flag or f"--{self.name.replace('_', '-')}"

    def checked(self, value: Any) -> Any:
        kind, (low, high) = self.kinds[0], (self.about.low, self.about.high)
        like = {int: numbers.Integral, float: numbers.Real, Path: str | os.PathLike, dict: Mapping}
        if issubclass(kind, Enum) and value is not None:
            if value not in list(kind):
                raise InputError(f"{self.name} must be {' or '.join(kind)}, not {value!r}")
            value = kind(value)
        elif isinstance(value, like.get(kind, kind)):
            value = kind(value)
        elif not isinstance(value, self.kinds):
            raise InputError(f"{self.name} must be of the type {kind.__name__}, not {value!r:.60}")
        if low is not None and value is not None and not low <= value <= (high or float("inf")):
            span = f"at least {low:,}" if high is None else f"from {low:,} to {high:,}"
            raise InputError(f"{self.name} must be {span}, not {value}")
        if self.about.suffixes and value is not None:
            check_output(value, self.about.suffixes)
        return value


@dataclass(frozen=True)
class Options:
    def __post_init__(self) -> None:
        for each in self.declared():
            object.__setattr__(self, each.name, each.checked(getattr(self, each.name)))

    @classmethod
    def declared(cls, verb: str | None = None) -> Iterator[Declared]:
        found = _declared(cls)  # type: ignore[arg-type]
        return (d for d in found if not (verb and d.about.verbs) or verb in d.about.verbs)

    @classmethod
    def names(cls, verb: str | None = None) -> list[str]:
        return [each.name for each in cls.declared(verb)]

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        own = {key: value for key, value in values.items() if key in cls.names()}
        if others := {key: value for key, value in values.items() if key not in own}:
            if SETTINGS not in cls.names():
                choices = ", ".join(cls.names())
                raise InputError(f"there is no option {next(iter(others))}; there are {choices}")
            own[SETTINGS] = {**own.get(SETTINGS, {}), **others}
        object.__setattr__(made := cls(**own), "_named", set(own))
        return made

    def given(self) -> dict[str, Any]:
        """Those that were named to `of`, or that differ from their defaults."""
        named = getattr(self, "_named", ())
        values = ((each, getattr(self, each.name)) for each in self.declared())
        return {
            each.name: value
            for each, value in values
            if value != each.default or (each.name in named and value not in (None, {}))
        }

    def over(self, defaults: "Options") -> Self:
        """These, with whatever they leave out taken from `defaults`."""
        merged = defaults.given() | self.given()
        if SETTINGS in merged:
            merged[SETTINGS] = getattr(defaults, SETTINGS) | getattr(self, SETTINGS)
        return self.of(merged)


def check_output(path: Path, suffixes: tuple[str, ...]) -> None:
    """Refuse a file that cannot be written, before the work and not after it."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: the name must end in {' or '.join(suffixes)}")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")


@cache
def _declared(options: type[Options]) -> list[Declared]:
    hints, found = get_type_hints(options), []
    for each in fields(options):
        hint = hints[each.name]
        parts = get_args(hint) if isinstance(hint, UnionType) else (hint,)
        kinds = tuple(get_origin(part) or part or NoneType for part in parts)
        default = {} if kinds[0] is dict else each.default
        found.append(Declared(each.name, kinds, default, each.metadata[Option]))
    return found
