"""Who may talk to the studio, and how much they may send."""

import secrets
from dataclasses import dataclass
from ipaddress import ip_address

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = frozenset({"127.0.0.1", "localhost", "::1"})
MAX_JSON_BYTES = 1_000_000
MAX_UPLOAD_BYTES = 20_000_000
UPLOAD_PATH = "/api/blockblast/read"

_HEADERS = {
    "content-security-policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-cache",
}


@dataclass(frozen=True)
class Access:
    port: int
    names: frozenset[str] = LOOPBACK_NAMES
    """What the Host header may say. Another site can point a name of its own at this machine."""
    token: str | None = None
    """If there is one, every request needs it, and any numeric address is a fair Host."""

    @property
    def cookie(self) -> str:
        return f"plywise-{self.port}"  # Cookies are shared between ports.

    def is_own(self, request: Request) -> bool:
        try:
            name, port = request.url.hostname or "", request.url.port or 80
            named = name in self.names or bool(self.token and ip_address(name))
        except ValueError:
            return False
        return named and port == self.port and request.url.netloc == request.headers.get("host")

    def opens_to(self, offer: str | None) -> bool:
        return secrets.compare_digest((offer or "").encode(), (self.token or "").encode())


class Guard:
    """Refuses a request from its headers alone, before any of its body is read."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        request, access = Request(scope), self.access

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if access.token and access.opens_to(request.query_params.get("token")):
                    cookie = f"{access.cookie}={access.token}; HttpOnly; Path=/; SameSite=Strict"
                    headers.append("set-cookie", cookie)
            await send(message)

        await (self._refusal(request) or self.app)(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        access, headers = self.access, request.headers
        if not access.is_own(request):
            return refuse(403, "the Host is not this studio")
        origin = f"http://{headers['host']}"
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if headers.get("origin", origin) != origin or (from_elsewhere and request.url.path != "/"):
            return refuse(403, "requests from other sites are refused")
        offers = (
            request.query_params.get("token"),
            request.cookies.get(access.cookie),
            headers.get("authorization", "").removeprefix("Bearer "),
        )
        if access.token and not any(map(access.opens_to, offers)):
            return refuse(401, "open the link that the studio printed, with its token")
        if "transfer-encoding" in headers:
            return refuse(411, "a request must state its length")
        limit = MAX_UPLOAD_BYTES if request.url.path == UPLOAD_PATH else MAX_JSON_BYTES
        if int(headers.get("content-length", 0)) > limit:
            return refuse(413, f"larger than the limit of {limit // 1_000_000} MB")
        return None


def refuse(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)
