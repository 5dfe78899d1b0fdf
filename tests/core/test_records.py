import pytest

from isthmus import Document, Error
from isthmus._core.labels import Spellings


def test_nul_and_lone_surrogates_go_without_moving_offsets():
    assert Document("a\0b\ud800c😀").text == "a b\ufffdc😀"


def test_ids_and_labels_become_text_and_nan_becomes_none():
    document = Document("x", id=7, label=float("nan"))
    assert (document.id, document.label) == ("7", None)


def test_bytes_are_no_text():
    with pytest.raises(Error, match="must be a string"):
        Document(b"x")


def test_spellings_of_a_label_merge_with_one_warning(caplog):
    spelling = Spellings()
    merged = [spelling(label) for label in ["Sport", "sport", "sport ", "NA", " ", None]]
    spelling.warn()
    assert merged == ["Sport", "Sport", "Sport", "NA", None, None]
    assert len(caplog.records) == 1
