"""Take a port, and serve on it until interrupted."""

import errno
import gc
import re
import socket
from contextlib import suppress

import uvicorn
from fastapi import FastAPI
from threadpoolctl import threadpool_limits

from isthmus._core.errors import Error
from isthmus._web.guard import is_loopback

_GRACE_SECONDS = 3  # for requests under way when the server is told to stop
# New objects between garbage collections. A refresh makes thousands that last until the next, and
# at Python's default the collector took a quarter of its time. More lets cycles lie for longer.
_COLLECT_AFTER = 100_000


def listen(host: str, port: int, token: str | None) -> socket.socket:
    """Port 0 takes any free one."""
    if token is not None and not re.fullmatch("[!-~]+", token):
        raise Error("The token must be ASCII letters, digits or punctuation, with no spaces.")
    if not token and not is_loopback(host):
        raise Error(
            f"Other machines could reach {host!r}, so it needs a token. "
            "Set ISTHMUS_TOKEN, or give --token."
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host.strip("[]"), port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Error(f"Port {port} is in use. Choose another with --port.") from error
        raise Error(
            f"Cannot listen on {host}: {error.strerror}. Check --host and --port."
        ) from error
    # Connections inherit this. Without it, each answer on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server(app: FastAPI) -> uvicorn.Server:
    return uvicorn.Server(
        uvicorn.Config(
            app, log_level="warning", ws="none", timeout_graceful_shutdown=_GRACE_SECONDS
        )
    )


def run(app: FastAPI, listener: socket.socket) -> None:
    gc.set_threshold(_COLLECT_AFTER)
    # The products are small, and BLAS threads that wait for a busy core slow them severalfold.
    with suppress(KeyboardInterrupt), threadpool_limits(1, "blas"):
        server(app).run([listener])
