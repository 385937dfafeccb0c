"""Settings: pydantic models, filled from a preset, a YAML file and the command line."""

from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import pydantic

from plywise.errors import InputError, naming
from plywise.formats.plain_yaml import format_yaml, parse_yaml
from plywise.formats.text import decode, read_bytes

MAX_BYTES = 64_000
DEFAULT = "default"

Values = Mapping[str, Any]


class Changed(NamedTuple):
    """Stored settings that stand in for the default preset, and what changes them. A setting that
    is newer than they are has the model's own default, which does as was done before it."""

    default: Values
    changes: "Config"


Config = str | Path | Values | Changed | None
"""A preset's name, a YAML file, or what such a file would hold."""


class Settings(pydantic.BaseModel):
    """The base of every trainer's settings, and of each section in them."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    def as_yaml(self) -> str:
        return format_yaml(self.model_dump(mode="json"))


S = TypeVar("S", bound=Settings)


def load_settings(
    model: type[S],
    presets: Mapping[str, Values],
    source: Config = None,
    overrides: Values | None = None,
) -> S:
    """Fill `model` from a preset's name or a YAML file, and then from `overrides`.

    A preset holds what it changes in the model's defaults. A file changes the preset that its
    key `preset` names, or else `default`. An override of None is an option that was not given.
    A key may be dotted, as in `network.dropout`.
    """
    presets = {DEFAULT: {}, **presets}
    if isinstance(source, Changed):
        presets[DEFAULT] = {}
    while isinstance(source, Changed):
        presets[DEFAULT], source = _merge(presets[DEFAULT], source.default), source.changes
    values, place = dict[str, Any](), ""
    if isinstance(source, Mapping):
        values = _nested(model, source)
    elif (source := source or DEFAULT) in presets:
        values = {"preset": source}
    else:
        place = f"{source}: "
        if not Path(source).exists():
            raise InputError(f"{place}no such file, and the presets are {', '.join(presets)}")
        with naming(source):
            values = _nested(model, _read(model, source))
    if (name := str(values.pop("preset", DEFAULT))) not in presets:
        raise InputError(f"{place}preset: must be {' or '.join(presets)}, not {name!r}")
    values = _merge(presets[name], values)
    given = {key: value for key, value in (overrides or {}).items() if value is not None}
    return validate(model, _merge(values, _nested(model, given)), place)


def validate(model: type[S], values: Values, place: str = "") -> S:
    """Check `values`; the error names each key that is wrong."""
    try:
        return model.model_validate(values)
    except pydantic.ValidationError as error:
        faults = "; ".join(_describe(model, fault) for fault in error.errors()[:5])
        raise InputError(f"{place}{faults}") from error


def _read(model: type[Settings], file: str | Path) -> dict[str, Any]:
    values = parse_yaml(decode(read_bytes(file, MAX_BYTES)), _types(model))
    if not isinstance(values, dict | None):
        raise InputError("settings are `key: value` lines, with a space after the colon")
    return values or {}


def _describe(model: type[Settings], fault: Mapping[str, Any]) -> str:
    key = ".".join(map(str, fault["loc"]))
    if fault["type"] == "extra_forbidden":
        known = list(_types(model))
        moved = [other for other in known if other.rpartition(".")[2] == fault["loc"][-1]]
        near = moved or get_close_matches(key, known, n=1)
        return f"{key}: no such setting" + (f" (did you mean {near[0]}?)" if near else "")
    if fault["type"] == "model_type":
        return f"{key}: should be a section of `key: value` lines"
    cause = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{key}: {cause}, not {fault['input']!r:.40}" if key else cause


def _types(model: type[Settings]) -> dict[str, object]:
    """Every dotted key, with its type."""
    types: dict[str, object] = {name: f.annotation for name, f in model.model_fields.items()}
    for name in model.model_fields:
        if section := _section(model, name):
            types |= {f"{name}.{key}": kind for key, kind in _types(section).items()}
    return types


def _section(model: type[Settings], name: str) -> type[Settings] | None:
    kind = model.model_fields[name].annotation if name in model.model_fields else None
    return kind if isinstance(kind, type) and issubclass(kind, Settings) else None


def _nested(model: type[Settings], values: Values) -> dict[str, Any]:
    """`{"a.b": 1}` as `{"a": {"b": 1}}`. The keys of a free section may hold dots of their own."""
    nested = dict(values)
    for key in values:
        name, dot, rest = str(key).partition(".")
        if dot and name in model.model_fields:
            section = nested.get(name, {})
            if not isinstance(section, Mapping) or rest in section:
                raise InputError(f"{key} is set twice")
            nested[name] = {**section, rest: nested.pop(key)}
    return nested


def _merge(base: Values, changes: Values) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        both_sections = isinstance(value, Mapping) and isinstance(base.get(key), Mapping)
        merged[key] = _merge(base[key], value) if both_sections else value
    return merged
