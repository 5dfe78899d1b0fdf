"""Codebooks, tags and one label, from the files to the answers, a saved model and the report."""

import csv
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import isthmus

COLUMNS = ["id", "label", "confidence", "scores", "lang"]
TAGS = ["breakfast", "location", "room", "staff"]


@pytest.fixture
def run(cli, examples, tmp_path, monkeypatch):
    """A command's answers by id, in a copy of the examples."""
    monkeypatch.chdir(shutil.copytree(examples, tmp_path / "examples"))

    def answers(*arguments):
        result = cli(*arguments)
        assert result.exit_code == 0, result.stderr
        return {row["id"]: row for row in map(json.loads, result.stdout.splitlines())}

    return answers


@pytest.fixture
def classify(run):
    """The answers, which the saved model has to repeat, and the report."""

    def checked(train, target, *options):
        found = run("classify", train, target, *options, "--save", "my.model", "--report", "a.html")
        assert run("predict", "my.model", target) == found
        return found, Path("a.html").read_text("utf-8")

    return checked


def test_a_codebook_alone_gives_labels_with_their_parents(classify):
    found, page = classify("codebook.csv", "news.csv")
    assert {tuple(row)[:6] for row in found.values()} == {(*COLUMNS, "parent")}
    assert {(row["label"], row["parent"]) for row in found.values()} - {(None, None)} == {
        *[(label, "Economy") for label in ("Finance", "Housing")],
        *[(label, "Science") for label in ("Health", "Technology")],
        *[(label, None) for label in ("Sport", "Weather")],
    }
    assert all(x in page for x in ("Totals by parent", "Labels to reconsider", "a codebook (codeb"))
    news = pd.read_csv("news.csv")
    for book in (pd.read_csv("codebook.csv"), isthmus.read("codebook.csv")):
        answers = isthmus.Classifier().fit(book, news).predict(news)
        assert [x.scores for x in answers] == [row["scores"] for row in found.values()]


def test_examples_take_the_codebooks_spelling(run):
    found = run("classify", "technology.csv", "news.csv", "--codebook", "codebook.csv")
    assert list(found["n1"]["scores"]) == sorted(pd.read_csv("codebook.csv")["label"])


def test_tags_give_the_same_answers_in_each_of_their_forms(classify, run):
    found, page = classify("tags.csv", "reviews.csv", "--multi-label")
    assert {tuple(row)[:6] for row in found.values()} == {(*COLUMNS, "labels")}
    assert [found[id]["label"] for id in ("r1", "r2", "r3", "r7")] == [
        "room",
        "staff",
        TAGS[0],
        None,
    ]
    assert "Tag shares" in page

    sheet = pd.read_csv("tags.csv")
    ticks = sheet["label"].str.get_dummies("; ")[TAGS]
    ticks.assign(text=sheet["text"]).to_csv("ticks.csv", index=False)
    columns = [word for tag in TAGS for word in ("--label-column", tag)]
    assert run("classify", "ticks.csv", "reviews.csv", *columns) == found
    lists = [[tag for tag in TAGS[::-1] if tag in cell] for cell in sheet["label"]]
    sheet.assign(label=lists).to_json("lists.jsonl", orient="records", lines=True)
    assert run("classify", "lists.jsonl", "reviews.csv") == found

    texts = pd.read_csv("reviews.csv")["text"]
    predicted = isthmus.TextClassifier().fit(sheet["text"], ticks, texts).predict(texts)
    assert predicted.tolist() == [[tag in row["labels"] for tag in TAGS] for row in found.values()]


def test_corrected_tags_stand_in_a_sheet_and_can_be_read_back(run):
    Path("fix.csv").write_text("id,label\nr1,Staff; location\nr2,none of these\n")
    options = ("tags.csv", "reviews.csv", "--multi-label", "--corrections")
    run("classify", *options, "fix.csv", "--keep-columns", "-o", "out.csv")
    with Path("out.csv").open(encoding="utf-8-sig") as table:
        rows = [({*x["labels"].split("; ")}, x["by"]) for x in csv.DictReader(table)]
    assert rows[:2] == [({"staff", "location"}, "person"), ({""}, "person")]
    again = run("classify", *options, "out.csv")
    assert [id for id, row in again.items() if row["by"] == "person"] == ["r1", "r2"]


def test_one_label_is_given_to_the_top_of_a_ranking(classify):
    found, page = classify("technology.csv", "chinese.csv")
    assert {tuple(row)[:5] for row in found.values()} == {tuple(COLUMNS)}
    ranked = sorted(found.values(), key=lambda row: -row["scores"].get("technology", 0))
    assert {row["id"] for row in ranked[:3]} == {"zh4", "zh8", "zh12"}
    assert (ranked[0]["label"], ranked[-1]["label"]) == ("technology", None)
    assert "fit technology" in page


def test_a_kept_column_gives_way_only_to_a_column_in_use(run):
    Path("posts.csv").write_text("id,parent,by,text\n1,t3,Li,球队夺冠\n", "utf-8")
    plain = run("classify", "english.csv", "posts.csv", "--keep-columns")["1"]
    assert (plain["parent"], plain["by"]) == ("t3", "Li")
    row = run("classify", "codebook.csv", "posts.csv", "--keep-columns")["1"]
    assert (row["input_parent"], row["parent"], row["by"]) == ("t3", None, "Li")


def test_examples_whose_label_column_has_another_name_are_not_taken_for_text(
    cli, examples, tmp_path
):
    (train := tmp_path / "a.csv").write_text("text,cmp_code\nThe team won,Sport\nA flat,Housing\n")
    result = cli("classify", train, examples / "news.csv", "--codebook", examples / "codebook.csv")
    assert "column 'cmp_code' holds the codebook's. Name it with --label-column" in result.stderr
