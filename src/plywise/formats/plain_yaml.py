"""YAML as people type it, within limits."""

import re
from typing import Any

import yaml

from plywise.errors import InputError

MAX_DEPTH = 8


class _Loader(yaml.SafeLoader):
    """Reads `5e-4` as a number, which YAML 1.1 does not."""


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+\.?\d*[eE][-+]?\d+$"), list("-+0123456789")
)


def parse_yaml(text: str) -> Any:
    try:
        _check_shape(text)
        return yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise InputError(f"{line}not valid YAML: {error.problem}") from error
    except InputError:
        raise
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        # PyYAML lets the last three escape for a value that is not what its `!!tag` says.
        raise InputError(f"not valid YAML: {' '.join(str(error).split()):.100}") from error


def _check_shape(text: str) -> None:
    """Refuse what would be lost without a word, or would grow without a bound."""
    open_nodes: list[list[str | None] | None] = []
    """For each open section its keys and values so far, in turn; None for an open list."""
    for event in yaml.parse(text, _Loader):
        line = f"line {event.start_mark.line + 1 if event.start_mark else 1}"
        if isinstance(event, yaml.AliasEvent):
            raise InputError(f"{line}: write the value out in place of *{event.anchor}")
        if isinstance(event, yaml.NodeEvent) and open_nodes and open_nodes[-1] is not None:
            seen, word = open_nodes[-1], getattr(event, "value", None)
            if len(seen) % 2 == 0 and word in seen[::2]:
                raise InputError(f"{line}: {word} is set twice")
            seen.append(word)
        if isinstance(event, yaml.CollectionStartEvent):
            open_nodes.append([] if isinstance(event, yaml.MappingStartEvent) else None)
        elif isinstance(event, yaml.CollectionEndEvent):
            open_nodes.pop()
        if len(open_nodes) > MAX_DEPTH:
            raise InputError(f"{line}: nested deeper than the limit of {MAX_DEPTH}")
