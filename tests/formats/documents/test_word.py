import zipfile

import pytest

import isthmus

from ..samples import word


def test_word_gives_the_text_as_it_shows_with_changes_accepted(save, rows):
    xml = (
        "<w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>股</w:t></w:r>"
        "<w:del><w:r><w:delText>票</w:delText></w:r></w:del><w:ins><w:r><w:t>市</w:t></w:r></w:ins>"
        "<w:hyperlink><w:r><w:br/><w:t>上涨</w:t></w:r></w:hyperlink>"
        "<w:r><w:instrText>PAGE</w:instrText><w:txbxContent><w:tbl><w:tr><w:tc>"
        "<w:p><w:r><w:t>Cell</w:t></w:r></w:p></w:tc></w:tr></w:tbl></w:txbxContent></w:r>"
    )
    assert rows(save("a.docx", word("End", xml)))[0][1] == "股市\n上涨\n\nCell\n\nEnd"


def test_a_word_file_that_expands_past_the_limit_is_refused(save, rows):
    with zipfile.ZipFile(save("a.docx", b""), "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("word/document.xml", b" " * 33_000_000)
    with pytest.raises(isthmus.Error, match="limit of 200 times"):
        rows("a.docx")


def test_a_word_file_needs_nothing_but_its_body_and_may_be_strict(save, rows):
    body = (
        '<w:document xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main"><w:p><w:r><w:t>A'
        "</w:t><w:txbxContent><w:p><w:r><w:t>Box</w:t></w:r></w:p></w:txbxContent></w:r>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>no</w:t></w:r><w:r><w:rPr><w:rPrChange><w:rPr><w:vanish/>"
        "</w:rPr></w:rPrChange></w:rPr><w:t>B</w:t></w:r></w:p></w:document>"
    )
    with zipfile.ZipFile(save("a.docx", b""), "w") as package:
        package.writestr("word/document2.xml", body)
    assert rows("a.docx")[0][1] == "AB\n\nBox"
