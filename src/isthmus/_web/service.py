"""The prediction service. Its routes and their fields are a promise."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import BrokenExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Self

from fastapi import FastAPI, Request, Response, Security
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field, StrictBool, model_validator

from isthmus._classify.classifier import Classifier, task_of
from isthmus._core.limits import REQUEST_BYTES, REQUEST_DOCUMENTS
from isthmus._core.records import Document
from isthmus._core.version import __version__
from isthmus._formats import as_text
from isthmus._parallel.labelling import Labeller, Options
from isthmus._web.admission import Admission
from isthmus._web.answering import Answerer, Question, Text
from isthmus._web.guard import Guard, refusal
from isthmus._web.refusals import HANDLERS
from isthmus._web.sizes import SizeLimit

_ROUTES = "POST /v1/predict, GET /v1/model, GET /health and GET /openapi.json"


class Input(BaseModel):
    """Give `text` or `html`. The language is detected unless `lang` is given."""

    id: str | int | float | None = None
    text: str | None = None
    html: str | None = None
    lang: str | None = None

    @model_validator(mode="after")
    def _has_one_content(self) -> Self:
        if not {"text", "html"} & self.model_fields_set or (self.text and self.html):
            raise ValueError('Give either "text" or "html"')
        return self

    def as_text(self) -> Text:
        name = None if self.id is None else as_text(self.id)
        return Text(name, self.html or self.text or "", bool(self.html), self.lang)


class Inputs(BaseModel):
    model_config = ConfigDict(extra="forbid")

    documents: list[Input] = Field(max_length=REQUEST_DOCUMENTS, fail_fast=True)
    allow_none: StrictBool = Field(False, description="Answer null where no label fits.")
    explain: StrictBool = Field(False, description="Add each answer's strongest words, glossed.")


class Word(BaseModel):
    word: str
    gloss: str | None
    weight: float


class Prediction(BaseModel):
    """With no answer, `label` is null and `reason` says why. `words` comes with `explain`.

    `labels` comes from a model of tags, `parent` from one whose codebook has parents, and `by` from
    one that was fitted with corrections.
    """

    id: str | None
    label: str | None
    confidence: float | None
    scores: dict[str, float]
    lang: str | None
    labels: list[str] | None = None
    parent: str | None = None
    by: str | None = None
    reason: str | None = None
    words: list[Word] | None = None


class VariablePrediction(BaseModel):
    """From a model of variables. Each NAME has its label, `NAME.confidence` and `NAME.scores`."""

    model_config = ConfigDict(extra="allow")

    id: str | None
    lang: str | None


class Predictions(BaseModel):
    predictions: list[Prediction | VariablePrediction]


class Variable(BaseModel):
    labels: list[str]
    kind: str = Field(description='"classes", "tags", "one" for one label, or "variables".')
    parents: dict[str, str]


class Description(Variable):
    """`version` is that of the Isthmus that fitted the model."""

    variables: dict[str, Variable]
    method: str
    labelled_languages: list[str]
    target_languages: list[str]
    bridges: list[str]
    version: str


class Refusal(BaseModel):
    detail: str


def service(classifier: Classifier, token: str | None = None, saved: Path | None = None) -> FastAPI:
    """`saved` is the classifier's file, if it has one."""
    description = _description(classifier)
    # Whatever the model loads on first use should load now, and fail now if it is missing.
    languages = [*description.labelled_languages, *description.target_languages]
    classifier.predict([Document("news 新闻", lang=lang) for lang in languages])

    answerer = Answerer(Labeller(classifier, Options(), saved))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        try:
            yield
        finally:
            answerer.close()

    app = FastAPI(
        lifespan=lifespan,
        title="Isthmus",
        version=__version__,
        docs_url=None,  # both of FastAPI's pages load scripts from elsewhere
        redoc_url=None,
        exception_handlers={**HANDLERS, 404: _no_route, 405: _no_route},
        responses={"4XX": {"model": Refusal, "description": "`detail` gives the cause."}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.add_middleware(SizeLimit, limit=lambda path: REQUEST_BYTES)
    app.add_middleware(Admission)
    app.add_middleware(
        Guard, token=token, private=lambda path: path != "/health", any_host=bool(token)
    )
    # This only tells OpenAPI what the guard asks for.
    bearer = [Security(HTTPBearer(auto_error=False))] if token else []

    @app.post("/v1/predict", response_model=Predictions, dependencies=bearer)
    async def predict(inputs: Inputs) -> Response:
        """One prediction for each document, in order, as `isthmus predict` gives it."""
        options = Options(allow_none=inputs.allow_none, explain=inputs.explain)
        question = Question([each.as_text() for each in inputs.documents], options)
        try:
            body = await asyncio.wrap_future(answerer.submit(question))
        except BrokenExecutor:
            return refusal(503, "A long text stopped its worker, perhaps for lack of memory.")
        return Response(body, media_type="application/json")

    @app.get("/v1/model", dependencies=bearer)
    async def model() -> Description:
        """What the model was fitted on."""
        return description

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded, and needs no token."""
        return {"status": "ok"}

    return app


def _description(classifier: Classifier) -> Description:
    def about(part: Classifier) -> dict[str, Any]:
        return {**part.summary, "labels": part.labels, "parents": task_of(part).codebook.parents}

    variables = {name: about(part) for name, part in classifier.variables.items()}
    return Description.model_validate(about(classifier) | {"variables": variables})


async def _no_route(request: Request, error: Any) -> Response:
    response = refusal(error.status_code, f"{error.detail}. The routes are {_ROUTES}.")
    response.headers.update(error.headers or {})
    return response
