"""Records in portions that are worth sending to another process."""

from collections.abc import Iterable, Iterator
from typing import Any

from isthmus._core.records import Document
from isthmus._formats.entries import Entry, Unparsed
from isthmus._formats.reading import Record

# Larger chunks cost memory and fall out of the processor's cache. Smaller ones cost overhead.
_CHARACTERS = 250_000
_RECORDS = 2_000


class Chunk(list[Record | Document]):
    def __reduce__(self) -> tuple[Any, ...]:
        """Plain tuples are sent in a quarter of the time that named ones take."""
        return _named, ([*map(_plain, self)],)


def _plain(item: Record | Document) -> Any:
    if isinstance(item, Record) and isinstance(content := item.entry.content, Unparsed):
        file, number, (place, _), columns, strict = item
        return (file, number, place, *content, columns, strict)
    return item


def _named(items: list[Any]) -> Chunk:
    def record(file: Any, number: int, place: str, parse: Any, raw: Any, *rest: Any) -> Record:
        return Record(file, number, Entry(place, Unparsed(parse, raw)), *rest)

    return Chunk(record(*item) if type(item) is tuple else item for item in items)


def chunks(items: Iterable[Record | Document]) -> Iterator[Chunk]:
    """At least one chunk, so that empty input still has an output."""
    chunk, size = Chunk(), 0
    for item in items:
        if size >= _CHARACTERS or len(chunk) == _RECORDS:
            yield chunk
            chunk, size = Chunk(), 0
        chunk.append(item)
        size += len(item.text) if isinstance(item, Document) else item.entry.work
    yield chunk
