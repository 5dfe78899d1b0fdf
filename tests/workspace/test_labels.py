import random

import pytest
from sklearn.metrics import cohen_kappa_score

from isthmus import Document, Error

FOUR = "Boats came. Boats left. Farms sank. Farms dried."  # sentences start at 0, 12, 24 and 36


def span(start, end, aspect):
    return {"document": "d", "start": start, "end": end, "aspect": aspect}


@pytest.fixture
def one_passage(empty):
    empty.add([Document(FOUR, id="d", lang="en")])
    empty.set_topic("t")
    return empty


def test_a_label_returns_the_one_before_so_that_it_can_be_undone(flood, labels_of):
    (hit,) = flood.search("families", lang="en")
    assert flood.label("flood", hit, "rescue") is None
    assert flood.label("flood", hit.id, "None of these") == "rescue"
    assert labels_of(flood) == {hit.text: "none of these"}
    assert flood.label("flood", hit, None) == "none of these"
    assert labels_of(flood) == {}


def test_each_topic_has_its_own_labels(labelled, labels_of):
    labelled.set_topic("boats", query="boats")
    (hit,) = labelled.search("families", lang="en")
    labelled.label("boats", hit, "use")
    assert labels_of(labelled, "boats") == {hit.text: "use"}
    assert labels_of(labelled)[hit.text] == "rescue"


@pytest.mark.parametrize("passage", ["e1", "99:0-5", "1:5-5", "1:0-9999", f"1:0-{10**30}"])
def test_a_passage_that_is_not_there_is_refused(flood, passage):
    with pytest.raises(Error, match="no passage"):
        flood.label("flood", passage, "rescue")


def test_a_label_stands_in_for_a_passage_only_if_it_covers_most_sentences(one_passage):
    one_passage.label("t", "1:0-23", "boats")
    assert [p.id for p in one_passage.passages("t")] == ["1:0-48", "1:0-23"]
    one_passage.label("t", "1:24-35", "farms")
    assert [p.id for p in one_passage.passages("t")] == ["1:0-23", "1:24-35"]


@pytest.mark.parametrize(
    ("spans", "aspect"),
    [
        ([span(0, 11, "a"), span(12, 48, "b")], "b"),
        ([span(24, 48, "a"), span(0, 23, "b")], "a"),
    ],
    ids=["majority", "a tie goes to the first aspect"],
)
def test_spans_map_onto_passages_by_their_sentences(one_passage, spans, aspect):
    one_passage.import_labels("t", spans)
    assert one_passage.compare_labels("t", [span(0, 48, aspect)]).agreed == 1


def test_kappa_is_scikit_learns(empty):
    draw = random.Random(0)
    ours = draw.choices("abc", k=30)
    theirs = [draw.choice([aspect, "a", "d"]) for aspect in ours[:25]]
    empty.add([Document(f"Text {n}.", id=n, lang="en") for n in range(30)])
    empty.set_topic("t")
    empty.import_labels("t", [{"id": n, "label": aspect} for n, aspect in enumerate(ours)])
    found = empty.compare_labels("t", [{"id": n, "label": a.upper()} for n, a in enumerate(theirs)])
    assert found.passages == 25
    assert found.kappa == pytest.approx(cohen_kappa_score(ours[:25], theirs))


def test_kappa_needs_passages_in_common_and_two_aspects(labelled):
    assert labelled.compare_labels("flood", [{"document": "e1", "aspect": "rescue"}]).kappa is None
    with pytest.raises(Error, match="No passage is labelled in both"):
        labelled.compare_labels("flood", [{"document": "e3", "aspect": "rescue"}])
