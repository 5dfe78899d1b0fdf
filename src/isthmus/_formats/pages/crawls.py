"""WARC and WET files: a document for each page, whose id is its URL."""

import io
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from fastwarc.stream_io import BrotliReader, ZstdReader
from fastwarc.warc import ArchiveIterator, WarcRecordType

from isthmus._core.errors import log
from isthmus._core.limits import DOCUMENT_SIZE
from isthmus._formats.decoding import Decoding
from isthmus._formats.entries import Entry, Row, Unparsed, Unreadable
from isthmus._formats.files import is_code
from isthmus._formats.pages.extraction import page_row
from isthmus._formats.streams import Stream

_CONTENT = (WarcRecordType.response, WarcRecordType.resource, WarcRecordType.conversion)
_PARSED_AS_HTML = ("text/html", "application/xhtml+xml", "")
_CRAWLERS_OWN = re.compile(r"(metadata|urn|dns):|\w+://[^/]*/robots\.txt$")
_CHARSET = re.compile(r"""charset=["']?([^\s;"']+)""")
_CHUNK = re.compile(rb"(?:\r?\n)?([0-9a-fA-F]{1,8})[ \t]*(?:;[^\n]*)?\r?\n")
_CUT_OFF = "the crawl is cut off or damaged here. Copy or download the file again"


def entries(source: Iterable[bytes], decoding: Decoding, name: str) -> Iterator[Entry]:
    passed: Counter[str] = Counter()
    try:
        records = ArchiveIterator(Stream(source), parse_http=False)
        for number, record in enumerate(records, 1):
            stored = _stored(record)
            url = (record.headers.get("WARC-Target-URI") or "").strip("<>")
            if record.record_type == WarcRecordType.revisit:
                passed["revisit records, which hold no text"] += 1
            elif record.record_type not in _CONTENT:
                continue
            elif _CRAWLERS_OWN.match(url):
                passed["crawler's logs and robots.txt files"] += 1
            elif content := _content(record, stored, url, decoding):
                yield Entry(f"record {number} ({url})", content)
            else:
                passed["pictures, scripts, redirects and the like"] += 1
    except OSError as error:
        raise Unreadable(_CUT_OFF) from error
    if passed:
        counts = "; ".join(f"{count:,} {kind}" for kind, count in passed.items())
        log.info(f"Not pages, in {name}: {counts}.")


def _stored(record: Any) -> bytes:
    """The record's block, or its start if it is too large. FastWARC itself ignores a cut."""
    stored = record.reader.read(min(record.content_length, DOCUMENT_SIZE + 1))
    length = len(stored) + record.consume()
    if not record.headers.get("Content-Length") or length < record.content_length:
        raise Unreadable(_CUT_OFF)
    return stored


def _content(
    record: Any, stored: bytes, url: str, decoding: Decoding
) -> Unparsed | Unreadable | None:
    """None for what is no page: a picture, a script, a redirect or an error page."""
    headers, body = record.headers, stored
    try:
        if record.is_http:
            record.set_bytes_content(stored)
            record.parse_http(auto_decode="none", quirks_mode=True)
            headers = record.http_headers
            if not 200 <= (headers.status_code or 0) < 300:
                return None
        kind, _, parameters = (headers.get("Content-Type") or "").lower().partition(";")
        is_html = kind.strip() in _PARSED_AS_HTML
        if not (is_html or kind.strip() == "text/plain"):
            return None
        if "html" not in kind and record.is_http and is_code(url.split("/", 3)[-1]):
            return None
        if record.is_http:
            body = _as_sent(record.reader.read(), headers)
    except (OSError, zlib.error) as error:
        return Unreadable(f"its HTTP response is damaged ({error})")
    if max(len(stored), len(body)) > DOCUMENT_SIZE:
        return Unreadable(f"it is larger than the limit of {DOCUMENT_SIZE:,} bytes")
    fields = {"id": url, "date": record.headers.get("WARC-Date")}
    charset = found[1] if (found := _CHARSET.search(parameters)) else None
    return Unparsed(partial(page_row if is_html else _text_row, fields, decoding, charset), body)


def _text_row(fields: Row, decoding: Decoding, charset: str | None, data: bytes) -> Row:
    return fields | {"text": decoding.text(data, charset or "utf-8")}


def _as_sent(body: bytes, headers: Any) -> bytes:
    """Many crawlers unpack a body and keep the headers, and most cut long ones short.

    FastWARC's own decoding takes both for damage. Here, a coding that the bytes do not show is
    passed over, and a body that was cut gives what it has.
    """
    named = f"{headers.get('Content-Encoding') or ''},{headers.get('Transfer-Encoding') or ''}"
    for coding in reversed(re.findall(r"\w+", named.lower())):
        if coding == "chunked":
            body = _unchunked(body)
        elif coding == "gzip" and body.startswith(b"\x1f\x8b"):
            body = zlib.decompressobj(31).decompress(body, DOCUMENT_SIZE + 1)
        elif coding == "deflate":
            with suppress(zlib.error):
                has_header = body[:1] != b"" and body[0] % 16 == 8
                inflater = zlib.decompressobj(15 if has_header else -15)
                body = inflater.decompress(body, DOCUMENT_SIZE + 1) or body
        elif reader := {"br": BrotliReader, "zstd": ZstdReader}.get(coding):
            with suppress(OSError):
                body = reader(io.BytesIO(body)).read(DOCUMENT_SIZE + 1) or body
    return body


def _unchunked(body: bytes) -> bytes:
    joined, position = bytearray(), 0
    while (chunk := _CHUNK.match(body, position)) and (size := int(chunk[1], 16)):
        position = chunk.end() + size
        joined += body[chunk.end() : position]
    return bytes(joined) if position or chunk else body
