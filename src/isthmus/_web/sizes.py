"""Refuse a body past its limit. Starlette's own check neither names the limit nor answers JSON."""

from collections.abc import Callable

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class SizeLimit:
    """`limit` gives the number of bytes allowed on a path."""

    def __init__(self, app: ASGIApp, limit: Callable[[str], int]) -> None:
        self._app, self._limit = app, limit

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        def check(size: int) -> None:
            if size > (limit := self._limit(scope["path"])):
                cause = f"The request is over the limit of {limit // 10**6} MB. Send it in parts."
                raise HTTPException(413, cause)

        async def receive_within_limit() -> Message:
            nonlocal received
            check(int(Headers(scope=scope).get("content-length", 0)))
            message = await receive()
            received += len(message.get("body", b""))
            check(received)
            return message

        await self._app(scope, receive_within_limit if scope["type"] == "http" else receive, send)
