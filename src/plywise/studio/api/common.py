"""What the pages' endpoints share."""

from collections.abc import AsyncIterator, Collection, Iterator
from typing import Annotated, TypeVar

import anyio
from fastapi import Request
from pydantic import BaseModel, ConfigDict, Field

from plywise.errors import InputError
from plywise.formats.runs import Run, list_runs

T = TypeVar("T")

RUN_PREFIX = "run:"
SEARCHES_AT_ONCE = 2
"""Other searches wait their turn for each slice, and hold no thread that a quick request needs."""

Seed = Annotated[int, Field(ge=0, lt=2**32)]
AgentName = Annotated[str, Field(max_length=300, description="A name, or `run:` and a listed run.")]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)


class Reply(BaseModel):
    model_config = ConfigDict(from_attributes=True, use_attribute_docstrings=True)


class Refusal(Reply):
    error: str


def find_run(name: str) -> Run:
    """Names are matched against the list, and never joined to a path."""
    for run in list_runs():
        if run.path.name == name:
            return run
    raise InputError("there is no such run")


def resolve_agent(name: str, game: str, built_in: Collection[str]) -> str:
    """What the catalog takes for this agent. A request cannot name a file or a program."""
    if name in built_in:
        return name
    if (
        name.startswith(RUN_PREFIX)
        and (run := find_run(name.removeprefix(RUN_PREFIX))).game == game
    ):
        return str(run.path)
    raise InputError(f"an agent for this game is {', '.join(built_in)}, or one of its runs")


async def in_turns(request: Request, work: Iterator[T]) -> AsyncIterator[T]:
    """Do each slice on a search thread. The work ends when its client goes."""
    limiter = request.app.state.searches
    while item := await anyio.to_thread.run_sync(lambda: next(work, None), limiter=limiter):
        yield item
