import csv
import json
from importlib import import_module

import pytest

from isthmus import Workspace

NEWS = """id,text
1,Rescue teams saved families from the flood with boats.
2,The flood caused losses of a billion dollars to farms.
3,=Soldiers in boats rescued villagers after the flood.
4,洪水造成十亿美元的损失。
5,The football team won the cup.
"""


def rows(result):
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture
def aspects(cli, tmp_path, monkeypatch):
    """Runs a command on a workspace whose topic has two labels."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "news.csv").write_text(NEWS, encoding="utf-8")

    def run(command, *arguments):
        return cli("aspects", command, "work", *arguments)

    assert "Added 5 new documents" in run("add", "news.csv").stderr
    run("topic", "flood", "--query", "flood")
    for query, aspect in (("families", "rescue"), ("farms", "losses")):
        (hit,) = rows(run("search", query, "--lang", "en", "--json"))
        assert "is a new aspect" in run("label", "flood", aspect, hit["passage"]).stderr
    return run


def test_search_prints_json_lines_that_name_the_document(aspects):
    (hit,) = rows(aspects("search", "losses", "--lang", "zh", "--top", 3, "--json"))
    assert hit.pop("score") > 0
    assert hit == {
        "passage": "4:0-12",
        "document": "4",
        "source": "news.csv",
        "start": 0,
        "end": 12,
        "lang": "zh",
        "matches": [[9, 11]],
        "text": "洪水造成十亿美元的损失。",
    }


def test_adding_a_file_again_adds_nothing(aspects):
    assert "Added 0 new documents" in aspects("add", "./news.csv").stderr


def test_a_mistyped_path_creates_no_workspace(cli, tmp_path):
    assert "There is no workspace" in cli("aspects", "search", tmp_path / "w", "flood").stderr
    assert cli("aspects", "add", tmp_path / "w", tmp_path / "missing.csv").exit_code == 1
    assert list(tmp_path.iterdir()) == []


def test_swapped_arguments_leave_the_input_whole(aspects, cli, tmp_path):
    result = cli("aspects", "add", "news.csv", "work")
    assert "not an Isthmus workspace" in result.stderr
    assert (tmp_path / "news.csv").read_text(encoding="utf-8") == NEWS


def test_suggest_export_and_python_give_the_same_answers(aspects):
    suggested = rows(aspects("suggest", "flood"))
    assert suggested == [row for row in rows(aspects("export", "flood")) if row["by"] == "model"]
    assert [row["aspect"] for row in suggested] == ["rescue", "losses"]
    in_python = [each.scores for each in Workspace("work").suggest("flood") if each.by == "model"]
    assert in_python == [row["scores"] for row in suggested]


def test_export_says_who_chose_and_saves_a_model_for_predict(aspects, cli, tmp_path):
    aspects("export", "flood", "-o", "out.csv", "--save", "model")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as sheet:
        chosen = {row["document"]: (row["aspect"], row["by"]) for row in csv.DictReader(sheet)}
    assert chosen == {
        "1": ("rescue", "person"),
        "2": ("losses", "person"),
        "3": ("rescue", "model"),
        "4": ("losses", "model"),
    }
    assert rows(cli("predict", "model", "news.csv"))[3]["label"] == "losses"


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx", "out.jsonl"])
def test_an_export_imports_as_the_same_labels(aspects, name):
    aspects("label", "flood", "--none", "3:0-9")
    aspects("topic", "flood", "--rename-aspect", "losses", "+007")
    aspects("export", "flood", "-o", name)
    aspects("topic", "copy", "--query", "flood")
    assert "Imported 3 labels" in aspects("label", "copy", "--from", name).stderr
    copied, original = (rows(aspects("export", t, "--labels-only")) for t in ("copy", "flood"))
    assert copied == original
    assert rows(aspects("compare", "copy", name, "--json"))[0]["kappa"] == 1


def test_export_works_before_there_is_enough_to_learn_from(aspects):
    assert "no label (was losses)" in aspects("label", "flood", "--clear", "2:0-54").stderr
    assert [row["document"] for row in rows(aspects("export", "flood")) if row["by"]] == ["1"]
    assert "labels for two aspects" in aspects("suggest", "flood").stderr


@pytest.mark.parametrize("flag", ["-o", "--save"])
def test_no_output_overwrites_the_workspace(aspects, flag):
    assert "would be overwritten" in aspects("export", "flood", flag, "work").stderr


def test_one_wrong_passage_labels_none(aspects):
    assert "no passage '9:0-5'" in aspects("label", "flood", "rescue", "3:0-9", "9:0-5").stderr
    assert len(rows(aspects("export", "flood", "--labels-only"))) == 2


def test_topic_changes_aspects(aspects):
    aspects("topic", "flood", "--rename-aspect", "rescue", "boats", "--aspect", "spare")
    aspects("topic", "flood", "--merge-aspect", "losses", "boats", "--delete-aspect", "spare")
    (topic,) = rows(aspects("topic", "--json"))
    assert topic["aspects"] == {"boats": {"en": 2}, "none of these": {}}
    assert "--force" in aspects("topic", "flood", "--delete").stderr
    aspects("topic", "flood", "--delete", "--force")
    assert "No topic yet" in aspects("topic").stderr


def test_remove_and_recut_report_what_is_left(aspects):
    assert "--force" in aspects("remove", "--source", "news.csv").stderr
    assert "Removed 2 documents" in aspects("remove", "4", "5").stderr
    assert "3 documents in 3 passages (en 3)" in aspects("recut", "--segmenter", "none").stderr


def test_a_terminal_gets_passages_and_shares(aspects, monkeypatch):
    for name in ("search", "suggestions"):
        module = import_module(f"isthmus._cli.aspects.{name}")
        monkeypatch.setattr(module, "on_screen", lambda output: True)
    assert "4:0-12  zh  4" in aspects("search", "losses").stdout
    shown = " ".join(aspects("suggest", "flood").stdout.split())
    assert "rescue 2 (67%) 0 (0%) losses 1 (33%) 1 (100%)" in shown
