import pytest

from isthmus import Document, Error, Prediction
from isthmus._formats import Tally, answer_row


def answer(label, reason=None):
    return Prediction(id="7", label=label, confidence=None, scores={}, lang="en", reason=reason)


def test_the_summary_counts_every_row_and_says_where(caplog):
    caplog.set_level("INFO")
    tally, later = Tally(), Tally()
    tally.add(Document("a", id="1"), answer("sport"))
    tally.add(Document("", id="2"), answer(None, "the text is empty"))
    later.add(Document("", id="3"), answer(None, "the text is empty"))
    later.add(Document("", problem="a.csv, line 9: broken."), answer(None))
    tally.merge(later)
    tally.report()
    assert caplog.messages == [
        "Read 3 documents, 1 labelled, 2 unanswered, 1 unreadable.",
        "  2 unanswered (2, 3): the text is empty",
        "  Unreadable: a.csv, line 9: broken.",
    ]


def test_what_was_read_only_in_part_is_counted(caplog):
    caplog.set_level("INFO")
    tally, later = Tally(), Tally()
    tally.add(Document("a", fields={"scanned_pages": 2}), answer("sport"))
    later.add(Document("a" * 200_001, fields={"scanned_pages": 1}), answer("sport"))
    later.add(Document("a" * 200_000), answer("sport"))
    tally.merge(Tally.from_state(later.state()))
    tally.report()
    assert "3 scanned pages of 2 PDFs" in caplog.text
    assert "past 200,000 characters of 1 document." in caplog.text


def test_input_with_nothing_readable_is_refused():
    tally = Tally()
    assert list(tally.readable([Document("", problem="a.pdf: no.")])) == []
    with pytest.raises(Error, match=r"Nothing could be read\. a\.pdf"):
        tally.check()


def test_kept_columns_come_first_and_never_pass_for_the_answer():
    fields = {"ID": 7, "Label": "old", "reason": "mine", "input_reason": "also", "text": "x"}
    row = answer_row(Document("x", id="7", fields=fields), answer("new"), keep_columns=True)
    assert list(row.items())[:6] == [
        ("id", "7"),
        ("input_Label", "old"),
        ("input_input_reason", "mine"),
        ("input_reason", "also"),
        ("text", "x"),
        ("label", "new"),
    ]
