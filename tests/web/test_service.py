import json
import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import httpx
import pytest

from isthmus import Classifier, read
from isthmus._core.limits import REQUEST_BYTES, REQUEST_DOCUMENTS
from isthmus._web.admission import LARGE_AT_ONCE
from isthmus._web.service import service

JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def model(tmp_path_factory, examples):
    path = tmp_path_factory.mktemp("model") / "news.model"
    Classifier().fit(read(examples / "english.csv"), read(examples / "chinese.csv")).save(path)
    return path


@pytest.fixture(scope="module")
def documents(examples):
    given = [{"id": each.id, "text": each.text} for each in read(examples / "chinese.csv")]
    return [
        *given,
        {"id": 7, "text": "The team won the match.", "lang": "EN-gb", "label": "ignored"},
        {"id": "post", "text": '<a href="https://a.test/search"><span>球队夺冠</span></a><br />'},
        {"id": 1.5, "text": ""},
        {"id": "null", "text": None},
        {"id": "broken \ud800", "text": "股市\ud800上涨\0"},
    ]


@pytest.fixture
def client(model, serving):
    with httpx.Client(base_url=serving(service(Classifier.load(model))), timeout=None) as client:
        yield client


@pytest.fixture
def predicted(cli, model, documents, tmp_path):
    def predict(*flags):
        path = tmp_path / "documents.jsonl"
        path.write_text("\n".join(map(json.dumps, documents)))
        return list(map(json.loads, cli("predict", model, path, *flags).stdout.splitlines()))

    return predict


def ask(client, documents, **options):
    body = json.dumps({"documents": documents, **options})
    return client.post("/v1/predict", content=body, headers=JSON)


def test_answers_equal_those_of_predict(client, documents, predicted):
    assert ask(client, documents).json() == {"predictions": predicted()}
    answers = ask(client, documents, allow_none=True, explain=True).json()
    assert answers == {"predictions": predicted("--allow-none", "--explain")}


def test_html_is_answered_as_a_saved_page_is(client, cli, model, tmp_path):
    html = "<title>比赛</title><script>股市</script><p>球队<b>赢</b>了决赛，球迷欢呼。</p>"
    (tmp_path / "page.html").write_text(html, "utf-8")
    expected = json.loads(cli("predict", model, tmp_path / "page.html").stdout)
    assert expected["label"]
    assert ask(client, [{"html": html}]).json()["predictions"] == [{**expected, "id": None}]


def test_an_empty_page_costs_only_its_own_answer(client):
    deep, plain = ask(client, [{"html": "<div>" * 10_000}, {"text": "球队"}]).json()["predictions"]
    assert (deep["label"], deep["reason"]) == (None, "the text is empty")
    assert plain["label"]


def test_sixteen_clients_each_get_their_own_answers(client, documents, predicted):
    expected = predicted()

    def one_client(number):
        with httpx.Client(base_url=client.base_url, timeout=None) as own:
            for turn in range(10):
                part = slice((number + turn) % len(documents), None, turn + 1)
                assert ask(own, documents[part]).json() == {"predictions": expected[part]}

    with ThreadPoolExecutor(16) as clients:
        list(clients.map(one_client, range(16)))


def test_a_bad_request_gets_its_cause(client):
    too_many = json.dumps({"documents": [{"text": "a"}] * (REQUEST_DOCUMENTS + 1)})
    for body, status, cause in [
        ('{"documents": [', 422, "not JSON"),
        ("", 422, "body: Field required"),
        ('{"text": "a"}', 422, "documents: Field required"),
        ('{"documents": ["a"]}', 422, "documents.0"),
        ('{"documents": [{"id": "a"}]}', 422, 'documents.0: Give either "text" or "html"'),
        ('{"documents": [{"text": "a", "html": "b"}]}', 422, "Give either"),
        ('{"documents": [{"text": 5}]}', 422, "documents.0.text"),
        ('{"documents": [], "explian": true}', 422, "explian"),
        ('{"documents": [], "\\ud800": NaN}', 422, "body"),
        ("[" * 100_000, 400, "nested"),
        (b'{"documents": [{"text": "\xb9\xc9"}]}', 400, "UTF-8"),
        (too_many, 422, f"at most {REQUEST_DOCUMENTS}"),
        (b" " * (REQUEST_BYTES + 1), 413, "limit of 32 MB"),
        (iter([b" " * REQUEST_BYTES, b" "]), 413, "limit of 32 MB"),
    ]:
        response = client.post("/v1/predict", content=body, headers=JSON)
        assert (response.status_code, cause in response.json()["detail"]) == (status, True), cause


def test_a_wrong_type_method_or_path_is_told_the_right_one(client):
    form = client.post("/v1/predict", data={"documents": "a"})
    assert (form.status_code, "application/json" in form.text) == (415, True)
    for response, status in [(client.get("/v1/predict"), 405), (client.get("/"), 404)]:
        assert (response.status_code, "POST /v1/predict" in response.text) == (status, True)


def test_it_describes_the_model_and_its_own_routes(client, model):
    description = client.get("/v1/model").json()
    assert description["labels"] == Classifier.load(model).labels
    assert (description["labelled_languages"], description["target_languages"]) == (["en"], ["zh"])
    assert client.get("/health").json() == {"status": "ok"}
    assert list(client.get("/openapi.json").json()["paths"]) == [
        "/v1/predict",
        "/v1/model",
        "/health",
    ]


def test_with_a_token_only_health_is_open(model, serving):
    with httpx.Client(base_url=serving(service(Classifier.load(model), "secret"))) as client:
        assert client.get("/health").status_code == 200
        assert client.get("/openapi.json").status_code == ask(client, []).status_code == 401
        client.headers["Authorization"] = "Bearer secret"
        assert ask(client, []).json() == {"predictions": []}


@pytest.mark.parametrize("kind", ["tags", "one", "classes"])
def test_tags_one_label_and_parents_are_answered_as_in_files(
    kind, cli, examples, serving, documents, tmp_path
):
    labelled = [(each.text, each.label) for each in read(examples / "english.csv")]
    book = [{"label": label, "parent": "news"} for label in sorted({x for _, x in labelled})]
    if kind == "one":
        labelled, book = [pair for pair in labelled if pair[1] == "sport"], None
    classifier = Classifier(method="fast", multi_label=kind == "tags")
    classifier.fit(labelled, read(examples / "chinese.csv"), codebook=book).save(tmp_path / "m")
    lines = "\n".join(map(json.dumps, documents))
    expected = list(
        map(json.loads, cli("predict", tmp_path / "m", "-", stdin=lines).stdout.splitlines())
    )
    with httpx.Client(base_url=serving(service(classifier)), timeout=None) as client:
        assert ask(client, documents).json() == {"predictions": expected}
        description = client.get("/v1/model").json()
    assert (description["kind"], description["parents"].get("sport")) == (kind, book and "news")
    assert ("labels" in expected[0], "parent" in expected[0]) == (kind == "tags", bool(book))


def test_a_model_of_variables_answers_each(examples, documents, serving, cli, tmp_path):
    (tmp_path / "book.csv").write_text(
        "variable,label,description\nsubject,sport,Football teams\nsubject,money,Banks and stocks\n"
        "tone,good,A win or a rise\ntone,bad,A loss or a fall\n"
    )
    cli("classify", tmp_path / "book.csv", examples / "chinese.csv", "--save", tmp_path / "m")
    printed = cli("predict", tmp_path / "m", "-", stdin="\n".join(map(json.dumps, documents)))
    with httpx.Client(base_url=serving(service(Classifier.load(tmp_path / "m")))) as client:
        answers = ask(client, documents).json()["predictions"]
        variables = client.get("/v1/model").json()["variables"]
    assert answers == list(map(json.loads, printed.stdout.splitlines()))
    assert answers[-4]["subject"] == "sport"
    assert {name: set(x["labels"]) for name, x in variables.items()} == {
        "subject": {"sport", "money"},
        "tone": {"good", "bad"},
    }


def test_a_long_text_is_answered_by_another_process_as_by_this_one(
    client, documents, predicted, monkeypatch
):
    expected = predicted("--explain")
    monkeypatch.setattr("isthmus._web.answering._LONG", 5)
    monkeypatch.setattr(Classifier, "predict", None)
    assert ask(client, documents, explain=True).json() == {"predictions": expected}
    for worker in multiprocessing.active_children():
        worker.kill()
    assert ask(client, documents).status_code == 503
    assert ask(client, documents).status_code == 200


@pytest.mark.parametrize(("texts", "padding"), [(400, 0), (20, 300_000)])
def test_large_requests_wait_their_turn_and_hold_up_no_others(client, monkeypatch, texts, padding):
    arrived, release, predict = threading.Semaphore(0), threading.Event(), Classifier.predict

    def held(classifier, documents, **options):
        if documents[0].id == "large":
            arrived.release()
            release.wait()
        return predict(classifier, documents, **options)

    monkeypatch.setattr(Classifier, "predict", held)
    large = [{"id": "large", "text": "球队", "ignored": "x" * (padding // texts)}] * texts
    with ThreadPoolExecutor(6) as clients:
        try:
            answers = [clients.submit(ask, client, large) for _ in range(6)]
            for _ in range(LARGE_AT_ONCE):
                arrived.acquire()
            assert client.get("/health").is_success
            assert ask(client, [{"text": "球队"}]).is_success
            assert not arrived.acquire(blocking=False)
        finally:
            release.set()
    assert all(answer.result().is_success for answer in answers)


def test_a_client_that_goes_silent_loses_its_turn(client, monkeypatch):
    monkeypatch.setattr("isthmus._web.admission._PATIENCE_SECONDS", 0)
    with closing(HTTPConnection(client.base_url.host, client.base_url.port)) as silent:
        silent.request("POST", "/v1/predict", headers=JSON | {"Content-Length": "1000000"})
        assert silent.getresponse().status == 408
