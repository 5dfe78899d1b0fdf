import pytest

from isthmus import Classifier, Document, Error, Prediction
from isthmus._jobs.topics.suggest import suggested


def test_labels_in_one_language_sort_the_passages_of_both(labelled):
    assert {p.document: (p.aspect, p.by) for p in labelled.suggest("flood")} == {
        "e1": ("rescue", "person"),
        "e2": ("losses", "person"),
        "e3": ("rescue", "model"),
        "e4": ("losses", "model"),
        "z1": ("rescue", "model"),
        "z2": ("losses", "model"),
    }


@pytest.mark.parametrize("method", ["auto", "local-lsa"])
def test_the_classifier_that_is_passed_keeps_the_fit(labelled, method):
    classifier = Classifier(method=method)
    rest = [p for p in labelled.suggest("flood", classifier=classifier) if p.by == "model"]
    assert [p.aspect for p in rest] == [a.label for a in classifier.predict([p.text for p in rest])]
    assert (classifier.summary["examples"], classifier.summary["corrections"]) == (0, 2)


def test_none_of_these_is_learned_like_an_aspect(labelled):
    labelled.add([Document("Another football team won the cup.", id="e6")])
    labelled.set_topic("flood", query="")
    labelled.import_labels("flood", [{"document": "e5", "aspect": "none of these"}])
    assert {p.document: p.aspect for p in labelled.suggest("flood")}["e6"] == "none of these"


def test_a_passage_with_no_answer_has_a_reason(labelled):
    labelled.add([Document("12345", id="n")])
    labelled.set_topic("flood", query="")
    (passage,) = (p for p in labelled.suggest("flood") if p.document == "n")
    assert (passage.aspect, passage.by, passage.reason) == (None, None, "the text has no words")


def test_suggesting_stores_nothing(labelled, path):
    before = path.read_bytes()
    labelled.suggest("flood")
    assert path.read_bytes() == before


def test_one_aspect_is_too_few(flood):
    flood.import_labels("flood", [{"document": "e1", "aspect": "rescue"}])
    with pytest.raises(Error, match="labels for two aspects"):
        flood.suggest("flood")


def test_an_answer_that_fits_no_label_is_none_of_these():
    answer = Prediction(id="1", label=None, confidence=None, scores={"a": 1.0}, lang="en")
    assert suggested(answer) == ("none of these",)
