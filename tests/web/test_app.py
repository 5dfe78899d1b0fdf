import json

import httpx
import pytest

from isthmus import Classifier
from isthmus._web.app import labelling_app


@pytest.fixture
def client(workspace, serving):
    with httpx.Client(base_url=f"{serving(labelling_app(workspace))}/api", timeout=60) as client:
        yield client


def test_an_upload_is_read_from_its_body_whatever_its_name(client, workspace, tmp_path):
    named = tmp_path / "private.csv"
    named.write_text("text\nA private volcano.")
    body = "正文\n火山喷发，附近的居民已经全部撤离到安全的地方。".encode("gbk")
    added = client.post("/upload", params={"name": str(named), "encoding": "gbk"}, content=body)
    assert added.json() == {"read": 1, "new": 1, "notes": []}
    assert [hit.text[:4] for hit in workspace.search("volcano")] == ["火山喷发"]
    assert named.read_text() == "text\nA private volcano."


def test_an_upload_reports_what_it_could_not_read(client):
    lines = '{"text": "A volcano erupted."}\n{"text": \n'
    added = client.post("/upload", params={"name": "news.jsonl"}, content=lines).json()
    assert added["new"] == 1
    assert any("news.jsonl, line 2" in note for note in added["notes"])


def test_the_export_is_that_of_the_command_line(client, cli, tmp_path):
    exported = client.post("/export", json={"topic": "flood", "suffix": "jsonl"}).text
    assert exported == cli("aspects", "export", tmp_path / "news.isthmus", "flood").stdout
    own = client.post("/export", json={"topic": "flood", "suffix": "jsonl", "labels_only": True})
    assert [json.loads(line)["by"] for line in own.text.splitlines()] == ["person"] * 4


def test_the_exported_model_predicts(client, tmp_path):
    (tmp_path / "model").write_bytes(client.post("/model", json={"topic": "flood"}).content)
    [answer] = Classifier.load(tmp_path / "model").predict(["消防队员救出被困群众"])
    assert answer.label == "rescue"


def test_a_bad_request_gets_its_cause_and_changes_nothing(client, workspace):
    before = workspace.topics()
    for path, body, status, cause in [
        ("/label", {"topic": "flood", "passage": "99:0-1", "aspect": "a"}, 400, "no passage"),
        ("/label", {"topic": "flood"}, 422, "passage: Field required"),
        ("/view", {"topic": "absent", "ids": [], "reader": "en"}, 400, "no topic"),
        ("/aspect/create", {"topic": "absent", "aspect": "a"}, 400, "no topic"),
        ("/topic/create", {"topic": "FLOOD", "query": "", "aspects": []}, 400, "already"),
        ("/export", {"topic": "flood", "suffix": "exe"}, 422, "suffix"),
        ("/search", {"query": "a" * 3_000, "reader": "en"}, 400, "2,000"),
    ]:
        response = client.post(path, json=body)
        assert (response.status_code, cause in response.json()["detail"]) == (status, True), cause
    assert workspace.topics() == before


def test_a_topic_that_finds_nothing_has_an_empty_queue(client, workspace):
    workspace.set_topic("nothing", query="zzqq")
    view = client.post("/view", json={"topic": "nothing", "ids": [], "reader": "en", "passed": []})
    assert (view.json()["size"], view.json()["queue"]) == (0, [])


def test_the_routes_are_not_published(client):
    assert client.get(client.base_url.join("/openapi.json")).status_code == 404
