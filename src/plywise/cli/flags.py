"""Commands whose flags are made from declared options."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from plywise.catalog.description import Description
from plywise.catalog.options import Declared, Options, option
from plywise.errors import InputError, naming
from plywise.formats.plain_yaml import parse_yaml

Command = Callable[..., None]


@dataclass(frozen=True)
class Printing(Options):
    as_json: bool = option(False, "Print one JSON object to a line.", flag="--json")


def command(
    verb: str, work: Command, groups: Sequence[type[Options]], kind: type[Description] = Description
) -> Command:
    """`work` is called with one object for each of the `groups`, and its docstring is the help."""

    def run(**given: Any) -> None:
        def values(group: type[Options]) -> Iterator[tuple[str, Any]]:
            for each in group.declared(verb):
                value = given[each.name]
                yield each.name, _assigned(value) if each.kinds[0] is dict else value

        work(*(group(**dict(values(group))) for group in groups))

    parameters = [_parameter(each, kind) for group in groups for each in group.declared(verb)]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__doc__ = work.__doc__
    return run


def _parameter(each: Declared, game: type[Description]) -> inspect.Parameter:
    about, kind = each.about, each.kinds[0]
    shown: dict[str, Any] = {"help": game.worded(about.help), "metavar": about.metavar}
    if about.high is not None:
        shown["help"] += f" From {about.low:,.10g} to {about.high:,.10g}."
    if about.usual:
        shown["show_default"] = game.worded(about.usual)
    if not each.flag.startswith("-"):
        shown["metavar"] = each.flag
        flag = typer.Argument(**shown)
    else:
        is_file = kind is Path and bool(about.suffixes)
        flag = typer.Option(each.flag, dir_okay=not is_file, **shown)
    hint = list[str] if kind in (list, dict) else kind
    default = None if kind is dict else each.default
    return inspect.Parameter(
        each.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=default,
        annotation=Annotated[hint if default is not None else hint | None, flag],
    )


def _assigned(assignments: list[str] | None) -> dict[str, Any]:
    """What `--set` gave. Each value is read as YAML."""
    values = {}
    for assignment in assignments or ():
        key, equals, text = assignment.partition("=")
        with naming(f"--set {assignment:.60}"):
            if not equals:
                raise InputError("write it as KEY=VALUE")
            values[key.strip()] = parse_yaml(text)
    return values
