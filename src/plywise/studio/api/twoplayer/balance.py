"""Whether a game is fair, from games between equal agents."""

import threading
from collections.abc import AsyncIterable
from concurrent.futures import CancelledError
from typing import Annotated, Any

import anyio
from fastapi import APIRouter, Depends, Request
from pydantic import Field

from plywise.catalog.twoplayer import Agent
from plywise.catalog.twoplayer.balance import games_in_all, judge_balance
from plywise.errors import PlywiseError
from plywise.studio.api.common import Reply
from plywise.studio.api.twoplayer.game import GameSoFar

router = APIRouter()

REPORT_SECONDS = 0.3


class Balance(GameSoFar):
    games: int = Field(100, ge=2, le=1000)
    simulations: int = Field(100, ge=1, le=400)


class Balanced(Reply):
    done: int
    total: int
    figures: dict[str, Any] | None = None
    """In the last object: the keys of `plywise balance --json`."""
    error: str | None = None


def _agent(body: Balance) -> tuple[Balance, Agent]:
    return body, body.searcher(body.simulations)[0]


@router.post("/balance")
async def balance(
    request: Request, asked: Annotated[tuple[Balance, Agent], Depends(_agent)]
) -> AsyncIterable[Balanced]:
    """One is worked out at a time. It ends when its client goes."""
    (body, agent), is_abandoned = asked, threading.Event()
    progress = Balanced(done=0, total=games_in_all(body.games))

    def count(_: object) -> None:
        if is_abandoned.is_set():
            raise CancelledError
        progress.done += 1

    work = request.app.state.balances.submit(
        judge_balance, body.described(), agent, body.games, None, count
    )
    try:
        while not work.done():
            yield progress
            await anyio.sleep(REPORT_SECONDS)
        progress.figures = work.result().as_json()
    except PlywiseError as error:
        progress.error = str(error)
    finally:
        is_abandoned.set()
        work.cancel()
    yield progress
