"""A stand-in for a chat completions server, on loopback, for benchmarks and tests."""

import json
import threading
from collections.abc import Callable, Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple, Self


class Response(NamedTuple):
    """For a fault. The status 0 drops the connection."""

    status: int
    body: Any = ""
    headers: Mapping[str, str] = {}


class Request(NamedTuple):
    path: str
    headers: Mapping[str, str]
    body: dict[str, Any]

    @property
    def instructions(self) -> str:
        return self.body["messages"][0]["content"]

    @property
    def text(self) -> str:
        return self.body["messages"][-1]["content"]

    @property
    def fields(self) -> dict[str, Any]:
        asked = self.body.get("response_format")
        return asked["json_schema"]["schema"]["properties"] if asked else {}


def completion(content: Any, *, tokens: int = 0, ending: str = "stop", **message: Any) -> Response:
    """A mapping becomes JSON. `tokens` are the prompt's."""
    content = json.dumps(content) if isinstance(content, Mapping) else content
    choice = {"message": {"role": "assistant", "content": content, **message}}
    usage = {"prompt_tokens": tokens, "completion_tokens": 5}
    body = {"model": "stand-in-1", "choices": [choice | {"finish_reason": ending}], "usage": usage}
    return Response(200, body)


def first_choice(text: str, fields: Mapping[str, Any]) -> dict[str, Any]:
    """The first label of each variable, no tags, and for free text the message in capitals."""
    return {
        name: [] if field["type"] == "array" else field.get("enum", [text.upper()])[0]
        for name, field in fields.items()
    }


class StandIn(ThreadingHTTPServer):
    """`answer(text, fields)` gives a reply's content, or a whole Response. `requests` has them all.

    It serves within a `with` block.
    """

    def __init__(self, answer: Callable[[str, Mapping[str, Any]], Any] = first_choice) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.requests: list[Request] = []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def handle_error(self, *_: Any) -> None:
        """A client that was stopped leaves in mid-request."""


class _Handler(BaseHTTPRequestHandler):
    server: StandIn

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(self.path, dict(self.headers), body)
        self.server.requests.append(request)
        response = self.server.answer(request.text, request.fields)
        if not isinstance(response, Response):
            tokens = len(f"{request.instructions}{request.text}".encode()) // 4
            response = completion(response, tokens=tokens)
        if response.status:
            said = response.body if isinstance(response.body, str) else json.dumps(response.body)
            self.send_response(response.status)
            for name, value in response.headers.items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(said.encode())))
            self.end_headers()
            self.wfile.write(said.encode())

    def log_message(self, *_: Any) -> None:
        pass
