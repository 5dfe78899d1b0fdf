"""Which format a file is in, and so which reader gets it."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from isthmus._core.limits import DOCUMENT_SIZE, WHOLE_SIZE
from isthmus._formats import streams
from isthmus._formats.decoding import Decoding
from isthmus._formats.documents import chats
from isthmus._formats.entries import Entry, Unreadable, peek
from isthmus._formats.files import File, is_code
from isthmus._formats.tables import delimited, json_rows, parquet, statistics
from isthmus._formats.tables.columns import Columns

_DOCUMENTS = ("html", "mhtml", "eml", "pdf", "docx", "rtf", "subtitles", "document")
_TABLES = ("csv", "tsv", "jsonl", "json", "xlsx", "parquet", *statistics.KINDS)
FORMATS = (*_TABLES, "warc", "lines", *_DOCUMENTS)

_SUFFIXES = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), "csv"),
    **dict.fromkeys((".jsonl", ".ndjson", ".jl"), "jsonl"),
    **dict.fromkeys((".html", ".htm", ".xhtml", ".shtml"), "html"),
    **dict.fromkeys((".mhtml", ".mht"), "mhtml"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".ods"), "xlsx"),
    **dict.fromkeys((".warc", ".wet"), "warc"),
    **dict.fromkeys((".vtt", ".srt", ".ass", ".ssa", ".smi", ".sami", ".sub"), "subtitles"),
    **dict.fromkeys((".ttml", ".dfxp"), "subtitles"),
    **{f".{kind}": kind for kind in ("json", "parquet", "eml", "pdf", "docx", "rtf")},
    **{f".{kind}": kind for kind in statistics.KINDS},
    ".zsav": "sav",
    ".xpt": "xport",
}
_SIGNATURES = {
    b"%PDF-": "pdf",
    b"{\\rtf": "rtf",
    b"PAR1\x15": "parquet",
    b"WARC/1.": "warc",
    b"WARC/0.": "warc",
    b"$FL2": "sav",
    b"$FL3": "sav",
    b"<stata_dta>": "dta",
    b"WEBVTT": "subtitles",
    b"[Script Info]": "subtitles",
}
_OFFICE = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_NOT_READ = {
    **dict.fromkeys((".doc", ".docm", ".odt", ".wps", ".pages"), "Save it as .docx"),
    **dict.fromkeys((".ppt", ".pptx", ".odp", ".epub"), "Save it as PDF"),
    **dict.fromkeys((".rds", ".rda", ".rdata", ".feather", ".pkl", ".numbers"), "Save it as CSV"),
    **dict.fromkeys((".sbv", ".lrc", ".scc"), "Save it as .srt"),
    **dict.fromkeys((".msg", ".mbox", ".pst", ".emlx"), "Save each message as .eml"),
}
_PACKED = (b"\xfd7zXZ", b"BZh91AY", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a")
_HTML = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body|\?xml|!--)", re.IGNORECASE)
_JSON = re.compile(rb'[\x80-\xff]{0,3}(\s*(\[\s*)?\{\s*"|\s*\[\s*")')  # after any BOM
_SUBRIP = re.compile(rb"(\xef\xbb\xbf)?\s*\d+\s+[\d:,.]{8,} --> ")
# Headers, one of which says that the body is not plain text.
_MIME = re.compile(
    rb"(?:(?:From |[\w-]+:|[ \t]).*\n)+?"
    rb"Content-T(?:ype:\s*multipart/(\w+)|ransfer-Encoding:\s*(?:base64|quoted-printable))",
    re.IGNORECASE,
)
_EXPORT_OPENING = 250_000  # characters of a text file, in which an export's first article ends


def open_entries(
    file: File, format: str | None, columns: Columns, decoding: Decoding
) -> tuple[bool, Iterator[Entry]]:
    """Whether the file's columns are the user's own, and its records."""
    own, entries = _open_entries(file, format, columns, decoding)
    partition = file.partition
    return own, (entry.beside(partition) for entry in entries) if partition else entries


def _open_entries(
    file: File, format: str | None, columns: Columns, decoding: Decoding
) -> tuple[bool, Iterator[Entry]]:
    source = streams.blocks(file)
    first = next(source, b"")
    source = chain([first], source)
    if format and columns.optional and file.suffix in _SUFFIXES:
        format = None
    match format or _recognised(file, first):
        case "xlsx":
            from isthmus._formats.tables import workbooks

            return True, workbooks.entries(streams.whole(source, WHOLE_SIZE), columns, file.name)
        case "parquet" if Path(file.path).is_file() and not file.name.lower().endswith(".gz"):
            return True, parquet.entries(file.path)
        case "parquet":
            return True, parquet.entries(io.BytesIO(streams.whole(source, WHOLE_SIZE)))
        case str(kind) if kind in statistics.KINDS:
            return True, statistics.entries(kind, streams.whole(source, WHOLE_SIZE), decoding)
        case "warc":
            from isthmus._formats.pages import crawls

            return False, crawls.entries(source, decoding, file.name)
        case str(kind) if kind in (*_DOCUMENTS, "text"):
            from isthmus._formats.documents import single

            return False, single.entries(kind, source, decoding, file.name)
        case kind:
            if kind in ("json", "jsonl"):
                decoding = replace(decoding, is_json=True)
            return _text_entries(
                streams.decoded(source, decoding, file.name), kind, columns, file.name
            )


def is_one_document(file: File) -> bool:
    """Going by its name alone."""
    return _SUFFIXES.get(file.suffix, "document" if file.in_folder else None) in _DOCUMENTS


def _recognised(file: File, first: bytes) -> str | None:
    """What a file starts with is surer than its name."""
    if first.startswith(_PACKED) or first[257:263] in (b"ustar\0", b"ustar "):
        raise Unreadable("it is an archive, and only gzip is unpacked here. Unpack it first")
    for signature, kind in _SIGNATURES.items():
        if first.removeprefix(b"\xef\xbb\xbf").startswith(signature):
            return kind
    if is_code(file.name):
        raise Unreadable(
            "it is code or settings, and not prose. To read it, name an --input-format"
        )
    is_html, named = _HTML.match(first), _SUFFIXES.get(file.suffix)
    if file.suffix in _NOT_READ and not is_html:
        raise Unreadable(f"{file.suffix} files are not read. {_NOT_READ[file.suffix]}")
    if first.startswith(_OFFICE):
        is_word = b"word/document.xml" in first and not named and file.suffix != ".zip"
        return "docx" if is_word or named == "docx" else "xlsx"
    if named in (None, "html") and (mime := _MIME.match(first[:16_000])):
        return "mhtml" if (mime[1] or b"").lower() == b"related" else "eml"
    if not first and named in ("mhtml", "eml", "pdf", "docx", "rtf"):
        raise Unreadable("the file is empty. Copy or save it again")
    if named:
        return named
    if is_html:
        return "html"
    if _SUBRIP.match(first):
        return "subtitles"
    if file.in_folder:
        return "text"
    return "json" if _JSON.match(first[:200].replace(b"\0", b"")) else None


def _text_entries(
    texts: Iterator[str], kind: str | None, columns: Columns, name: str
) -> tuple[bool, Iterator[Entry]]:
    if kind in ("json", "jsonl"):
        return True, json_rows.entries(texts, columns)
    opening, texts = peek(texts, 1 if kind else 4)
    head, lines = peek(streams.split_lines(texts), 10)
    if kind is None and chats.is_chat(head):
        return False, chats.entries(lines)
    if kind in ("csv", "tsv") or (kind is None and delimited.starts_with_header(head, columns)):
        if head and len(head[0]) > DOCUMENT_SIZE:
            raise Unreadable(f"its header is longer than the limit of {DOCUMENT_SIZE:,} characters")
        return True, delimited.entries(lines, columns, name)
    if kind is None:
        from isthmus._formats.news import exports

        if exports.from_text("".join(opening)[:_EXPORT_OPENING]):
            return False, exports.numbered(exports.from_text(streams.joined(lines)))
    return False, (
        Entry(f"line {number}", {"text": line.rstrip("\r\n")})
        for number, line in enumerate(lines, 1)
        if line.strip(" \t\r\n\x1a")
    )
