"""A file's bytes, unpacked, and its lines, decoded."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from isthmus._core.errors import log
from isthmus._core.limits import (
    CONTAINER_SIZE,
    DOCUMENT_SIZE,
    EXPANSION,
    EXPANSION_FREE_BYTES,
    MARKS,
    WHOLE_SIZE,
)
from isthmus._formats.decoding import Decoding
from isthmus._formats.entries import BAD_BYTE, Unreadable, peek
from isthmus._formats.files import File

_BLOCK = 1 << 16


class Stream(io.RawIOBase):
    """Blocks of bytes as a file object, for the libraries that want one."""

    def __init__(self, blocks: Iterable[bytes]) -> None:
        self._blocks, self._rest, self._position = iter(blocks), memoryview(b""), 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._blocks, b""))
        part, self._rest = self._rest[: len(buffer)], self._rest[len(buffer) :]
        buffer[: len(part)] = part
        self._position += len(part)
        return len(part)


def blocks(file: File) -> Iterator[bytes]:
    """The file's bytes, gunzipped if need be."""
    try:
        with file.open() as stream:
            first = stream.read(_BLOCK)
            stored = chain([first], iter(partial(stream.read, _BLOCK), b""))
            yield from _gunzipped(Stream(stored)) if first.startswith(b"\x1f\x8b") else stored
    except OSError as error:
        raise Unreadable(f"it cannot be opened: {error.strerror}") from error


def _gunzipped(packed: Stream) -> Iterator[bytes]:
    block, size = bytearray(), 0
    try:
        with gzip.GzipFile(fileobj=packed) as file:
            while piece := file.read1(_BLOCK):  # `read` would drop what comes before a cut
                block += piece
                check_expansion(size := size + len(piece), packed.tell())
                # What swells is held back, so that a refusal is quick.
                if len(block) >= _BLOCK and size <= EXPANSION * packed.tell():
                    yield bytes(block)
                    block.clear()
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        if block:
            yield bytes(block)
        fault = "cut off" if isinstance(error, EOFError) else "damaged"
        raise Unreadable(f"the gzip data is {fault}. Copy or download the file again") from error
    yield bytes(block)


def check_expansion(size: int, packed: int) -> None:
    if size > max(EXPANSION * packed, EXPANSION_FREE_BYTES):
        raise Unreadable(
            f"it expands past the limit of {EXPANSION} times its size. "
            "If you trust it, unpack it first, or save it as text"
        )


def whole(source: Iterable[bytes], limit: int, remedy: str = "Split it up") -> bytes:
    data = io.BytesIO()
    for block in source:
        data.write(block)
        if data.tell() > limit:
            raise Unreadable(f"it is larger than the limit of {limit:,} bytes. {remedy}")
    return data.getvalue()


def check_marks(count: int) -> None:
    """Markup costs by its pieces, and a small file can be made of nothing else."""
    if count > MARKS:
        raise Unreadable(f"it has more than the limit of {MARKS:,} pieces of markup. Split it up")


def joined(lines: Iterable[str]) -> str:
    """All the lines, for what cannot be read one at a time."""
    text = io.StringIO()
    for line in lines:
        text.write(line)
        if text.tell() > CONTAINER_SIZE:
            raise Unreadable(f"it is longer than the limit of {CONTAINER_SIZE:,} characters")
    return text.getvalue()


def lines(source: Iterable[bytes], decoding: Decoding, name: str) -> Iterator[str]:
    texts = decoded(iter(source), decoding, name)
    return split_lines(text.replace(BAD_BYTE, "\ufffd") for text in texts)


def split_lines(texts: Iterable[str], limit: int = DOCUMENT_SIZE) -> Iterator[str]:
    """Lines with their ends, which may be LF, CRLF or CR. One past the limit is not held."""
    pieces: list[str] = []  # of a line that goes on in the next block
    length = 0
    for text in _whole_line_ends(texts):
        found = (
            io.StringIO(text, newline="").readlines() if "\n" in text or "\r" in text else [text]
        )
        rest = "" if text.endswith(("\n", "\r")) else found.pop()
        if found and length:
            found[0] = "".join([*pieces, found[0]]) if length <= limit else _stand_in(limit)
            pieces, length = [], 0
        yield from found
        length += len(rest)
        if length > WHOLE_SIZE:
            raise Unreadable(f"a line is longer than the limit of {limit:,} characters")
        if length > limit:
            pieces.clear()
        elif rest:
            pieces.append(rest)
    if length:
        yield "".join(pieces) if length <= limit else _stand_in(limit)


def _stand_in(limit: int) -> str:
    """For a line that was not held: one record in any format, which is refused for its length."""
    return f'{{"text": "{"x" * (limit + 1)}"}}\n'


def _whole_line_ends(texts: Iterable[str]) -> Iterator[str]:
    """The same text, never cut between the CR and the LF of a line's end."""
    held = ""
    for text in texts:
        text = held + text
        held = "\r" if text.endswith("\r") else ""
        yield text.removesuffix(held)
    yield held


def decoded(source: Iterator[bytes], decoding: Decoding, name: str) -> Iterator[str]:
    """Text in blocks, with BAD_BYTE for what does not fit. Plain ASCII needs no encoding."""
    for block in source:
        if not block.isascii() or b"\0" in block or b"\x1b" in block:  # UTF-16, ISO-2022
            break
        yield block.decode("ascii")
    else:
        return
    head, source = peek(chain([block], source), 2)
    encoding = decoding.encoding(b"".join(head))
    if not decoding.named and not encoding.startswith("utf"):
        log.info(f"Reading {name} as {encoding}. If that is wrong, name another with --encoding.")
    try:
        for number, text in enumerate(codecs.iterdecode(source, encoding, "isthmus")):
            yield text if number else text.removeprefix("\ufeff")
    except UnicodeError as error:  # utf-16 and utf-32 need a byte-order mark
        raise Unreadable(f"it is not {encoding}. Name another, such as utf-16-le") from error
