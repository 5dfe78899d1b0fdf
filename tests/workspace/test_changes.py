"""A slip can be seen beforehand, and taken back."""

import sqlite3
from contextlib import closing

import pytest

from isthmus import Document
from isthmus._core.codebook import Code, Codebook
from isthmus._jobs.topics import changes, editing
from isthmus._workspace.records import Outdated
from tests.workspace.studies import report, upload

WRONG_BOOK = Codebook.of([Code("", "sport", "Cricket", "leisure"), Code("", "art", "Painting")])
EXAMPLES = [Document("The nurse came.", label="health"), Document("A goal!", label="sport")]


def sentences(change):
    return [each.sentence.partition(" (")[0].rstrip(".") for each in change.effects]


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        skipped = ('INSERT INTO "sqlite_sequence"', 'INSERT INTO "state"')
        return [line for line in db.iterdump() if not line.startswith(skipped)]


OPERATIONS = {
    "documents": lambda x: x.adding(upload("more.csv", range(50, 70)), upload("b.csv", [99])),
    "replacement": lambda x: x.adding(upload("wrong.csv", range(70, 75), replaces="first.csv")),
    "edit": lambda x: x.adding(upload("first.csv", [report(0, "!"), *range(1, 60)])),
    "removal": lambda x: changes.remove_source("first.csv"),
    "codebook": lambda x: changes.import_codebook(x.id, WRONG_BOOK),
    "examples": lambda x: changes.add_examples(x.id, EXAMPLES[1:], "known.csv"),
    "labels": lambda x: changes.import_labels(x.id, [{"id": "r0", "label": "art"}], force=True),
    "merge": lambda x: changes.merge_aspect(x.id, *(y.number for y in x.contents.aspects[:2])),
    "aspect": lambda x: changes.delete_aspect(x.id, x.aspect("sport").number),
    "topic": lambda x: changes.delete_topic(x.id),
}


def test_a_preview_changes_nothing_and_undo_restores_every_row(study, path):
    study.label(study.passage(0), "sport")
    study.draw(3)
    study.check(2)
    before = dump(path)
    for name, operation in OPERATIONS.items():
        assert study.workspace.preview(operation(study)).effects, name
        assert dump(path) == before, name
        study.agree(operation(study))
        assert dump(path) != before, name
        study.undo()
        assert dump(path) == before, name


def test_a_document_stays_while_any_of_its_files_does(study):
    study.label(study.passage(0), "sport")
    assert sentences(study.add("second.csv", range(80))) == [
        "Add 20 documents",
        "Keep 60 documents already in first.csv",
    ]
    assert study.agree(changes.remove_source("first.csv")).lost == 0
    assert (study.sources, len(study.contents.labels)) == ({"second.csv": 80}, 1)


def test_a_replacement_says_what_goes_and_keeps_its_labels_uncounted(study):
    study.label(study.passage(0), "sport")
    change = study.add("wrong.csv", range(70, 75), replaces="first.csv")
    assert (change.description, *sentences(change)[:2]) == (
        "Replace first.csv with wrong.csv",
        "Add 5 documents",
        "Remove 60 documents",
    )
    assert [row["document"] for row in study.results().rows if not row["counted"]] == ["r0"]
    study.add("first.csv", range(60), replaces="first.csv")
    assert (study.contents.uncounted, len(study.contents.labels)) == (set(), 1)


@pytest.mark.parametrize("name", ["first.csv", "renamed.csv"])
def test_an_edited_file_takes_the_place_of_the_first_unless_it_is_kept_apart(study, name):
    edited = [report(0, " (corrected)"), *range(1, 60)]
    change = study.add(name, edited)
    assert (change.replaces, sentences(change)[0]) == ({name: "first.csv"}, "Change 1 document")
    assert study.sources == {"first.csv": 60}
    study.undo()
    study.add(name, edited, apart=True)
    assert (list(study.sources.values()), len(study.contents.passages)) == ([60, 60], 61)


def test_a_file_of_the_same_name_is_a_source_of_its_own(study):
    study.add("first.csv", range(10, 70))
    assert study.sources == {"first.csv": 60, "first.csv (2)": 60}


def test_a_codebook_says_what_it_overwrites(study):
    assert sentences(study.agree(changes.import_codebook(study.id, WRONG_BOOK))) == [
        "Add 1 parent",
        "Add 1 aspect's parent",
        "Add 1 aspect",
        "Change 1 description",
        "Keep 1 aspect",
    ]


def test_removed_examples_take_the_aspects_that_nothing_else_uses(study):
    id = editing.create_topic(study.workspace, "other", aspects=["sport"])
    given = [*EXAMPLES, Document("Rain fell.", label="weather")]
    study.agree(changes.add_examples(id, given, "known.csv"))
    study.agree(changes.import_labels(id, [{"id": "r1", "label": "weather"}]))
    study.agree(changes.remove_examples(id, "known.csv"))
    assert list(study.workspace.contents(id).topic.aspects) == ["sport", "weather", "none of these"]


def test_what_was_agreed_to_is_refused_once_it_would_do_more(study):
    removal = changes.remove_source("first.csv")
    shown = study.workspace.preview(removal)
    study.label(study.passage(0), "sport")
    with pytest.raises(Outdated, match="changed since you were shown"):
        study.workspace.apply(removal, shown.token)


def test_undo_never_costs_a_later_label(study):
    study.add("more.csv", [70])
    study.label(study.passage(0), "sport")
    study.label(study.passage(70), "sport")
    with pytest.raises(Outdated, match="later labels"):
        study.undo()
    study.label(study.passage(70))
    study.undo()
    assert (study.sources, len(study.contents.labels)) == ({"first.csv": 60}, 1)

    study.agree(changes.delete_aspect(study.id, study.aspect("sport").number))
    study.label(study.passage(0), "money")
    with pytest.raises(Outdated, match="later labels"):
        study.undo()


def test_a_stale_form_changes_nothing(study):
    workspace, id, seen, aspect = study.workspace, study.id, study.contents, study.aspect("sport")
    study.label(study.passage(0), "sport")  # a label makes no form stale
    editing.change_topic(workspace, id, seen.revision, query="team")
    editing.change_aspect(workspace, id, aspect.number, aspect.revision, description="Games")
    with pytest.raises(Outdated, match="topic has been changed elsewhere"):
        editing.change_topic(workspace, id, seen.revision, name="old", query="")
    with pytest.raises(Outdated, match="aspect has been changed elsewhere"):
        editing.change_aspect(workspace, id, aspect.number, aspect.revision, description="Old")
    assert (study.contents.topic.query, study.aspect("sport").description) == ("team", "Games")
