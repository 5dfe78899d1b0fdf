"""A file's bytes, unpacked, and its lines, decoded."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any, cast

from isthmus._core.errors import log
from isthmus._core.limits import EXPANSION, EXPANSION_FREE_BYTES, WHOLE_SIZE
from isthmus._formats.decoding import Decoding
from isthmus._formats.entries import BAD_BYTE, Unreadable, peek
from isthmus._formats.files import File

_BLOCK = 1 << 16
_LONG_ASCII = re.compile(rb"(?<=[ -~\s]{5})[ -~\s]+(?=[ -~\s]{5})")

codecs.register_error("isthmus", lambda error: (BAD_BYTE, cast(UnicodeDecodeError, error).end))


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
    except EOFError as error:
        raise Unreadable("the gzip data is cut off. Copy or download the file again") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise Unreadable("the gzip data is damaged. Copy or download the file again") from error
    except OSError as error:
        raise Unreadable(f"it cannot be opened: {error.strerror}") from error


def _gunzipped(packed: Stream) -> Iterator[bytes]:
    with gzip.GzipFile(fileobj=io.BufferedReader(packed)) as unpacked:
        block = bytearray()
        try:
            # Unlike read, read1 hands over what came before a cut.
            while piece := unpacked.read1(_BLOCK):
                swollen = unpacked.tell() > EXPANSION * packed.tell()
                if swollen and unpacked.tell() > EXPANSION_FREE_BYTES:
                    raise Unreadable(
                        f"it expands past the limit of {EXPANSION} times its size. "
                        "If you trust it, unpack it first"
                    )
                block += piece
                if len(block) >= _BLOCK and not swollen:  # held back, so that a refusal is quick
                    yield bytes(block)
                    block.clear()
        except (EOFError, gzip.BadGzipFile, zlib.error):
            if block:
                yield bytes(block)
            raise
        yield bytes(block)


def whole(source: Iterable[bytes], limit: int) -> bytes:
    data = bytearray()
    for block in source:
        data += block
        if len(data) > limit:
            raise Unreadable(f"it is larger than the limit of {limit:,} bytes. Split it up")
    return bytes(data)


def lines(source: Iterable[bytes], decoding: Decoding, name: str) -> Iterator[str]:
    texts = decoded(iter(source), decoding, name)
    return split_lines(text.replace(BAD_BYTE, "\ufffd") for text in texts)


def split_lines(texts: Iterable[str]) -> Iterator[str]:
    """Lines with their ends, which may be LF, CRLF or CR."""
    pieces: list[str] = []
    length = 0
    for text in texts:
        pieces.append(text)
        length += len(text)
        if "\n" in text or "\r" in text:
            found = io.StringIO("".join(pieces), newline="").readlines()
            # The last line may go on in the next block, if only with the LF of a CRLF.
            pieces = [] if found[-1].endswith("\n") else [found.pop()]
            length = sum(map(len, pieces))
            yield from found
        elif length > WHOLE_SIZE:
            raise Unreadable(f"a line is longer than the limit of {WHOLE_SIZE:,} characters")
    yield from io.StringIO("".join(pieces), newline="")


def decoded(source: Iterator[bytes], decoding: Decoding, name: str) -> Iterator[str]:
    # ASCII reads the same in every encoding, so the sample that chardet gets leaves most of it out.
    for block in source:
        if not block.isascii() or b"\0" in block:
            break
        yield block.decode("ascii")
    else:
        return
    head, source = peek(chain([block], source), 2)
    encoding = decoding.encoding(_LONG_ASCII.sub(b"", b"".join(head)))
    if not decoding.named and not encoding.startswith("utf"):
        log.info(f"Reading {name} as {encoding}. If that is wrong, name another with --encoding.")
    for number, text in enumerate(codecs.iterdecode(source, encoding, "isthmus")):
        yield text if number else text.removeprefix("\ufeff")
