"""What the layouts of all exports share."""

import re
from collections.abc import Iterator, Sequence

from isthmus._formats.entries import Row, Unreadable

Article = Row | Unreadable

CUT_OFF = "the export is cut off in this article. Download it again"
# At the start of a line: 1 March 2024, Friday 1. März 2024, March 1, 2024 and 2024 年 3 月 1 日.
DATE = re.compile(
    r"(?:[^\W\d]{3,12},? )??(\d{1,2}\.? (?:de )?[^\W\d]{3,12}\.?,? (?:de )?\d{4}"
    r"|[^\W\d]{3,12}\.? (?:\d{1,2},? )?\d{4}|\d{4} ?年 ?\d\d? ?月(?: ?\d\d? ?日)?|\d{4}-\d\d-\d\d)"
    r"(?!\d).{0,40}$"
)
COPYRIGHT = re.compile(r"copyright|©|\(c\)|all rights reserved|版[权權]", re.IGNORECASE)


def article_row(headline: Sequence[str], source: str, date: str, body: Sequence[str]) -> Row:
    title = " ".join(filter(None, headline))
    text = re.sub(r"\n{3,}", "\n\n", "\n".join([title, "", *body])).strip()
    found = DATE.match(date)
    return {"headline": title, "date": found[1] if found else "", "source": source, "text": text}


def first_match(pattern: re.Pattern[str], lines: Sequence[str], start: int = 0) -> int:
    """The position of the first line that matches, or else the number of lines."""
    return next((i for i in range(start, len(lines)) if pattern.match(lines[i])), len(lines))


def between(lines: list[str], edges: list[int]) -> Iterator[list[str]]:
    """The lines before the first edge, between each two, and after the last."""
    for start, end in zip([-1, *edges], [*edges, len(lines)], strict=True):
        yield lines[start + 1 : end]
