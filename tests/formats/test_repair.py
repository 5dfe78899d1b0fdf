import pytest

from isthmus._formats.repair import cell_text


@pytest.mark.parametrize("encoding", ["latin-1", "mac-roman"])
@pytest.mark.parametrize("text", ["央行降息", "It’s a café", "خفض البنك"])
def test_utf8_that_was_read_as_another_encoding_is_repaired(text, encoding):
    assert cell_text(text.encode().decode(encoding)) == text


@pytest.mark.parametrize(
    "cell",
    [
        "<U+80A1><U+5E02><U+0001F600>",
        "<U+80A1><U+5E02><U+D83D><U+DE00>",
        "<e8><82><a1><e5><b8><82><f0><9f><98><80>",
        r"\u80a1\u5e02\ud83d\ude00",
        r"\xe8\x82\xa1\xe5\xb8\x82\xf0\x9f\x98\x80",
    ],
)
def test_what_r_and_python_escape_is_decoded(cell):
    assert cell_text(cell) == "股市😀"


@pytest.mark.parametrize(
    "text", ["“ＧＤＰ”　５％", "ÇÃO não", "Ọ̀rọ̀ àti", r"C:\users\u1234", "a <ab> b"]
)
def test_clean_text_stays_as_it_is(text):
    assert cell_text(text) == text


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('wxid_a1:\n<msg><emoji md5="abc" /></msg>', ""),
        ('<sysmsg type="revokemsg"><revokemsg>recalled</revokemsg></sysmsg>', ""),
        (
            '<?xml version="1.0"?><msg><appmsg><title><![CDATA[央行降息]]></title></appmsg></msg>',
            "央行降息",
        ),
    ],
)
def test_wechats_xml_gives_only_what_was_said(cell, text):
    assert cell_text(cell) == text
