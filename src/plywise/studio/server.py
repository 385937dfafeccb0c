"""Serving the studio, on this machine alone unless a host is named."""

import errno
import secrets
import signal
import socket
from collections.abc import Callable

import uvicorn

from plywise.errors import InputError
from plywise.learning.driver import hang_up_signals
from plywise.studio.app import create_app
from plywise.studio.guard import LOOPBACK_NAMES, Access

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8642
SECONDS_TO_FINISH_REQUESTS = 2


def serve(port: int | None, host: str | None, announce: Callable[[str], object]) -> None:
    """Run until interrupted. `announce` gets the link, once connections are accepted."""
    with _listen(host or LOOPBACK, port) as listener:
        port = listener.getsockname()[1]
        access, link = Access(port), f"http://{LOOPBACK}:{port}/"
        if host:
            own_name = socket.gethostname().lower()
            shown = own_name if listener.getsockname()[0] in ("0.0.0.0", "::") else host.lower()
            names = LOOPBACK_NAMES | {shown, f"{shown}.local"}
            access = Access(port, names, secrets.token_urlsafe(16))
            link = f"http://{f'[{shown}]' if ':' in shown else shown}:{port}/?token={access.token}"
        config = uvicorn.Config(
            create_app(access),
            log_level="warning",
            proxy_headers=False,
            ws="none",
            timeout_graceful_shutdown=SECONDS_TO_FINISH_REQUESTS,
        )
        server = uvicorn.Server(config)
        for number in hang_up_signals():  # So that the trainers save, as they do after Ctrl-C.
            signal.signal(number, lambda *_: setattr(server, "should_exit", True))
        announce(link)
        server.run([listener])


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listen(host, 0)
        raise InputError(f"cannot listen on {host}: {error.strerror}") from error
    # asyncio sets this only on sockets that it made. Without it, each reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
