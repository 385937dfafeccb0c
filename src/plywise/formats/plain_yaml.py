"""YAML 1.2 as people type it, within limits. What can be read two ways is an error."""

import io
import re
from collections.abc import Mapping
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.representer import SafeRepresenter

from plywise.errors import InputError

MAX_DEPTH = 8
OLD_BOOLEAN = re.compile("yes|no|on|off", re.IGNORECASE)
GROUPED = re.compile(r"[-+]?(\d+,\d+|\d{1,3}([,. '\xa0\u202f]\d{3})+([.,]\d+)?)")
DECIMAL = re.compile(r"[-+]?\d+\.\d+")
ROUND_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}\.000")
LEADING_GROUP = re.compile(r"[-+]?([1-9]\d{0,2})")
AFTER_A_COMMA = re.compile(r",(\d+)(?=[\s,\]}])")

Types = Mapping[str, object]
"""For the keys that have one, the type that their value will be checked against."""


def parse_yaml(text: str, types: Types | None = None) -> Any:
    try:
        _check(text, types or {})
        return _yaml().load(text)
    except MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise InputError(f"{line}not valid YAML: {error.problem}") from error
    except InputError:
        raise
    except (YAMLError, ValueError, LookupError, AttributeError, TypeError, AssertionError) as error:
        # The library lets these escape for a bad key, directive, or value under a `!!tag`.
        raise InputError(f"not valid YAML: {' '.join(str(error).split()):.100}") from error


def format_yaml(values: Mapping[str, Any]) -> str:
    """Text that reads back the same, here and in YAML 1.1."""
    yaml = _yaml()
    yaml.Representer, yaml.default_flow_style = _Representer, False
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.dump(values, text := io.StringIO())
    return text.getvalue()


def _yaml() -> YAML:
    return YAML(typ="safe", pure=True)  # The parser in C knows only YAML 1.1.


class _Representer(SafeRepresenter):
    def text(self, word: str) -> Any:
        style = "'" if _doubt(word, None) or word[:1].isdigit() else None
        return self.represent_scalar("tag:yaml.org,2002:str", word, style)

    def number(self, number: float) -> Any:
        node = self.represent_float(number)
        node.value = re.sub(r"^(-?\d)e", r"\1.0e", node.value)
        return node


_Representer.add_representer(str, _Representer.text)
_Representer.add_representer(float, _Representer.number)


def _check(text: str, types: Types) -> None:
    """Refuse what would be lost or misread without a word, or would grow without a bound."""
    open_nodes: list[list[str | None] | None] = []
    """For each open section its keys and values so far, in turn; None for an open list."""
    for event in _yaml().parse(text):
        line = f"line {event.start_mark.line + 1 if event.start_mark else 1}"
        if isinstance(event, events.DocumentStartEvent) and event.version not in (None, (1, 2)):
            raise InputError(f"{line}: this is read as YAML 1.2; take out the %YAML line")
        if isinstance(event, events.AliasEvent):
            raise InputError(f"{line}: write the value out in place of *{event.anchor}")
        word, is_key = getattr(event, "value", None), False
        if isinstance(event, events.NodeEvent) and open_nodes and open_nodes[-1] is not None:
            seen = open_nodes[-1]
            if (is_key := len(seen) % 2 == 0) and word in seen[::2]:
                raise InputError(f"{line}: {word} is set twice")
            seen.append(word)
        if word and not (is_key or event.style or event.tag):
            key = ".".join(str(seen[-2:][0]) for seen in open_nodes if seen)
            if cause := _doubt(word, types.get(key)) or _split(word, text, event.end_mark.index):
                raise InputError(f"{line}: {key}: {cause}" if key else cause)
        if isinstance(event, events.CollectionStartEvent):
            open_nodes.append([] if isinstance(event, events.MappingStartEvent) else None)
        elif isinstance(event, events.CollectionEndEvent):
            open_nodes.pop()
        if len(open_nodes) > MAX_DEPTH:
            raise InputError(f"{line}: nested deeper than the limit of {MAX_DEPTH}")


def _doubt(word: str, expected: object) -> str | None:
    """Why a value without quotes may not be what YAML takes it for."""
    if OLD_BOOLEAN.fullmatch(word) and expected not in (bool, str):
        return f"{word} is only a word in YAML 1.2; write true or false, or put it in quotes"
    if word == "None" and expected is not str:
        return "None is only a word in YAML; write null, or put it in quotes"
    if ROUND_THOUSANDS.fullmatch(word) and expected is not float:
        return f"{word} could be {word[:-4]} or {word.replace('.', '')}; write one of those"
    if GROUPED.fullmatch(word) and not DECIMAL.fullmatch(word) and expected is not str:
        return (
            f"should be a valid number, with a decimal point and no thousands separator, "
            f"not {word}; put text in quotes"
        )
    return None


def _split(word: str, text: str, end: int) -> str | None:
    """Why a number in brackets may go on past its comma. `[128,128]` is plainly two."""
    rest = AFTER_A_COMMA.match(text, end)
    if not rest or not word.lstrip("-+").isdecimal():
        return None
    doubtful = len(rest[1]) > 1 and rest[1].startswith("0")
    if (head := LEADING_GROUP.fullmatch(word)) and len(rest[1]) == 3:
        is_power_of_two = int(head[1] + rest[1]).bit_count() == 1
        doubtful |= is_power_of_two or len(head[1]) == 1 or rest[1] == "500"
    if not doubtful:
        return None
    return (
        f"{word}{rest[0]} could be one number or two; "
        "write it with no separator, or put a space after the comma"
    )
