import json
import os
import signal
import subprocess
import sys
import threading
import time
from email.utils import formatdate

import pytest

from benchmarks.stand_in import Response, StandIn, completion
from isthmus import Error
from isthmus._core.progress import shown_by
from isthmus._models.chat import Question, language_model, questions, server

FIELDS = {"label": {"type": "string", "enum": ["sport", "money"]}}
KEY = "sk-not-a-real-key"


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch):
    monkeypatch.setattr(server, "_FIRST_WAIT", 0.001)


def asked(*texts):
    return [Question("Code it.", text, FIELDS) for text in texts]


def ask(stand_in, *texts):
    return language_model("tiny", stand_in.url).ask(asked(*texts), "Asking")


def numbers(count):
    return [f"text {number}" for number in range(count)]


def failure(status, message, **headers):
    return Response(status, {"error": {"message": message}}, headers)


def test_the_request_holds_one_document_and_a_strict_schema(chat_server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    (reply,) = language_model("tiny", f"{chat_server.url}/chat/completions/").ask(asked("a"), "")
    (request,) = chat_server.requests
    assert (reply.value, reply.model) == ({"label": "sport"}, "stand-in-1")
    assert (request.path, request.body["model"]) == ("/v1/chat/completions", "tiny")
    assert request.body["messages"][1:] == [{"role": "user", "content": "a"}]
    assert request.fields == FIELDS and request.body["temperature"] == 0
    assert "Authorization" not in request.headers


def test_there_is_no_default_address_and_an_address_alone_names_no_model(monkeypatch):
    with pytest.raises(Error, match="no default"):
        language_model("tiny")
    monkeypatch.setenv("ISTHMUS_LLM_URL", "http://127.0.0.1/v1")
    assert language_model(None) is None
    assert language_model("tiny").url == "http://127.0.0.1/v1"


@pytest.mark.parametrize(
    "url", ["localhost:80", f"http://me:{KEY}@127.0.0.1", "http://127.0.0.1:port"]
)
def test_a_bad_address_is_refused_and_not_shown(url):
    with pytest.raises(Error, match="--llm-url") as refusal:
        language_model("tiny", url)
    assert KEY not in str(refusal.value)


def test_the_plan_is_told_before_the_first_request_and_a_second_run_asks_nothing(
    chat_server, caplog
):
    caplog.set_level("INFO", "isthmus")
    told = []
    chat_server.answer = lambda *_: told.append(caplog.text) or {"label": "money"}
    first = ask(chat_server, "12345678", "abcdefgh", "12345678")
    assert (
        f"2 requests, about 8 tokens of documents and instructions, to tiny at {chat_server.url}"
        in told[0]
    )
    assert "8 in prompts, 10 in replies" in caplog.text
    assert ask(chat_server, "12345678", "abcdefgh", "12345678") == first
    assert len(chat_server.requests) == 2


def test_requests_run_side_by_side(chat_server):
    together = threading.Barrier(4, timeout=20)

    def answer(text, _):
        if text != "text 0":
            together.wait()
        return {"label": text}

    chat_server.answer = answer
    assert [x.value["label"] for x in ask(chat_server, *numbers(9))] == numbers(9)


@pytest.mark.parametrize(
    ("response", "problem"),
    [
        (completion(None, refusal="No."), questions.REFUSED),
        (completion(""), questions.REFUSED),
        (completion({"label": "sport"}, ending="content_filter"), questions.REFUSED),
        (failure(400, "content_filter"), questions.REFUSED),
        (completion({"label": "sport"}, ending="length"), questions.CUT_REPLY),
        (completion('{"label": "spo'), questions.MALFORMED),
        (completion({"label": None}), questions.MALFORMED),
        (completion({"topic": "sport"}), questions.MALFORMED),
        (completion({"label": ["sport", "money"]}), questions.MALFORMED),
        (failure(400, "exceed_context_size_error"), questions.CUT_PROMPT),
        (failure(500, "out of memory"), questions.FAILED),
        (Response(200, "<html>"), questions.FAILED),
    ],
)
def test_a_bad_reply_is_one_missing_answer(chat_server, response, problem):
    chat_server.answer = lambda text, _: response if text == "bad" else {"label": "money"}
    for _ in range(2):
        sent = len(chat_server.requests)
        replies = ask(chat_server, "bad", "good")
        assert [(x.value, x.problem) for x in replies] == [
            (None, problem),
            ({"label": "money"}, None),
        ]
    is_servers = problem in (questions.CUT_PROMPT, questions.FAILED)
    assert {x.text for x in chat_server.requests[sent:]} == ({"bad"} if is_servers else set())


@pytest.mark.parametrize(
    "content",
    ['```json\n{"label": "money"}\n```', '<think>sport?</think> {"label": "money"}', "money"],
)
def test_a_reply_of_a_server_that_ignores_the_schema_is_read(chat_server, content):
    chat_server.answer = lambda *_: content
    assert ask(chat_server, "a")[0].value == {"label": "money"}


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (failure(401, f"Incorrect API key: {KEY}"), "refused the key"),
        (failure(429, "insufficient_quota"), "quota is spent"),
        (failure(429, "Slow down", **{"Retry-After": "3600"}), "takes no more requests"),
        (failure(404, "no such model"), "ends in /v1"),
    ],
)
def test_what_no_request_would_escape_stops_at_once(chat_server, monkeypatch, response, message):
    monkeypatch.setenv("ISTHMUS_LLM_KEY", f"{KEY}\n")
    chat_server.answer = lambda *_: response
    llm = language_model("tiny", chat_server.url)
    with pytest.raises(Error, match=message) as stop:
        llm.ask(asked(*numbers(20)), "Asking")
    assert [x.headers["Authorization"] for x in chat_server.requests] == [f"Bearer {KEY}"]
    assert [row["status"] for row in llm.record()] == [response.status]
    with open(f"{os.environ['ISTHMUS_CACHE']}/replies.sqlite", "rb") as kept:  # noqa: PTH123
        assert KEY not in f"{stop.value} {kept.read()} {list(llm.record())}"


def test_a_server_that_fails_everything_or_is_gone_stops_the_run(chat_server):
    chat_server.answer = lambda *_: Response(200, "<html>")
    with pytest.raises(Error, match="no chat completions"):
        ask(chat_server, *numbers(500))
    assert len(chat_server.requests) < 100
    chat_server.answer = lambda *_: Response(0)
    with pytest.raises(Error, match="Cannot reach"):
        ask(chat_server, "a")


def test_a_server_that_hangs_stops_the_run(chat_server, monkeypatch):
    monkeypatch.setenv("ISTHMUS_TIMEOUT", "0.05")
    chat_server.answer = lambda *_: time.sleep(0.5)
    with pytest.raises(Error, match="no reply in"):
        ask(chat_server, "a")


def test_no_redirect_is_followed_and_no_proxy_used_for_loopback(chat_server, monkeypatch):
    with StandIn() as other:
        for name in ("http_proxy", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, other.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        chat_server.answer = lambda *_: Response(307, "", {"Location": other.url})
        with pytest.raises(Error, match="redirect"):
            ask(chat_server, "a")
    assert (len(chat_server.requests), other.requests) == (1, [])


def test_it_waits_as_long_as_the_server_asks_and_tries_again(chat_server):
    responses = [
        failure(429, "Busy", **{"Retry-After": "0.2"}),
        failure(503, "Loading", **{"Retry-After": formatdate(0, usegmt=True)}),
        Response(0),
        {"label": "money"},
    ]
    times = []
    chat_server.answer = lambda *_: times.append(time.monotonic()) or responses.pop(0)
    assert ask(chat_server, "a")[0].value == {"label": "money"}
    assert times[1] - times[0] >= 0.2


def test_settings_that_a_reasoning_model_refuses_are_changed_once(chat_server):
    def answer(*_):
        for name in ("max_tokens", "temperature"):
            if name in chat_server.requests[-1].body:
                return failure(400, f"Unsupported parameter: '{name}'")
        return {"label": "money"}

    chat_server.answer = answer
    for reply in ask(chat_server, "a", "b"):
        assert reply.settings == {"max_completion_tokens": 2000, "json_schema": True}
    assert len(chat_server.requests) == 4


def test_a_prompt_that_is_silently_cut_has_no_answer_until_the_context_grows(chat_server, caplog):
    def answer(text, _):  # like Ollama, it keeps half its context of a prompt that is too long
        tokens = len(text) // 2 + chat_server.requests[-1].instructions.count(" .")
        return completion({"label": "money"}, tokens=tokens if tokens <= context else context // 2)

    chat_server.answer, context = answer, 4096
    texts = ["ab" * 4000, "ab" * 4200, "ab" * 5000]
    assert [x.problem for x in ask(chat_server, *texts)] == [None, *[questions.CUT_PROMPT] * 2]
    assert "OLLAMA_CONTEXT_LENGTH" in caplog.text
    context = 600
    assert ask(chat_server, "ab" * 1500)[0].problem == questions.CUT_PROMPT
    context = 8192
    assert [x.prompt_tokens for x in ask(chat_server, *texts[:2])] == [4000, 4200]


def test_a_server_that_gives_every_prompt_one_count_keeps_its_answers(chat_server, caplog):
    chat_server.answer = lambda *_: completion({"label": "money"}, tokens=100)
    assert [x.problem for x in ask(chat_server, "ab", "ab" * 5000)] == [None, None]
    assert "cuts the prompts" in caplog.text


def test_raising_from_the_display_cancels(chat_server):
    class Display:
        def __init__(self, *_): ...
        def __exit__(self, *_): ...
        def __enter__(self):
            return lambda _: sys.exit()

    with shown_by(Display), pytest.raises(SystemExit):
        ask(chat_server, *numbers(50))
    assert len(chat_server.requests) == 1


def test_nothing_is_sent_unless_replies_can_be_kept(chat_server, monkeypatch):
    monkeypatch.setenv("ISTHMUS_CACHE", __file__)
    with pytest.raises(Error, match="Cannot keep"):
        ask(chat_server, "a")
    assert not chat_server.requests


def test_a_killed_run_resumes(chat_server, cli, tmp_path):
    (tmp_path / "pile.txt").write_text("\n".join(f"texto número {n}" for n in range(30)), "utf-8")
    command = ["translate", tmp_path / "pile.txt", "--llm", "tiny", "--llm-url", chat_server.url]
    run = subprocess.Popen([sys.executable, "-m", "isthmus", *command], stderr=subprocess.DEVNULL)

    def answer(text, _):
        if text.endswith(" 20"):
            run.kill()
        return {"translation": text.upper()}

    chat_server.answer = answer
    assert run.wait(60) in (-getattr(signal, "SIGKILL", 0), 1)
    rows = [json.loads(line) for line in cli(*command).stdout.splitlines()]
    assert [row["translation"] for row in rows] == [f"TEXTO NÚMERO {n}" for n in range(30)]
    assert len(chat_server.requests) <= 30 + 4


def test_a_key_is_hidden_even_where_the_server_escapes_it(chat_server, monkeypatch):
    monkeypatch.setenv("ISTHMUS_LLM_KEY", "not/a+real.key")
    chat_server.answer = lambda *_: Response(401, r'{"error": "Bad: not\/a\u002Breal.key"}')
    with pytest.raises(Error, match=r"Bad: \[key\]\."):
        ask(chat_server, "a")
