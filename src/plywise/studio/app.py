"""The studio as an ASGI application."""

import logging
import mimetypes
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

import anyio
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel

from plywise.errors import PlywiseError
from plywise.studio.api import blockblast, games, maze, snake, training, twoplayer
from plywise.studio.api.common import SEARCHES_AT_ONCE, Refusal
from plywise.studio.guard import Access, Guard, refuse
from plywise.studio.trainers import Trainers
from plywise.studio.warm_up import WarmUp


class Compiled(BaseModel):
    functions: int = 0
    """Compiled since the studio started. While this grows, a request may have to wait."""
    ready: bool = False
    """Whether all that is compiled ahead is done."""


class _CompileCounter(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.functions = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.functions += 1


def create_app(access: Access) -> FastAPI:
    counter, logger = _CompileCounter(), logging.getLogger("plywise.compiled")

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        logger.setLevel(logging.INFO)
        logger.addHandler(counter)
        app.state.trainers = Trainers()
        app.state.searches = anyio.CapacityLimiter(SEARCHES_AT_ONCE)
        app.state.balances = ThreadPoolExecutor(1)
        app.state.warm_up = WarmUp()
        yield
        logger.removeHandler(counter)
        app.state.balances.shutdown(wait=False, cancel_futures=True)
        await anyio.to_thread.run_sync(app.state.trainers.stop_all)
        await anyio.to_thread.run_sync(app.state.warm_up.stop)

    app = FastAPI(
        title="Plywise studio",
        version=version("plywise"),
        docs_url=None,  # Both documentation pages load their scripts from a CDN.
        redoc_url=None,
        lifespan=lifespan,
        responses={"4XX": {"model": Refusal}},
    )

    @app.exception_handler(PlywiseError)
    async def on_bad_input(request: Request, error: PlywiseError) -> Response:
        return refuse(400, str(error))

    @app.exception_handler(RequestValidationError)
    async def on_bad_request(request: Request, error: RequestValidationError) -> Response:
        fault = error.errors()[0]
        return refuse(422, f"{'.'.join(map(str, fault['loc'][1:])) or 'body'}: {fault['msg']}")

    @app.get("/api/compiled")
    async def compiled(first: str | None = None) -> Compiled:
        """`first` names the page that is open, whose code is then compiled next."""
        if first:
            app.state.warm_up.hurry(first)
        return Compiled(functions=counter.functions, ready=app.state.warm_up.is_done)

    for page in (games, blockblast, maze, snake, twoplayer, training):
        app.include_router(page.router, prefix="/api")
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may call it plain text.
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    app.add_middleware(Guard, access=access)
    return app
