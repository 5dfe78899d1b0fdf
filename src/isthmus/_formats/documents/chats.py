"""WhatsApp's export of a chat: a line starts each message, with its time and its sender."""

import re
from collections.abc import Iterable, Iterator, Sequence

from isthmus._formats.entries import Entry, Row

# Android writes `3/5/24, 10:00 - Ann: Hello`, and iOS `[3/5/24, 10:00:00] Ann: Hello`.
_START = re.compile(
    r"[\u200e\u200f]?(\[)?(?P<date>\d{1,4}\u200f?[/.-]\d\d?\u200f?[/.-]\d{1,4})[,،]?\s"
    r"[^\d\s]{0,3}\s?"
    r"\d\d?[:.]\d\d[^\]-]{0,12}(?(1)\]|\s-)\s(?:(?P<sender>[^:]{1,60}):\s)?"
)


def is_chat(head: Sequence[str]) -> bool:
    starts = list(filter(None, map(_START.match, head)))
    return len(starts) > 1 and bool(_START.match(head[0])) and any(x["sender"] for x in starts)


def entries(lines: Iterable[str]) -> Iterator[Entry]:
    place, start, rest = "", None, list[str]()
    for number, line in enumerate(lines, 1):
        if found := _START.match(line):
            if start:
                yield Entry(place, _row(start, rest))
            place, start, rest = f"line {number}", found, []
        rest.append(line[found.end() if found else 0 :].rstrip("\r\n"))
    if start:
        yield Entry(place, _row(start, rest))


def _row(start: re.Match[str], lines: list[str]) -> Row:
    """The app's own notices have no sender or, on iOS, start with a mark that does not show."""
    text = "\n".join(lines).strip()
    is_notice = not start["sender"] or (start[1] and text.startswith("\u200e"))
    date = start["date"].replace("\u200f", "")
    return {"date": date, "from": start["sender"] or "", "text": "" if is_notice else text}
