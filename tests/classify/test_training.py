import pytest

from isthmus import Document, Error
from isthmus._classify import training as module
from isthmus._classify.choices import Settings
from isthmus._classify.methods import TABLE
from isthmus._core.codebook import Code, Codebook
from isthmus._formats.labels.reading import read_labels

TAGS = Settings(multi_label=True)


def gather(settings, examples=(), target=(), *, codebook=None, corrections=()):
    labels = [*read_labels(examples, noun="example"), *read_labels(corrections, of_target=True)]
    return module.gather(settings, labels, target, codebook)


def example(text, label=None, **more):
    return Document(text, label=label, lang="en", **more)


def book(*rows):
    return Codebook.of(Code(f"row {n}", *row) for n, row in enumerate(rows, 1))


def labels_by_text(documents):
    return {document.text: document.labels for document in documents}


def test_a_label_takes_its_commonest_spelling(caplog):
    typed = ["SPORT", "sport", "sport\u200b", "sport", "1", "1.0", "1.10", "1.1", "\u200b"]
    training = gather(Settings(), [example(f"text {n}", x) for n, x in enumerate(typed)])
    assert training.counts == {"1": 2, "1.1": 1, "1.10": 1, "sport": 4}
    assert {document.label for document in training.labelled} == set(training.labels)
    assert (training.without_label, len(caplog.records)) == (1, 1)


def test_stray_punctuation_and_a_spreadsheets_error_make_no_class():
    typed = ["sport", "sport,", "sport！", '"sport"', "#N/A", "C++", "C"]
    training = gather(Settings(), [example(f"text {n}", x) for n, x in enumerate(typed)])
    assert training.counts == {"C": 1, "C++": 1, "sport": 4}


def test_a_code_that_lost_its_zeros_in_a_spreadsheet_is_still_known():
    corrections = [example("a", "0"), example("b", "7"), example("c", "70")]
    codes = book(("000",), ("007",), ("070",))
    training = gather(Settings(), codebook=codes, corrections=corrections)
    assert labels_by_text(training.corrections) == {"a": ("000",), "b": ("007",), "c": ("070",)}


def test_a_row_for_each_tag_gives_a_text_all_of_them():
    training = gather(TAGS, [example("both", "a"), example("both", "b"), example("one", "b")])
    assert {(x.text, x.labels) for x in training.labelled} == {
        ("both", ("a", "b")),
        ("one", ("b",)),
    }


def test_class_counts_are_pooled_under_that_spelling_with_the_corrections():
    examples = [example("a", "SPORT"), example("b", "sport"), example("c", "sport")]
    corrections = [example("d", "Money"), example("e", "none of these")]
    training = gather(Settings("nb"), [*examples, example("f", "money")], corrections=corrections)
    pooled = training.pooled["en"]
    assert dict(zip(pooled.labels, pooled.sizes, strict=True)) == {"sport": 3, "money": 2}


def test_texts_with_two_labels_are_named(caplog):
    rows = [("won", "a"), ("lost", "a"), ("won ", "b"), ("lost", "b"), ("drew", "a"), ("drew", "A")]
    gather(Settings(), [example(*row) for row in rows])
    assert "2 texts have two labels" in caplog.text
    assert "example 1 (a) and example 3 (b)" in caplog.text


def test_the_sample_is_the_same_in_any_order_and_repeats_cannot_fill_it(monkeypatch, caplog):
    caplog.set_level("INFO")
    monkeypatch.setitem(TABLE, "auto", TABLE["auto"]._replace(target=50, per_label=8, examples=12))
    target = [example(f"text {n}", "gold") for n in range(300)] + [example("again")] * 3_000
    examples = [example(f"example {n}", "ab"[n % 2]) for n in range(40)]
    one, other = (gather(Settings(), examples[::step], target[::step]) for step in (1, -1))
    assert (one.labelled, one.unlabelled) == (other.labelled, other.unlabelled)
    assert (len(one.labelled), one.counts, one.is_sample) == (12, {"a": 20, "b": 20}, True)
    assert len({document.text for document in one.unlabelled}) == 50
    assert {document.label for document in one.unlabelled} == {None}
    assert "a sample of 50 documents" in caplog.text


@pytest.mark.parametrize(
    ("settings", "given"),
    [
        (TAGS, [{"label": "b; a"}, {"label": "A"}, {"label": "None of these"}]),
        (TAGS, [{"label": "a；b;"}, {"label": "a"}, {"labels": ()}]),
        (Settings(), [{"labels": ("b", "a")}, {"labels": ("a",)}, {"labels": ()}]),
    ],
)
def test_tags_come_as_cells_or_as_lists(settings, given):
    rows = [example(text, **each) for text, each in zip(("x", "y", "z"), given, strict=True)]
    for training in (gather(settings, rows), gather(settings, [rows[0], *rows[:0:-1]])):
        assert (training.kind, training.examples) == ("tags", 3)
        assert labels_by_text(training.labelled) == {"x": ("a", "b"), "y": ("a",), "z": ()}


def test_beside_lists_a_row_without_one_is_unlabelled():
    training = gather(
        Settings(), [example("z", labels=()), example("y"), example("x", labels=("a", "b"))]
    )
    assert labels_by_text(training.labelled) == {"x": ("a", "b"), "z": ()}
    assert labels_by_text(training.unlabelled) == {"y": None}


def test_a_sample_of_tags_keeps_a_rare_one(monkeypatch):
    monkeypatch.setitem(TABLE, "auto", TABLE["auto"]._replace(examples=10))
    rows = [example(f"text {n}", "common") for n in range(500)] + [example("odd", "rare")]
    kept = labels_by_text(gather(TAGS, rows).labelled)
    assert (kept["odd"], len(kept) <= 31) == (("rare",), True)


def test_among_tags_an_empty_cell_is_unlabelled():
    training = gather(TAGS, [example("x", "a#b"), example("y", "C#"), example("z")])
    assert labels_by_text(training.labelled) == {"x": ("a", "b"), "y": ("C#",)}
    assert (training.without_label, training.unlabelled) == (1, [example("z")])


@pytest.mark.parametrize(
    ("settings", "cells"),
    [(Settings(), ["a; b", "a"]), (Settings(), ["a#b", "b#a"]), (TAGS, ["a, b", "a", "b"])],
)
def test_several_tags_never_become_one_label(settings, cells):
    with pytest.raises(Error, match="is made of others"):
        gather(settings, [example(cell, cell) for cell in cells])


def test_only_a_persons_open_labels_teach():
    rows = [example("x", "a"), example("y", "b"), example("z", "c", fields={"blind": True})]
    given = [example(by, "a", by=by) for by in ("person", "teacher", "model")]
    given.append(example("hidden", "a", fields={"Blind": "yes"}))
    training = gather(Settings(), rows, given, corrections=given)
    assert training.counts == {"a": 1, "b": 1}
    assert [x.text for x in training.corrections] == ["person"]
    assert [(x.item.text, x.value) for x in training.taught] == [("teacher", ("a",))]
    assert {x.text for x in training.unlabelled} == {"teacher", "model", "hidden"}


def test_a_heading_is_an_answer_only_if_it_has_examples():
    codebook = book(("Life",), ("Health", "", "life"), ("Cars", "", "Economy"), ("Art", "", "Art"))
    assert gather(Settings(), codebook=codebook).labels == ["Art", "Cars", "Health"]
    training = gather(Settings(), [example("x", "LIFE")], codebook=codebook)
    assert training.counts == {"Art": 0, "Cars": 0, "Health": 0, "Life": 1}
    assert training.codebook.parents == {"Health": "Life", "Cars": "Economy"}


def test_corrections_leave_the_target_and_may_say_that_nothing_fits():
    typed = {"p": "A.", "q": "b", "r": "none of these", "s": "NA", "t": "Cannot tell"}
    examples, target = [example("x", "a"), example("y", "b")], map(example, typed)
    corrections = [example(*row) for row in typed.items()]
    training = gather(Settings(), examples, target, corrections=corrections)
    assert labels_by_text(training.corrections) == {"p": ("a",), "q": ("b",), "r": ()}
    assert {x.text for x in training.unlabelled} == {"s", "t"}


@pytest.mark.parametrize("labels", [["sport", "money"], ["sport"]])
def test_a_misspelt_correction_is_refused_with_the_nearest_label(labels):
    with pytest.raises(Error, match="no label 'sprot'; the nearest is 'sport'"):
        gather(Settings(), map(example, labels, labels), corrections=[example("p", "sprot")])


def test_to_one_label_a_correction_with_another_is_a_document_that_does_not_fit():
    training = gather(Settings(), [example("x", "a")], corrections=[example("p", "other")])
    assert (training.kind, labels_by_text(training.corrections)) == ("one", {"p": ()})
    assert list(training.task.corrected.values()) == [["other"]]


@pytest.mark.parametrize(
    ("method", "labels", "codebook", "message"),
    [
        ("auto", ["a", "c"], book(("a",), ("b",)), "example 2: there is no label 'c'"),
        ("ib", ["a"], book(("a",), ("b",)), "ib cannot learn from a codebook.*'b'"),
        ("svm", ["a", "a"], None, "svm cannot learn from one label"),
        ("nb", [("a", "b")], None, "nb gives each document one label"),
        ("auto", [None], None, "No document has both"),
    ],
)
def test_what_cannot_be_learned_is_named(method, labels, codebook, message):
    rows = [example("x", labels=y) if isinstance(y, tuple) else example("x", y) for y in labels]
    with pytest.raises(Error, match=message):
        gather(Settings(method), rows, codebook=codebook)
