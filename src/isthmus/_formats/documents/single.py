"""Files that are one document each, unless they are exports of many articles."""

from collections.abc import Iterable, Iterator
from functools import partial

from isthmus._core.errors import log
from isthmus._core.limits import CONTAINER_SIZE, DOCUMENT_SIZE, WHOLE_SIZE
from isthmus._formats.decoding import Decoding
from isthmus._formats.entries import SCANNED_PAGES, Entry, Row, Unparsed
from isthmus._formats.news import exports, nexis
from isthmus._formats.news.articles import Article
from isthmus._formats.pages import extraction
from isthmus._formats.streams import whole


def entries(kind: str, source: Iterable[bytes], decoding: Decoding, name: str) -> Iterator[Entry]:
    """What is surely one document is left unparsed, for a worker process."""
    found: list[Article] = []
    content: Row | Unparsed
    match kind:
        case "html":
            data = whole(source, DOCUMENT_SIZE)
            if exports.may_be_export(data):
                found = exports.from_html(extraction.markup(data, decoding))
            content = Unparsed(partial(extraction.page_row, {"id": name}, decoding, None), data)
        case "mhtml":
            from isthmus._formats.documents.mail import saved_page

            html = saved_page(decoding, whole(source, CONTAINER_SIZE))
            if exports.may_be_export(html.encode()):
                found = exports.from_html(html)
            content = {"id": name, "text": extraction.page_text(html)}
        case "eml":
            from isthmus._formats.documents.mail import message_row

            content = message_row(name, decoding, whole(source, CONTAINER_SIZE))
        case "pdf":
            found, content = _pdf(whole(source, WHOLE_SIZE), name)
        case _:
            text = _text(kind, source, decoding)
            found = [] if kind == "document" else exports.from_text(text)
            content = {"id": name, "text": text}
    if not found and isinstance(content, dict) and nexis.is_list(name, content["text"]):
        log.info(f"{name} only lists the articles of an export, and is passed over.")
        return iter(())
    return exports.numbered(found) if found else iter([Entry("", content)])


def _pdf(data: bytes, name: str) -> tuple[list[Article], Row]:
    from isthmus._formats.documents import pdfs

    texts, scanned = pdfs.pages(data)
    found = exports.from_text("\n\n".join(texts))
    content: Row = {"id": name, "text": pdfs.running_text(texts)}
    rows = [row for row in found if isinstance(row, dict)] or [content]
    for row in rows:  # only now, since an export is read by its lines
        row["text"] = pdfs.unwrapped(row["text"])
    if scanned:
        rows[0][SCANNED_PAGES] = scanned
    return found, content


def _text(kind: str, source: Iterable[bytes], decoding: Decoding) -> str:
    if kind == "docx":
        from isthmus._formats.documents import word

        return word.text(whole(source, WHOLE_SIZE))
    if kind == "rtf":
        from isthmus._formats.documents import rtf

        return rtf.text(whole(source, CONTAINER_SIZE), decoding)
    text = decoding.text(whole(source, DOCUMENT_SIZE))
    if kind == "subtitles":
        from isthmus._formats.documents import subtitles

        return subtitles.text(text)
    return text
