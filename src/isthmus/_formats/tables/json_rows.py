"""JSON Lines, and JSON in the shapes that programs export."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from isthmus._core.limits import DOCUMENT_SIZE, JSON_DEPTH, WHOLE_SIZE
from isthmus._formats.entries import Entry, Row, Unparsed, Unreadable, peek
from isthmus._formats.streams import split_lines, whole
from isthmus._formats.tables.columns import Columns
from isthmus._formats.tables.nesting import field, has_field

# Unlike orjson, this takes what Python itself writes: NaN, long integers and lone surrogates.
_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"[\s\ufeff\x1a]*")
_BETWEEN = re.compile(r"[\s,\x1a]*")
_TOO_DEEP = f"is nested deeper than the limit of {JSON_DEPTH} levels"
_REST = "The rest of the file was not read"
_OPENING = 500  # blocks, which hold the longest line that can be a record
_CONTAINERS = frozenset((dict, list))


def entries(texts: Iterator[str], columns: Columns) -> Iterator[Entry]:
    """Whatever the suffix says, the first lines show whether a line is a record."""
    head, texts = peek(texts, 2)
    if "".join(head).lstrip().startswith("["):
        yield from array_entries(texts)
        return
    if len(_first_lines(head)) < 3:  # the second may go on
        head, texts = peek(texts, _OPENING)
    is_lines = _a_record_a_line(_first_lines(head)[:2])
    del head
    if is_lines:
        for number, line in enumerate(split_lines(texts), 1):
            if line[0] == "{" or not _SPACE.fullmatch(line):
                yield Entry(f"line {number}", Unparsed(_parse_line, line))
    else:
        items = (item for value in _values(texts) for item in _items(value, columns))
        for number, item in enumerate(items, 1):
            yield Entry(f"item {number}", _row(item))


def array_entries(texts: Iterator[str]) -> Iterator[Entry]:
    """The items of an array, one at a time, however long it is and even if it is all one line."""
    text, position, number, inside = "", 0, 0, False
    while True:
        position = _skip(_BETWEEN, text, position)
        if text.startswith("]" if inside else "[", position):
            position, inside = position + 1, not inside
            continue
        try:
            item, position = _DECODER.raw_decode(text, position)
        except RecursionError:
            raise Unreadable(f"the next item {_TOO_DEEP}. {_REST}") from None
        except ValueError:
            # Perhaps the item goes on. Doubling what is held keeps the time linear.
            text, position = text[position:], 0
            if len(text) > DOCUMENT_SIZE:
                raise Unreadable(
                    f"the next item is not valid JSON, or is longer than the limit of "
                    f"{DOCUMENT_SIZE:,} characters. {_REST}"
                ) from None
            if more := "".join(islice(texts, 1 + len(text) // 20_000)):
                text += more
            elif text or inside:
                raise Unreadable(
                    f"the JSON array is cut off, or not valid from here on. {_REST}"
                ) from None
            else:
                return
        else:
            number += 1
            yield Entry(f"item {number}", _row(item))


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    return match.end() if (match := pattern.match(text, position)) else position


def _first_lines(texts: list[str]) -> list[str]:
    return list(islice((line for line in split_lines(texts) if not _SPACE.fullmatch(line)), 3))


def _a_record_a_line(head: list[str]) -> bool:
    if len(head) < 2 or head[0].strip() == "{":
        return False
    return any(line.lstrip()[0] == "{" and line.rstrip()[-1] == "}" for line in head)


def _parse_line(line: str) -> Row:
    try:
        row = _row(_DECODER.decode(line.strip("\ufeff\r\n")))
    except RecursionError:
        raise Unreadable(f"it {_TOO_DEEP}") from None
    except ValueError as error:
        raise Unreadable(f"it is not valid JSON ({_fault(error)})") from None
    if isinstance(row, Unreadable):
        raise row
    return row


def _fault(error: ValueError) -> str:
    if isinstance(error, json.JSONDecodeError):
        line = f"line {error.lineno}, " if error.lineno > 1 else ""
        return f"{error.msg.removesuffix(' at')} at {line}column {error.colno}"
    return "a number is too long"


def _values(texts: Iterable[str]) -> Iterator[Any]:
    """One value, or several in a row as `jq` prints them."""
    # As bytes, since one emoji makes a string take four bytes a character.
    blocks = (text.encode("utf-8", "surrogatepass") for text in texts)
    try:
        text = whole(blocks, WHOLE_SIZE, "Save it as JSON Lines").decode("utf-8", "surrogatepass")
        position = 0
        while (position := _skip(_SPACE, text, position)) < len(text):
            value, position = _DECODER.raw_decode(text, position)
            yield value
    except RecursionError:
        raise Unreadable(f"it {_TOO_DEEP}. {_REST}") from None
    except ValueError as error:
        raise Unreadable(f"it is not valid JSON ({_fault(error)}). {_REST}") from None
    except MemoryError:
        raise Unreadable("it does not fit in memory. Save it as JSON Lines") from None


def _items(value: Any, columns: Columns) -> list[Any]:
    """The records in an array, a wrapper such as {"data": [...]}, or a data frame's export."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if isinstance(value.get("columns"), list) and _all(value.get("data"), list):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    if columns.known(value):
        if _all(parts, dict) and all(part.keys() == parts[0].keys() for part in parts):
            return [{name: part[key] for name, part in value.items()} for key in parts[0]]
        if _all(parts, list) and len(set(map(len, parts))) == 1 and not _all(parts[0], dict):
            return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    lists = [part for part in parts if _all(part, dict)]
    tables = _with_text(lists, columns) or [rows for rows in lists if columns.known(rows[0])]
    rank = columns.text_rank(name for name, part in value.items() if isinstance(part, str))
    if rank is not None and (rank < 3 or not tables):  # a wrapper may have a title or a message
        return [value]
    if not tables and isinstance(chats := value.get("chats"), dict):  # all of a Telegram account
        tables = [field(chats, "list.messages") or []] if has_field(chats, "list.messages") else []
    if tables:
        return list(chain.from_iterable(tables))
    if _all(parts[1:], dict) and _all(parts, dict) and None not in map(columns.text_rank, parts):
        return [{"id": key} | part for key, part in value.items()]
    inner = [part for part in parts if isinstance(part, list | dict)]
    return _items(inner[0], columns) if len(inner) == 1 and not columns.known(value) else [value]


def _with_text(lists: list[list[Row]], columns: Columns) -> list[list[Row]]:
    """Those with the surest text column: the messages, say, and not the channels' descriptions."""
    ranks = [columns.text_rank({name for row in rows[:100] for name in row}) for rows in lists]
    best = min((rank for rank in ranks if rank is not None), default=-2)
    return [rows for rows, rank in zip(lists, ranks, strict=True) if rank == best]


def _all(values: Any, kind: type) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(v, kind) for v in values)


def _row(value: Any) -> Row | Unreadable:
    if isinstance(value, str):
        return {"text": value}
    if not isinstance(value, dict):
        return Unreadable('it is not a JSON object, such as {"text": "..."}')
    if _CONTAINERS.isdisjoint(map(type, value.values())):
        return value
    level: list[Any] = [value]
    for _ in range(JSON_DEPTH):
        level = [
            inner
            for outer in level
            for inner in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(inner, dict | list)
        ]
        if not level:
            return value
    return Unreadable(f"it {_TOO_DEEP}")
