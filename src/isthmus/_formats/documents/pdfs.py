"""The text layer of a PDF."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing

import pypdfium2
import regex

from isthmus._core.errors import log
from isthmus._core.limits import DOCUMENT_SIZE, PDF_PAGES
from isthmus._formats.entries import Unreadable

_PDFIUM = threading.Lock()  # the library may not be entered by two threads at once
_LOCKED = (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
_STAMP = 100  # characters: a scan's page may have as many, in a page number or a library's stamp
_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_WRAPPED = regex.compile(
    r"(?<=^.{19,}[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}，、])\n"
    r"(?=[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}])",
    regex.MULTILINE,
)


def text(data: bytes, name: str) -> str:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            pages = list(_pages(document))
    except pypdfium2.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise Unreadable("the PDF is locked. Save a copy without the password") from error
        raise Unreadable("the PDF is damaged or cut off. Copy or download it again") from error
    scans = sum(is_scan for _, is_scan in pages)
    said = "\n\n".join(words for words, is_scan in pages if words and not is_scan)
    if not said:
        raise Unreadable("the PDF has no text layer: it is scanned, or blank. Run OCR on it first")
    if 2 * len(_UNMAPPED.findall(said)) > len(said):
        raise Unreadable("the PDF's fonts do not say what their characters are. Run OCR on it")
    if 2 * scans >= len(pages):
        log.warning(f"{name}: {scans} of {len(pages)} pages are scanned, and were not read.")
    return said


def unwrapped(text: str) -> str:
    """Scripts without spaces are wrapped anywhere, even inside a word. Join their long lines."""
    return _WRAPPED.sub("", text)


def _pages(document: pypdfium2.PdfDocument) -> Iterator[tuple[str, bool]]:
    """Each page's text, and whether the page is a scan."""
    if len(document) > PDF_PAGES:
        raise Unreadable(f"it is longer than the limit of {PDF_PAGES:,} pages. Split it up")
    length = 0
    for page in document:
        with closing(page), closing(page.get_textpage()) as layer:
            # PDFium puts U+FFFE for the hyphen and line end of a divided word.
            words = layer.get_text_range().replace("\ufffe", "").replace("\r\n", "\n").strip()
            yield words, len(words) < _STAMP and _is_picture(page)
        if (length := length + len(words)) > DOCUMENT_SIZE:
            raise Unreadable(f"it is longer than the limit of {DOCUMENT_SIZE:,} characters")


def _is_picture(page: pypdfium2.PdfPage) -> bool:
    pictures = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    bounds = (picture.get_bounds() for picture in pictures)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return area > 0.8 * page.get_width() * page.get_height()
