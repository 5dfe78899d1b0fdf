"""A bad request gets a 4xx and one message with its cause."""

from collections.abc import Mapping
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError

from isthmus._core.errors import Error
from isthmus._web.guard import refusal

_FAULTS_SHOWN = 3


def _mistake(request: Request, error: Exception) -> Response:
    return refusal(400, str(error))


def _invalid(request: Request, error: RequestValidationError) -> Response:
    if isinstance(error.body, bytes):  # FastAPI parses only what is declared as JSON
        return refusal(415, "Send JSON, with the header `Content-Type: application/json`.")
    return refusal(422, " ".join(map(_fault, error.errors()[:_FAULTS_SHOWN])))


def _fault(fault: Mapping[str, Any]) -> str:
    if fault["type"] == "json_invalid":
        return f"The body is not JSON: {fault['ctx']['error']}, at character {fault['loc'][-1]}."
    place = ".".join(map(str, fault["loc"][1:])) or "body"
    return f"{place}: {fault['msg'].removeprefix('Value error, ')}."


def _unparsed(request: Request, error: Exception) -> Response:
    return refusal(400, "The body is not JSON in UTF-8, or is nested too deeply.")


HANDLERS: dict[Any, Any] = {
    Error: _mistake,
    RequestValidationError: _invalid,
    400: _unparsed,
}
