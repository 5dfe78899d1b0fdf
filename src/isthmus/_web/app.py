"""The labelling app. Its routes are private to its page, and change with it."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.staticfiles import StaticFiles

from isthmus._core.errors import Error
from isthmus._core.limits import REQUEST_BYTES, UPLOAD_BYTES
from isthmus._web.guard import Guard, refusal
from isthmus._web.proposals import Proposals
from isthmus._web.refusals import HANDLERS
from isthmus._web.routes.changes import change_routes
from isthmus._web.routes.documents import document_routes
from isthmus._web.routes.editing import editing_routes
from isthmus._web.routes.regression import regression_routes
from isthmus._web.routes.results import result_routes
from isthmus._web.routes.teacher import teacher_routes
from isthmus._web.routes.topics import topic_routes
from isthmus._web.routes.uploads import upload_routes
from isthmus._web.sizes import SizeLimit
from isthmus._web.study import Study
from isthmus._web.wording import for_page
from isthmus._workspace.records import Outdated


def labelling_app(study: Study, token: str | None = None, *, any_host: bool = False) -> FastAPI:
    app = FastAPI(openapi_url=None, exception_handlers={**HANDLERS, Error: _mistake})
    app.add_middleware(SizeLimit, limit=_limit)
    # The page holds no data, and has to load before it can send the token.
    app.add_middleware(
        Guard, token=token, private=lambda path: path.startswith("/api"), any_host=any_host
    )
    proposals = Proposals(study)
    for routes in (
        document_routes(study),
        upload_routes(study, proposals),
        change_routes(study, proposals),
        editing_routes(study.workspace),
        topic_routes(study),
        result_routes(study),
        regression_routes(study),
        teacher_routes(study),
    ):
        app.include_router(routes, prefix="/api")
    # Windows may have scripts registered as plain text, which a browser refuses as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("page"), html=True))
    return app


def _limit(path: str) -> int:
    return UPLOAD_BYTES if path.startswith("/api/upload/") else REQUEST_BYTES


async def _mistake(request: Request, error: Exception) -> Response:
    return refusal(409 if isinstance(error, Outdated) else 400, for_page(str(error)))
