"""Which format a file is in, and so which reader gets it."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from isthmus._core.limits import DOCUMENT_SIZE, WHOLE_SIZE
from isthmus._formats import delimited, json_rows, parquet, streams
from isthmus._formats.columns import Columns
from isthmus._formats.decoding import Decoding
from isthmus._formats.entries import Entry, Unparsed, Unreadable, peek
from isthmus._formats.files import File
from isthmus._formats.pages import page_row

FORMATS = ("csv", "tsv", "jsonl", "json", "xlsx", "parquet", "html", "warc", "lines", "document")

_SUFFIXES = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), "csv"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson", ".jl"), "json"),
    **dict.fromkeys((".html", ".htm", ".xhtml", ".shtml"), "html"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".ods"), "xlsx"),
    **dict.fromkeys((".warc", ".wet"), "warc"),
    ".parquet": "parquet",
}
_SIGNATURES = {
    b"PK\x03\x04": "xlsx",
    b"\xd0\xcf\x11\xe0": "xlsx",
    b"PAR1\x15": "parquet",
    b"WARC/1.": "warc",
    b"WARC/0.": "warc",
}
_LATER = (".pdf", ".doc", ".docx", ".odt", ".rtf")
_PACKED = (b"\xfd7zXZ", b"BZh91AY", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a")
_HTML = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body|\?xml|!--)", re.IGNORECASE)
_JSON = re.compile(rb'[\x80-\xff]{0,3}(\s*(\[\s*)?\{\s*"|\s*\[\s*")')  # after any BOM


def open_entries(
    file: File, format: str | None, columns: Columns, decoding: Decoding
) -> tuple[bool, Iterator[Entry]]:
    """Whether the file's columns are the user's own, and its records."""
    source = streams.blocks(file)
    first = next(source, b"")
    source = chain([first], source)
    if format and columns.optional and file.suffix in _SUFFIXES:
        format = None
    match format or _recognised(file, first):
        case "xlsx":
            from isthmus._formats import workbooks

            return True, workbooks.entries(streams.whole(source, WHOLE_SIZE), columns, file.name)
        case "parquet" if Path(file.path).is_file() and not file.name.lower().endswith(".gz"):
            return True, parquet.entries(file.path)
        case "parquet":
            return True, parquet.entries(io.BytesIO(streams.whole(source, WHOLE_SIZE)))
        case "warc":
            from isthmus._formats import crawls

            return False, crawls.entries(source, decoding, file.name)
        case "html" | "document" as kind:
            parse = partial(page_row, file.name, decoding, kind == "html")
            return False, iter([Entry("", Unparsed(parse, streams.whole(source, DOCUMENT_SIZE)))])
        case kind:
            if kind in ("json", "jsonl"):
                decoding = replace(decoding, is_json=True)
            return _text_entries(streams.decoded(source, decoding, file.name), kind, columns)


def is_one_document(file: File) -> bool:
    """Going by its name alone."""
    return _SUFFIXES.get(file.suffix, "html" if file.in_folder else None) == "html"


def _recognised(file: File, first: bytes) -> str | None:
    """What a file starts with is surer than its name."""
    if file.suffix in _LATER or first.startswith((b"%PDF-", b"{\\rtf")):
        raise Unreadable("PDF and Word files are not read yet. Save it as text or HTML")
    if first.startswith(_PACKED) or first[257:263] in (b"ustar\0", b"ustar "):
        raise Unreadable("it is an archive, and only gzip is unpacked here. Unpack it first")
    for signature, kind in _SIGNATURES.items():
        if first.startswith(signature):
            return kind
    if file.suffix in _SUFFIXES:
        return _SUFFIXES[file.suffix]
    if _HTML.match(first):
        return "html"
    if file.in_folder:
        return "document"
    return "json" if _JSON.match(first[:200].replace(b"\0", b"")) else None


def _text_entries(
    texts: Iterator[str], kind: str | None, columns: Columns
) -> tuple[bool, Iterator[Entry]]:
    first, texts = peek(texts, 1)
    if kind in ("json", "jsonl"):
        if "".join(first).lstrip().startswith("["):
            return True, json_rows.array_entries(texts)
        return True, json_rows.entries(streams.split_lines(texts), columns)
    head, lines = peek(streams.split_lines(texts), 10)
    if kind in ("csv", "tsv") or (kind is None and delimited.starts_with_header(head, columns)):
        return True, delimited.entries(lines, columns)
    return False, (
        Entry(f"line {number}", {"text": line.rstrip("\r\n")})
        for number, line in enumerate(lines, 1)
        if line.strip(" \t\r\n\x1a")
    )
