"""Who may ask. Any page that the user visits can send requests to a port on their machine."""

import ipaddress
import re
import secrets
from collections.abc import Callable

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def refusal(status: int, cause: str) -> JSONResponse:
    """The one form of every error."""
    challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"detail": cause.encode(errors="replace").decode()}, status, challenge)


class Guard:
    """Checks Origin, and Host unless `any_host`. Asks for the token, if any, on `private` paths."""

    def __init__(
        self, app: ASGIApp, token: str | None, private: Callable[[str], bool], any_host: bool
    ) -> None:
        self._app, self._token, self._private, self._any_host = app, token, private, any_host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refused = self._refusal(scope) if scope["type"] == "http" else None
        await (refused or self._app)(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        # A stranger's name can be made to resolve to loopback, which gains nothing past a token.
        if not self._any_host and not is_loopback(re.sub(r":\d+$", "", host)):
            return refusal(
                403,
                f"The Host {host!r} is not this machine. Use localhost, or start the server with "
                "--token to reach it under another name.",
            )
        if origin is not None and origin not in (f"http://{host}", f"https://{host}"):
            return refusal(403, f"Requests from pages of another Origin ({origin}) are refused.")
        if self._token and self._private(scope["path"]):
            scheme, _, given = headers.get("authorization", "").partition(" ")
            is_right = secrets.compare_digest(given.encode(), self._token.encode())
            if scheme.lower() != "bearer" or not is_right:
                return refusal(
                    401, "The token is missing or wrong. Send `Authorization: Bearer TOKEN`."
                )
        return None
