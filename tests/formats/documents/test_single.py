import random

import pytest

import isthmus

from ..samples import NEWS, SCAN, mail, mhtml, pdf, rtf, shown, word

SAMPLES = {
    "pdf": pdf(shown(NEWS)),
    "docx": word(NEWS),
    "rtf": rtf(NEWS),
    "mhtml": mhtml(f"<meta charset=gb2312><p>{NEWS}"),
    "eml": mail(NEWS),
}


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_file_is_one_document_by_its_suffix_its_content_or_its_named_format(save, rows, kind):
    text = f"今日新闻\n\n{NEWS}" if kind == "eml" else NEWS
    for name, format in ((f"a.{kind.upper()}", None), ("a", None), ("a.csv", kind)):
        assert rows(save(name, SAMPLES[kind]), format=format) == [(name, text, None)]


@pytest.mark.parametrize("kind", SAMPLES)
def test_a_damaged_file_is_read_or_named_and_never_crashes(save, kind):
    dice = random.Random(0)
    for _ in range(60):
        data = bytearray(SAMPLES[kind])
        start = dice.randrange(len(data))
        data[start : start + dice.choice([1, 9, len(data)])] = dice.randbytes(dice.randrange(4))
        one, other = isthmus.read(save(f"a.{kind}", bytes(data)), save("b.html", "whole"))
        assert other.text == "whole"
        assert one.problem is None or one.problem.startswith(f"a.{kind}: ")


LOCK = b"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O(%s)/U(%s)>>" % (b"o" * 32, b"u" * 32)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", pdf(SCAN), "scanned"),
        ("a.pdf", pdf(SCAN + shown("Scanned with an app")), "scanned"),
        ("a.pdf", pdf(shown(NEWS), trailer=LOCK), "locked"),
        ("a.docx", b"\xd0\xcf\x11\xe0", "locked"),
        ("a.rtf", SAMPLES["rtf"][:-9], "cut off"),
        ("a.mhtml", SAMPLES["mhtml"][:200], "cut off"),
        ("a.mhtml", SAMPLES["eml"], "no web page"),
        ("a.pdf", b"", "empty"),
        ("a.eml", b"Just a note", "no mail headers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_with_no_text_to_give_says_why(save, rows, name, data, cause):
    with pytest.raises(isthmus.Error, match=f"{name}: .*{cause}"):
        rows(save(name, data))


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.rtf", rb"{\rtf1" + b"{" * 1_600_000),
        ("a.eml", b"Content-Type: multipart/mixed; boundary=B\n" + b"\n--B\n" * 20_000),
        ("a.mhtml", mhtml("<p>" * 3_000_001)),
    ],
    ids=["rtf", "eml", "mhtml"],
)
def test_a_file_of_nothing_but_markup_is_refused(save, rows, name, data):
    with pytest.raises(isthmus.Error, match="limit of 3,000,000 pieces"):
        rows(save(name, data))
