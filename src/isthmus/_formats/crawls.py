"""WARC and WET files: a document for each page, whose id is its URL."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from fastwarc.warc import ArchiveIterator, WarcRecordType

from isthmus._core.errors import log
from isthmus._core.limits import DOCUMENT_SIZE
from isthmus._formats.decoding import Decoding
from isthmus._formats.entries import Entry, Unparsed, Unreadable
from isthmus._formats.pages import page_row
from isthmus._formats.streams import Stream

_CONTENT = (WarcRecordType.response, WarcRecordType.resource, WarcRecordType.conversion)
_PAGES = ("text/html", "application/xhtml+xml", "")
_CUT_OFF = "the crawl is cut off or damaged here. Copy or download the file again"
_TOO_LARGE = f"it is larger than the limit of {DOCUMENT_SIZE:,} bytes"


def entries(source: Iterable[bytes], decoding: Decoding, name: str) -> Iterator[Entry]:
    others = 0
    try:
        records = ArchiveIterator(Stream(source), parse_http=False)
        for number, record in enumerate(records, 1):
            stored = _stored(record)
            if record.record_type not in _CONTENT:
                continue
            url = (record.headers.get("WARC-Target-URI") or "").strip("<>")
            place = f"record {number} ({url})"
            try:
                kind, body = _payload(record, stored)
            except Unreadable as problem:
                yield Entry(place, problem)
                continue
            if kind in (*_PAGES, "text/plain"):
                yield Entry(place, Unparsed(partial(page_row, url, decoding, kind in _PAGES), body))
            else:
                others += 1
    except OSError as error:
        raise Unreadable(_CUT_OFF) from error
    if others:
        log.info(f"Not pages, in {name}: {others:,} pictures, scripts, redirects and the like.")


def _stored(record: Any) -> bytes:
    """The record's block, or its start if it is too large. FastWARC itself ignores a cut."""
    stored = record.reader.read(DOCUMENT_SIZE + 1)
    length = len(stored) + record.consume()
    if not record.headers.get("Content-Length") or length < record.content_length:
        raise Unreadable(_CUT_OFF)
    return stored


def _payload(record: Any, stored: bytes) -> tuple[str | None, bytes]:
    """The media type and the body. A redirect or an error page has no type."""
    kind, body = record.headers.get("Content-Type"), stored
    if record.is_http:
        try:
            record.set_bytes_content(stored)
            record.parse_http(auto_decode="all", quirks_mode=True)
            if not 200 <= (record.http_headers.status_code or 0) < 300:
                return None, b""
            kind, body = record.http_content_type, record.reader.read(DOCUMENT_SIZE + 1)
        except OSError as error:
            raise Unreadable(f"its HTTP response is damaged ({error})") from error
    kind = (kind or "").partition(";")[0].strip().lower()
    if kind in (*_PAGES, "text/plain") and max(len(stored), len(body)) > DOCUMENT_SIZE:
        raise Unreadable(_TOO_LARGE)
    return kind, body
