"""A text column that was chosen by its name is checked against the table's first rows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from isthmus._core.errors import log
from isthmus._formats.entries import Entry, Unreadable, raising
from isthmus._formats.tables.columns import Columns, NoColumn, Roles, as_text
from isthmus._formats.tables.nesting import field
from isthmus._formats.tables.posts import is_about_another

_ROWS, _SIZE = 100, 1_000_000  # that are looked at: more would hold up a stream
_LEAST_PROSE = 20  # bytes of a cell, on the mean
_LONGER = 1.5  # how many times as long as a title another column is, when it may be the body


def checked(entries: Iterator[Entry], columns: Columns, name: str) -> Iterator[Entry]:
    """The same entries. Raises NoColumn if the text is not found, or may well be elsewhere."""
    head: list[Entry] = []
    rows: list[tuple[Mapping[str, Any], Roles]] = []
    fault: NoColumn | None = None
    size = 0
    rest: Iterator[Entry] = entries
    try:
        for entry in entries:
            head.append(entry)
            try:
                rows.append((row := entry.row(), columns.roles(row)))
            except Unreadable:
                pass
            except NoColumn as error:
                fault = fault or error
            if len(head) == _ROWS or ((size := size + entry.size) > _SIZE and rows):
                break
    except Unreadable as damage:
        rest = raising(damage)
    if fault and not rows:
        raise fault
    if rows and rows[0][1].is_guess:
        _check_guess(rows)
        if len(text := rows[0][1].text) > 1 or "." in text[0]:
            log.info(f"The text of {name} is read from {' and '.join(map(repr, text))}.")
    return chain(head, rest)


def _check_guess(rows: list[tuple[Mapping[str, Any], Roles]]) -> None:
    guess = rows[0][1].text[-1]
    texts = [" ".join(as_text(field(row, name)) for name in roles.text) for row, roles in rows]
    bodies = [as_text(field(row, roles.text[-1])) for row, roles in rows]
    is_constant = len(rows) > 1 and len(set(bodies if all(bodies) else texts)) == 1
    is_weak = all(roles.is_weak for _, roles in rows)
    branch = "" if guess in rows[0][0] else guess.partition(".")[0]
    if not (is_constant or is_weak or branch):
        return
    for rival, size in _rivals(rows):
        if is_constant:
            cause = "is the same in every row"
        elif is_weak and size >= _LONGER * _size(texts):
            cause = "is much shorter"
        elif branch not in ("", rival.partition(".")[0]) and _LONGER * size >= _size(bodies):
            cause = "may be about something else"
        else:
            continue
        raise NoColumn(
            f"The text could be in {rival!r}, since {guess!r} {cause}. "
            "Name the right one with --text-column, or each of several."
        )


def _rivals(rows: list[tuple[Mapping[str, Any], Roles]]) -> list[tuple[str, int]]:
    """The other fields whose prose differs from row to row, and its size, the largest first."""
    taken = {name for _, roles in rows for name in (*roles.text, *roles.label, *roles.fuller)}
    others = defaultdict[str, list[str]](list)
    for path, text in (found for row, _ in rows for found in _prose(row, "")):
        if taken.isdisjoint((path, path.partition(".")[0])) and not is_about_another(path):
            others[path].append(text)
    sizes = Counter({x: _size(y) for x, y in others.items() if len(set(y)) > 1 or len(rows) == 1})
    return [(path, size) for path, size in sizes.most_common() if size >= _LEAST_PROSE * len(rows)]


def _prose(value: Any, path: str) -> Iterator[tuple[str, str]]:
    """The strings that are mostly words, and so no dates, links or codes, with their paths."""
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _prose(inner, f"{path}.{name}" if path else name)
    elif isinstance(value, list):
        for inner in value:
            yield from _prose(inner, path)
    elif isinstance(value, str) and not value.startswith(("<a ", "{")):
        start = value[:200]
        if (" " in start or not start.isascii()) and 2 * sum(map(str.isalpha, start)) > len(start):
            yield path, value


def _size(texts: list[str]) -> int:
    """In bytes, in which a sentence is about as long in Chinese as in English."""
    return sum(len(text.encode(errors="replace")) for text in texts)
