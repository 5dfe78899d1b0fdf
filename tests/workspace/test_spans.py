import pytest

from isthmus import Document, Error

GOOD = {"document": "e2", "aspect": "losses"}


@pytest.mark.parametrize(
    "row",
    [
        {"document": "e1", "start": 0, "end": 12, "aspect": "rescue"},
        {" Document ": "e1", "Start": "0", "End": 12.0, "Aspect": "rescue ", "by": ""},
        {"passage": "1:0-12", "document": "1E+01", "text": "Rescue teams", "aspect": "rescue"},
        {"id": "e1", "text": "Rescue teams", "label": "rescue", "start": float("nan")},
        {"document": "e1", "start": 0, "end": 12, "text": "'Rescue\r\nte", "aspect": "rescue"},
    ],
)
def test_a_span_is_given_by_offsets_or_by_its_text(flood, labels_of, row):
    assert flood.import_labels("flood", [row]) == 1
    assert labels_of(flood) == {"Rescue teams": "rescue"}


def test_a_row_with_no_id_labels_the_document_that_has_its_text(flood, labels_of):
    flood.import_labels("flood", [{"text": "The football team won the cup.", "label": "sport"}])
    assert labels_of(flood) == {"The football team won the cup.": "sport"}


def test_a_suggestion_is_never_imported_as_a_label(flood, caplog):
    rows = [GOOD, {"document": "e1", "aspect": "rescue", "by": "model"}, {"document": "e3"}]
    assert flood.import_labels("flood", rows) == 1
    assert "Passed over 1 suggestion" in caplog.text


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"aspect": "a"}, "names no document"),
        ({"document": "e9", "aspect": "a"}, "no document 'e9'"),
        ({"document": "e1", "start": 0, "aspect": "a"}, "'end' is not a whole number"),
        ({"document": "e1", "start": 0, "end": 999, "aspect": "a"}, "not at those offsets"),
        ({"document": "e1", "start": 7, "end": 12, "text": "boats", "aspect": "a"}, "not at"),
        ({"document": "e1", "text": "helicopters", "aspect": "a"}, "does not hold that text"),
        ({"document": "e2", "aspect": "a"}, "an earlier row gives the same text another aspect"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_stored(flood, labels_of, row, cause):
    with pytest.raises(Error, match=f"row 2.*{cause}"):
        flood.import_labels("flood", [GOOD, row])
    assert labels_of(flood) == {}


def test_documents_with_one_id_are_told_apart_by_source_or_text(flood, labels_of):
    flood.add([Document("Another flood.", id="e2")], source="more")
    with pytest.raises(Error, match="2 documents have the id 'e2'"):
        flood.import_labels("flood", [GOOD])
    flood.import_labels("flood", [GOOD | {"source": "more"}, GOOD | {"text": "farms"}])
    assert labels_of(flood) == {"Another flood.": "losses", "farms": "losses"}


def test_a_misspelt_aspect_makes_no_new_one(labelled):
    with pytest.raises(Error, match="nearest is 'rescue'"):
        labelled.import_labels("flood", [{"document": "e3", "aspect": "resque"}])
