"""The labelling app. Its routes are private to its page, and change with it."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from isthmus._core.limits import REQUEST_BYTES, UPLOAD_BYTES
from isthmus._web.document_routes import document_routes
from isthmus._web.editing_routes import editing_routes
from isthmus._web.guard import Guard
from isthmus._web.refusals import HANDLERS
from isthmus._web.sizes import SizeLimit
from isthmus._web.topic_routes import topic_routes
from isthmus._workspace import Workspace


def labelling_app(workspace: Workspace, token: str | None = None) -> FastAPI:
    app = FastAPI(openapi_url=None, exception_handlers=HANDLERS)
    app.add_middleware(
        SizeLimit, limit=lambda path: UPLOAD_BYTES if path == "/api/upload" else REQUEST_BYTES
    )
    # The page holds no data, and has to load before it can send the token.
    app.add_middleware(Guard, token=token, private=lambda path: path.startswith("/api"))
    for routes in (document_routes, editing_routes, topic_routes):
        app.include_router(routes(workspace), prefix="/api")
    # Windows may have scripts registered as plain text, which a browser refuses as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True))
    return app
