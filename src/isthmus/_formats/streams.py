"""A file's bytes, unpacked, and its lines, decoded."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, cast

from isthmus._core.errors import Error, log
from isthmus._core.limits import EXPANSION, EXPANSION_FREE_BYTES, WHOLE_SIZE
from isthmus._formats.entries import BAD_BYTE, Unreadable, peek
from isthmus._formats.files import File

_BLOCK = 1 << 16
# Shown much English, chardet overlooks a little Chinese. So it gets a sample without the middles of
# long ASCII runs, but for a page's declaration.
_FILLER = re.compile(rb"([ -~\s]{5})[ -~\s]+([ -~\s]{5})")
_DECLARATION = re.compile(rb"<meta[^<>]*charset[^<>]*>", re.IGNORECASE)
# What spreadsheets and web servers write. Each rarer candidate makes short files harder to tell.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp932", "euc_jis_2004", "cp949", "cp874", "koi8-r"),
    *(f"cp{page}" for page in range(1250, 1259)),
)
# What Windows really writes under these names.
_AS_WRITTEN = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "big5hkscs": "cp950"}
codecs.register_error("isthmus", lambda error: (BAD_BYTE, cast(UnicodeDecodeError, error).end))


@dataclass(frozen=True, slots=True)
class Decoding:
    """How bytes become text. With `or_unicode`, a UTF file overrules the `named` encoding."""

    named: str | None = None
    or_unicode: bool = False
    is_json: bool = False

    def __post_init__(self) -> None:
        try:
            "".encode(self.named or "utf-8")
        except LookupError:
            raise Error(
                f"There is no encoding {self.named!r}. Try utf-8, gb18030, big5, utf-16 or cp1252."
            ) from None

    def encoding(self, data: bytes) -> str:
        named = self.named and codecs.lookup(self.named).name
        named = named if named == "big5hkscs" else _AS_WRITTEN.get(named or "", named)
        if named and not self.or_unicode:
            return named
        if self.is_json and not named:  # a UTF by its standard, so a broken line misleads nobody
            return json.detect_encoding(data)
        import chardet

        declared = _DECLARATION.findall(data, 0, 4096)
        found = chardet.detect(
            b"".join([*declared, _FILLER.sub(rb"\1\2", data)]),
            include_encodings=_ENCODINGS,
            prefer_superset=True,
            compat_names=False,
        )["encoding"]
        if named and not (found or "").startswith("utf"):
            return named
        if found is None:
            raise Unreadable("it is not text. If it is, name its encoding with --encoding")
        return _AS_WRITTEN.get(found, found)

    def text(self, data: bytes) -> str:
        return data.decode(self.encoding(data), "replace").removeprefix("\ufeff")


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
    # Leading ASCII reads the same in every encoding, and so says nothing about which this is.
    for block in source:
        if not block.isascii() or b"\0" in block:
            break
        yield block.decode("ascii")
    else:
        return
    head, source = peek(chain([block], source), 2)
    encoding = decoding.encoding(b"".join(head))
    if not decoding.named and not encoding.startswith("utf"):
        log.info(f"Reading {name} as {encoding}. If that is wrong, name another with --encoding.")
    for number, text in enumerate(codecs.iterdecode(source, encoding, "isthmus")):
        yield text if number else text.removeprefix("\ufeff")
