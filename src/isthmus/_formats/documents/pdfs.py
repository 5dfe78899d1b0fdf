"""The text layer of a PDF."""

import re
from collections import Counter
from contextlib import closing
from typing import Any, NamedTuple

import regex

from isthmus._core.limits import DOCUMENT_SIZE, PDF_PAGES
from isthmus._formats.documents.reading_order import check_direction, in_order
from isthmus._formats.entries import Unreadable
from isthmus._formats.isolation import isolated

# Text packs to a few characters a byte. Small files are let off, as they take only seconds.
_PER_BYTE, _FREE_CHARACTERS = 20, 1_000_000
_STAMP = 100  # characters: a scan's page may have as many, in a page number or a library's stamp
_OUTLINES = 200  # shapes on a page with no text, above which they are taken for letters
_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_WRAPPED = regex.compile(
    r"(?<=^.{19,}[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}，、])\n"
    r"(?=[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])",
    regex.MULTILINE,
)


class Pages(NamedTuple):
    """The texts of those that could be read, and how many are only pictures of text."""

    texts: list[str]
    scanned: int


def pages(data: bytes) -> Pages:
    return isolated(_pages, data, remedy="Split it up, or save it as text")


def running_text(texts: list[str]) -> str:
    """Without the heads and numbers that most pages have in their first or last line."""
    pages = [text.split("\n") for text in texts]
    ends = Counter(x for lines in pages for x in {_pattern(lines[0]), _pattern(lines[-1])})
    heads = {line for line, count in ends.items() if count > max(2, len(pages) / 2)}
    for lines in pages[1:]:
        for end in (0, -1):
            if len(lines) > 2 and _pattern(lines[end]) in heads:
                del lines[end]
    return "\n\n".join(map("\n".join, pages))


def _pattern(line: str) -> str:
    return re.sub(r"\d+", "0", line)


def unwrapped(text: str) -> str:
    """Scripts without spaces are wrapped anywhere, even inside a word. Join their long lines."""
    return _WRAPPED.sub("", text)


def _pages(data: bytes) -> Pages:
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            texts = _texts(document, max(_FREE_CHARACTERS, _PER_BYTE * len(data)))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise Unreadable("the PDF is locked. Save a copy without the password") from error
        raise Unreadable("the PDF is damaged or cut off. Copy or download it again") from error
    if not (said := list(filter(None, texts))):
        raise Unreadable(
            "the PDF has no text layer: it is scanned or blank, or its fonts do not say what "
            "their characters are. Run OCR on it first"
        )
    check_direction("\n".join(said))
    return Pages(said, texts.count(None))


def _texts(document: Any, limit: int) -> list[str | None]:
    """Each page's text. None for a page that only OCR could read."""
    if len(document) > PDF_PAGES:
        raise Unreadable(f"it is longer than the limit of {PDF_PAGES:,} pages. Split it up")
    texts: list[str | None] = []
    length, limit = 0, min(limit, DOCUMENT_SIZE)
    for number, page in enumerate(document, 1):
        with closing(page), closing(page.get_textpage()) as layer:
            length += layer.count_chars()
            # The pages so far speak for the rest, since counting them all would take a minute.
            if length > _FREE_CHARACTERS and length * len(document) > limit * number:
                raise Unreadable(
                    f"it has more than the limit of {limit:,} characters for a PDF of its size. "
                    "Split it up, or save it as text"
                )
            text = _text(layer)
            is_scan = len(text) < _STAMP and _is_picture(page, is_bare=not text)
            texts.append(None if is_scan or 2 * len(_UNMAPPED.findall(text)) > len(text) else text)
    return texts


def _text(layer: Any) -> str:
    from pypdfium2.raw import FS_RECTF, FPDFText_GetLooseCharBox, FPDFText_GetUnicode

    drawn, count = layer.get_text_range(), layer.count_chars()
    if len(drawn) != count:  # then its positions are not those of the boxes
        drawn = "".join(chr(FPDFText_GetUnicode(layer, x) % 0x110000) for x in range(count))
    found, handle = FS_RECTF(), layer.raw

    def box(index: int) -> tuple[float, float, float, float]:
        FPDFText_GetLooseCharBox(handle, index, found)
        return found.left, found.bottom, found.right, found.top

    text = in_order(drawn, box).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    # PDFium puts one of these for the hyphen and line end of a divided word.
    return re.sub("[\x02\ufffe]\n?", "", text).strip()


def _is_picture(page: Any, *, is_bare: bool) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    shapes = list(page.get_objects())
    bounds = (shape.get_bounds() for shape in shapes if shape.type == FPDF_PAGEOBJ_IMAGE)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    share = area / max(page.get_width() * page.get_height(), 1)
    return share > 0.8 or (is_bare and (share > 0.2 or len(shapes) > _OUTLINES))
