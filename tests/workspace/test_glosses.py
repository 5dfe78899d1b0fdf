import pytest

from isthmus._jobs.topics.glosses import Piece, annotator
from isthmus._workspace.search.retrieval import Retriever
from isthmus._workspace.store.database import Store


@pytest.fixture
def retriever(flood, path):
    return Retriever(Store(path), [], None)


def test_foreign_words_are_glossed_and_marked(retriever):
    assert annotator(retriever, "en").pieces("😀洪水，2020", "zh", {1}) == [
        Piece("😀"),
        Piece("洪水", True, "flood"),
        Piece("，2020"),
    ]
    assert annotator(retriever, "zh").pieces("Floods", "en") == [Piece("Floods", False, "洪水")]


def test_a_gloss_is_the_sense_that_the_workspace_uses(flood, retriever):
    assert annotator(retriever, "en").pieces("粉丝", "zh")[0].gloss == "fan"
    flood.add([f"They ate noodles at table {number}." for number in range(20)])
    assert annotator(retriever, "en").pieces("粉丝", "zh")[0].gloss == "noodles"


def test_the_readers_own_language_is_only_marked(retriever):
    pieces = annotator(retriever, "en").pieces("The flood rose.", "en", {4})
    assert pieces == [Piece("The "), Piece("flood", True), Piece(" rose.")]
