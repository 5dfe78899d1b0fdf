import pytest

from isthmus import Document, Error


def test_nul_and_lone_surrogates_go_without_moving_offsets():
    assert Document("a\0b\ud800c😀").text == "a b\ufffdc😀"


def test_ids_and_labels_become_text_and_nan_becomes_none():
    document = Document("x", id=7, label=float("nan"))
    assert (document.id, document.label) == ("7", None)


def test_bytes_are_no_text():
    with pytest.raises(Error, match="must be a string"):
        Document(b"x")
