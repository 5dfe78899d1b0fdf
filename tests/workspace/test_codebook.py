"""A topic's descriptions, parents, examples and tags."""

import json

import pytest

from isthmus import Classifier, Document, Error
from isthmus._jobs.topics.changes import add_examples
from isthmus._workspace.store.examples import read_examples

BOOK = [
    {"label": "rescue", "description": "Saving people with boats", "parent": "people"},
    {"label": "losses", "description": "Losses in dollars", "parent": ""},
    {"label": "people", "description": "What happened to them", "parent": ""},
]


def bring(opened, *documents):
    return opened.apply(add_examples(opened.id_of("flood"), documents, "known.csv")).count(
        "add", "example"
    )


def aspects_of(passages):
    return {passage.document: passage.aspect for passage in passages}


def test_a_codebook_alone_gives_suggestions_with_their_parents(flood):
    topic = flood.set_topic("flood", codebook=BOOK)
    assert list(topic.aspects) == ["rescue", "losses", "none of these"]
    assert topic.descriptions == {row["label"]: row["description"] for row in BOOK}
    found = {each.document: (each.aspect, each.parent) for each in flood.suggest("flood")}
    assert (found["z1"], found["z2"]) == (("rescue", "people"), ("losses", None))


def test_a_second_codebook_changes_descriptions_and_keeps_labels(labelled, labels_of):
    before = labels_of(labelled)
    labelled.set_topic("flood", codebook=BOOK)
    topic = labelled.set_topic("flood", codebook={"Rescue": "Boats"})
    assert (topic.descriptions["rescue"], topic.parents) == ("Boats", {})
    assert labels_of(labelled) == before


def test_an_aspect_cannot_be_a_parent_too(labelled):
    with pytest.raises(Error, match="makes 'rescue' a parent"):
        labelled.set_topic("flood", codebook=[{"label": "boats", "parent": "rescue"}])
    labelled.set_topic("flood", codebook=BOOK)
    with pytest.raises(Error, match="both an aspect and a parent"):
        labelled.rename_aspect("flood", "losses", "People")


def test_examples_teach_but_are_no_passages(flood, opened):
    known = [
        Document("Boats saved them.", label="rescue"),
        Document("Losses in dollars.", label="losses"),
    ]
    assert (bring(opened, *known), bring(opened, *known)) == (2, 0)
    found = aspects_of(flood.suggest("flood"))
    assert (len(found), found["z1"], found["z2"]) == (6, "rescue", "losses")
    with pytest.raises(Error, match="would delete 1 example"):
        flood.delete_aspect("flood", "rescue")
    flood.rename_aspect("flood", "rescue", "losses", merge=True)
    with opened.store.reading() as db:
        assert [example.labels for example in read_examples(db, 1)] == [("losses",)] * 2


@pytest.mark.parametrize(("other", "aspects"), [("a", ["a", "b"]), ("c", ["a; b", "c"])])
def test_a_semicolon_parts_tags_if_they_occur_apart_too(flood, opened, other, aspects):
    bring(opened, Document("Boats.", label="a; b"), Document("Farms.", label=other))
    assert list(flood.topic("flood").aspects)[:-1] == aspects


def test_an_example_must_be_a_persons_and_in_the_codebook(flood, opened):
    flood.set_topic("flood", codebook=BOOK)
    with pytest.raises(Error, match="row 7: there is no label 'resque'; the nearest is 'rescue'"):
        bring(opened, Document("Boats.", id="row 7", label="resque"))
    with pytest.raises(Error, match="a person's label"):
        bring(opened, Document("Boats.", label="rescue", by="model"))


def test_tags_are_given_undone_and_merged(flood):
    with pytest.raises(Error, match="one aspect a passage"):
        flood.label("flood", "1:0-12", ["a", "b"])
    flood.set_topic("flood", multi_label=True)
    assert flood.label("flood", "1:0-12", ["a", "b", "none of these"]) is None
    with pytest.raises(Error, match="several aspects on 1 passage"):
        flood.set_topic("flood", multi_label=False)
    with pytest.raises(Error, match=r"Classifier\(multi_label=True\)"):
        flood.suggest("flood", classifier=Classifier())
    previous = flood.label("flood", "1:0-12", [])
    assert (previous, flood.label("flood", "1:0-12", previous)) == (("a", "b"), "none of these")
    flood.rename_aspect("flood", "a", "none of these", merge=True)
    assert [each.labels for each in flood.passages("flood") if each.by] == [("b",)]


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_tags_outlast_an_export_and_a_renamed_topic(flood, cli, path, tmp_path, name):
    def run(command, *arguments):
        return cli("aspects", command, path, *arguments)

    (tmp_path / "book.csv").write_text("label,description\nrescue,Boats\nlosses,Dollars\n")
    run("topic", "flood", "--codebook", tmp_path / "book.csv", "--multi-label", "--rename", "洪水")
    run("label", "洪水", "rescue; losses", "1:0-54")
    run("label", "洪水", "--none", "3:0-52")
    run("export", "洪水", "-o", tmp_path / name)
    run("topic", "copy", "--multi-label")
    run("label", "copy", "--from", tmp_path / name)
    rows = map(json.loads, run("export", "copy", "--labels-only").stdout.splitlines())
    assert {row["document"]: row["labels"] for row in rows} == {
        "e1": ["rescue", "losses"],
        "e3": [],
    }
    assert "already a topic" in run("topic", "copy", "--rename", "洪水").stderr
    assert "no topic 'flood'" in run("topic", "flood", "--rename", "new").stderr
