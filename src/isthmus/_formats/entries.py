"""What the reader of each format yields."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

from isthmus._core.errors import Error
from isthmus._core.limits import DOCUMENT_SIZE

Row = dict[str, Any]
T = TypeVar("T")

# No decoder yields a lone surrogate, so it tells a bad byte from a U+FFFD that is in the text.
BAD_BYTE = "\udcff"
SCANNED_PAGES = "scanned_pages"  # the column that counts the pages of a PDF that were not read


class Unreadable(Error):
    """Why a record, or the rest of a file, cannot be read. Whoever catches it adds where."""


class Unparsed(NamedTuple):
    """A row whose parsing is put off, so that a worker process can do it."""

    parse: Callable[[Any], Row]
    raw: bytes | str


class Entry(NamedTuple):
    """A record, and its place in its file in words, such as "line 7"."""

    place: str
    content: Row | Unparsed | Unreadable

    @property
    def size(self) -> int:
        content = self.content
        if isinstance(content, Unparsed):
            return len(content.raw)
        if isinstance(content, Unreadable):
            return 0
        return sum([len(value) for value in content.values() if isinstance(value, str)])

    @property
    def is_page(self) -> bool:
        """Or another document that is slow to parse, and whose bytes are mostly not its text."""
        return isinstance(self.content, Unparsed) and isinstance(self.content.raw, bytes)

    @property
    def work(self) -> int:
        """The size, in characters of text that take as long to label."""
        return self.size // 8 if self.is_page else self.size

    def beside(self, columns: Row) -> "Entry":
        """With further columns. Its own win."""
        content = self.content
        if isinstance(content, Unparsed):
            content = Unparsed(partial(_parsed_beside, content.parse, columns), content.raw)
        elif isinstance(content, dict):
            content = content | columns | content
        return Entry(self.place, content)

    def row(self) -> Row:
        row = self.content
        if isinstance(row, Unreadable):
            raise row
        if self.size > DOCUMENT_SIZE:
            raise Unreadable(
                f"it is longer than the limit of {DOCUMENT_SIZE:,} characters. Split it up"
            )
        if isinstance(row, Unparsed):
            row = row.parse(row.raw)
        for value in row.values():
            if isinstance(value, str) and BAD_BYTE in value:
                raise Unreadable(
                    "it holds bytes that do not fit the encoding. "
                    "Name the right one with --encoding"
                )
        return row


def _parsed_beside(parse: Callable[[Any], Row], columns: Row, raw: bytes | str) -> Row:
    return (row := parse(raw)) | columns | row


def peek(items: Iterator[T], count: int) -> tuple[list[T], Iterator[T]]:
    """The first items, and all of them. Damage met on the way waits for its turn."""
    head: list[T] = []
    try:
        head.extend(islice(items, count))
    except Unreadable as damage:
        items = raising(damage)
    return head, chain(head, items)


def raising(damage: Unreadable) -> Iterator[Any]:
    yield from ()
    raise damage
