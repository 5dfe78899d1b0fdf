"""Files that are one document each, unless they are exports of many articles."""

from collections.abc import Iterable, Iterator
from functools import partial

from isthmus._core.limits import CONTAINER_SIZE, DOCUMENT_SIZE, WHOLE_SIZE
from isthmus._formats.decoding import Decoding
from isthmus._formats.documents import articles, rtf
from isthmus._formats.entries import Entry, Row, Unparsed
from isthmus._formats.pages import extraction
from isthmus._formats.streams import whole


def entries(kind: str, source: Iterable[bytes], decoding: Decoding, name: str) -> Iterator[Entry]:
    """What is surely one document is left unparsed, for a worker process."""
    found: list[articles.Article] = []
    content: Row | Unparsed
    match kind:
        case "html":
            data = whole(source, DOCUMENT_SIZE)
            if articles.may_be_export(data):
                found = articles.from_html(extraction.markup(data, decoding))
            content = Unparsed(partial(extraction.page_row, {"id": name}, decoding, None), data)
        case "mhtml":
            from isthmus._formats.documents.mail import saved_page

            html = saved_page(decoding, whole(source, CONTAINER_SIZE))
            if articles.may_be_export(html.encode()):
                found = articles.from_html(html)
            content = {"id": name, "text": extraction.page_text(html)}
        case "eml":
            from isthmus._formats.documents.mail import message_row

            content = message_row(name, decoding, whole(source, CONTAINER_SIZE))
        case "document":
            content = {"id": name, "text": decoding.text(whole(source, DOCUMENT_SIZE))}
        case "subtitles":
            from isthmus._formats.documents import subtitles

            said = subtitles.text(decoding.text(whole(source, DOCUMENT_SIZE)))
            content = {"id": name, "text": said}
        case "pdf":
            from isthmus._formats.documents import pdfs

            text = pdfs.text(whole(source, WHOLE_SIZE), name)
            found, content = articles.from_text(text), {"id": name, "text": text}
            for row in (content, *found):  # only now, since an export is read by its lines
                if isinstance(row, dict):
                    row["text"] = pdfs.unwrapped(row["text"])
        case _:
            text = _text(kind, source, decoding)
            found, content = articles.from_text(text), {"id": name, "text": text}
    return numbered(found) if found else iter([Entry("", content)])


def numbered(found: Iterable[articles.Article]) -> Iterator[Entry]:
    return (Entry(f"article {number}", article) for number, article in enumerate(found, 1))


def _text(kind: str, source: Iterable[bytes], decoding: Decoding) -> str:
    if kind == "docx":
        from isthmus._formats.documents import word

        return word.text(whole(source, WHOLE_SIZE))
    if kind == "rtf":
        return rtf.text(whole(source, CONTAINER_SIZE))
    return decoding.text(whole(source, DOCUMENT_SIZE))
