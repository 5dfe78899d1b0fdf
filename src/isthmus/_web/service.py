"""The prediction service. Its routes and their fields are a promise."""

from typing import Any, Self

from fastapi import FastAPI, Request, Response, Security
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field, StrictBool, model_validator

from isthmus._classify.classifier import Classifier
from isthmus._core.errors import Error
from isthmus._core.limits import REQUEST_BYTES, REQUEST_DOCUMENTS
from isthmus._core.records import Document, prediction_row
from isthmus._core.version import __version__
from isthmus._formats import as_text, page_text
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

    def document(self) -> Document:
        name = None if self.id is None else as_text(self.id)
        try:
            text = page_text(self.html) if self.html else self.text
        except Error as error:
            return Document("", id=name, problem=str(error))
        return Document(text or "", id=name, lang=self.lang)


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
    """With no answer, `label` is null and `reason` says why. `words` comes with `explain`."""

    id: str | None
    label: str | None
    confidence: float | None
    scores: dict[str, float]
    lang: str | None
    reason: str | None = None
    words: list[Word] | None = None


class Predictions(BaseModel):
    predictions: list[Prediction]


class Description(BaseModel):
    """`version` is that of the Isthmus that fitted the model."""

    labels: list[str]
    method: str
    labelled_languages: list[str]
    target_languages: list[str]
    bridges: list[str]
    version: str


class Refusal(BaseModel):
    detail: str


def service(classifier: Classifier, token: str | None = None) -> FastAPI:
    description = Description(**{**classifier.summary, "labels": classifier.labels})
    # Whatever the model loads on first use should load now, and fail now if it is missing.
    languages = [*description.labelled_languages, *description.target_languages]
    classifier.predict([Document("news 新闻", lang=lang) for lang in languages])

    app = FastAPI(
        title="Isthmus",
        version=__version__,
        docs_url=None,  # both of FastAPI's pages load scripts from elsewhere
        redoc_url=None,
        exception_handlers={**HANDLERS, 404: _no_route, 405: _no_route},
        responses={"4XX": {"model": Refusal, "description": "`detail` gives the cause."}},
        generate_unique_id_function=lambda route: route.name,
    )
    app.add_middleware(SizeLimit, limit=lambda path: REQUEST_BYTES)
    app.add_middleware(Guard, token=token, private=lambda path: path != "/health")
    # This only tells OpenAPI what the guard asks for.
    bearer = [Security(HTTPBearer(auto_error=False))] if token else []

    @app.post(
        "/v1/predict",
        response_model=Predictions,
        response_model_exclude_unset=True,
        dependencies=bearer,
    )
    def predict(inputs: Inputs) -> dict[str, Any]:
        """One prediction for each document, in order, as `isthmus predict` gives it."""
        predictions = classifier.predict(
            map(Input.document, inputs.documents),
            allow_none=inputs.allow_none,
            explain=inputs.explain,
        )
        return {"predictions": list(map(prediction_row, predictions))}

    @app.get("/v1/model", dependencies=bearer)
    async def model() -> Description:
        """What the model was fitted on."""
        return description

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers once the model is loaded, and needs no token."""
        return {"status": "ok"}

    return app


async def _no_route(request: Request, error: Any) -> Response:
    response = refusal(error.status_code, f"{error.detail}. The routes are {_ROUTES}.")
    response.headers.update(error.headers or {})
    return response
