import json
import re
from pathlib import Path

import httpx
import pytest

import isthmus
from isthmus import Classifier
from isthmus._web.wording import for_page


@pytest.fixture
def client(workspace, url):
    with httpx.Client(base_url=f"{url}/api", timeout=60) as client:
        yield client


@pytest.fixture
def post(client):
    """A request about the topic."""
    [topic] = client.get("/workspace").json()["topics"]
    return lambda path, **body: client.post(path, json={"topic": topic["id"], **body})


def upload(client, name, content, **options):
    """The proposal, which has been accepted, or else the refusal."""
    given = {"name": name, "batch": name, **options}
    if refusal := client.post("/upload/documents", params=given, content=content).json():
        return refusal
    proposal = client.post("/propose/documents", json={"batch": name, "files": 1}).json()
    assert client.post("/apply", json=proposal).json() is None
    return proposal


def test_an_upload_is_read_from_its_body_whatever_its_name(client, workspace, tmp_path):
    named = tmp_path / "private.csv"
    named.write_text("text\nA private volcano.")
    body = "正文\n火山喷发，附近的居民已经全部撤离到安全的地方。".encode("gbk")
    upload(client, str(named), body, encoding="gbk")
    assert [hit.text[:4] for hit in workspace.search("volcano")] == ["火山喷发"]
    assert named.read_text() == "text\nA private volcano."


def test_an_upload_reports_what_it_could_not_read(client):
    added = upload(client, "news.jsonl", '{"text": "A volcano erupted."}\n{"text": \n')
    assert any(each["sentence"].startswith("Add 1 document") for each in added["effects"])
    assert any("news.jsonl, line 2" in note for note in added["notes"])


def test_a_mistyped_column_and_a_file_with_no_text_are_named(client, workspace):
    refusal = upload(client, "a.csv", "title,story\nVolcano,It erupted.\n", text="stroy")
    assert re.search(r"no column 'stroy'.*'title', 'story'.*under “Text”", refusal["detail"])
    assert not workspace.search("volcano")
    assert upload(client, "b.csv", "id,text\n1,\n")["detail"] == "b.csv has no text."


def test_the_export_is_that_of_the_command_line(post, cli, path):
    exported = post("/export", suffix="jsonl").text
    printed = cli("aspects", "export", path, "flood").stdout
    assert exported == printed
    own = post("/export", suffix="jsonl", labels_only=True)
    assert [json.loads(line)["by"] for line in own.text.splitlines()] == ["person"] * 4


def test_the_exported_model_predicts(post, tmp_path):
    (tmp_path / "model").write_bytes(post("/model").content)
    [answer] = Classifier.load(tmp_path / "model").predict(["消防队员救出被困群众"])
    assert answer.label == "rescue"


def test_a_bad_request_gets_its_cause_and_changes_nothing(post, workspace):
    before = workspace.topics()
    for path, body, status, cause in [
        ("/label", {"passage": "99:0-1", "aspects": [], "expected": []}, 409, "no passage"),
        ("/label", {"passage": "1:0-9", "aspects": [99], "expected": [[]]}, 409, "deleted"),
        ("/label", {"passage": "1:0-9", "aspects": [2, 3], "expected": [[]]}, 409, "one aspect"),
        ("/label", {}, 422, "passage: Field required"),
        ("/view", {"topic": 7, "ids": [], "have": [], "reader": "en"}, 409, "deleted"),
        ("/topic/create", {"name": "FLOOD", "query": "", "aspects": []}, 400, "already"),
        ("/apply", {"id": "gone", "token": ""}, 409, "no longer"),
        ("/propose/documents", {"batch": "gone", "files": 1}, 409, "no longer"),
        ("/topic/change", {"seen": "stale", "name": "rain"}, 409, "changed elsewhere"),
        ("/teacher/ask", {"passages": ["1:0-9"]}, 400, "No language model"),
        ("/regression/table", {"formula": "rescue ~ exec('1')"}, 400, "cannot have"),
        ("/accuracy", {}, 400, "has been checked"),
        ("/export", {"suffix": "exe"}, 422, "suffix"),
        ("/search", {"query": "a" * 3_000, "reader": "en"}, 400, "2,000"),
    ]:
        response = post(path, **body)
        assert (response.status_code, cause in response.json()["detail"]) == (status, True), cause
    assert workspace.topics() == before


def test_a_topic_that_finds_nothing_has_an_empty_queue(post, workspace):
    workspace.delete_aspect("flood", "rescue", force=True)
    workspace.delete_aspect("flood", "losses", force=True)
    workspace.set_topic("flood", query="zzqq")
    view = post("/view", ids=[], have=[], reader="en", queue="next").json()
    assert (view["size"], view["queue"], view["settled"]) == (0, [], True)


def test_no_flag_in_any_message_reaches_the_page():
    sources = (path.read_text("utf-8") for path in Path(isthmus.__file__).parent.rglob("*.py"))
    flags = {flag for text in sources for flag in re.findall(r"(?<= )--[a-z][a-z-]+", text)}
    assert "--text-column" in flags
    for flag in flags:
        assert "--" not in for_page(f"It needs {flag}. Name it with {flag}. Or give {flag} X."), (
            flag
        )
    assert "start the app with --encoder none" in for_page("It failed. Or use --encoder none.")
    assert for_page("No column '--x y'. Add --strict. Mend it.") == "No column '--x y'. Mend it."


def test_the_routes_are_not_published(client):
    assert client.get(client.base_url.join("/openapi.json")).status_code == 404
