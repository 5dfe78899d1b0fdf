"""The layouts of Nexis Uni and of classic Nexis."""

import re
from collections.abc import Iterator

from isthmus._formats.entries import Unreadable
from isthmus._formats.news.articles import (
    COPYRIGHT,
    CUT_OFF,
    DATE,
    Article,
    article_row,
    between,
    first_match,
)

_HEADER_LINES = 40  # how far into an article its date and its fields are looked for

_START = re.compile(r"(?:\d+ of \d+ DOCUMENTS?|Dokument \d+ von \d+|Document \d+ de \d+)$")
_FIELD = re.compile(
    r"(BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|SOURCE|AUTOR|RUBRIK|LÄNGE|AUTEUR|RUBRIQUE"
    r"|LONGUEUR): "
)
_TAIL = re.compile(
    r"(LOAD-DATE|LANGUAGE|PUBLICATION-TYPE|GRAPHIC|SPRACHE|GRAFIK|LANGUE|DATE-CHARGEMENT"
    r"|Load-Date):|(Classification|Graphic|UPDATE: \d+\. \w+ \d{4})$"
)
_END = "End of Document"
_PUBLISHER = re.compile(r"Newstex\b|.{0,40} Blogs$")
_FULL_LINE = 40  # characters, in a headline's large type


def is_list(name: str, text: str) -> bool:
    """Whether it is the cover page that Nexis adds to a zip of articles."""
    is_cover = "Client/Matter:" in text and "Job Number:" in text and _END not in text
    return is_cover or "_doclist." in name.lower().rpartition("/")[2]


def uni(lines: list[str]) -> Iterator[Article]:
    """Headline, source, date, copyright and fields; `Body`; more fields; `End of Document`."""
    if "Body" not in lines:
        return
    *whole, rest = between(lines, [i for i, line in enumerate(lines) if line == _END])
    for number, article in enumerate(whole):
        start = article.index("Body") if "Body" in article else first_match(_TAIL, article)
        header = [line for line in article[:start] if line]
        notice = [i for i, line in enumerate(header) if line.startswith(("Copyright ", "Length:"))]
        dates = [i for i in range(1, notice[-1] if notice else len(header)) if _is_date(header[i])]
        body = article[start + 1 : first_match(_TAIL, article, start)]
        if not dates:
            yield article_row(header[:1], "", "", body)
            continue
        date = dates[-1]
        top = _after_cover(header, date) if number == 0 else 0
        # Only a PDF's full lines go on. Below the headline stand any publisher, and the source.
        end = top + 1
        while (
            end < date - 1 and len(header[end - 1]) > _FULL_LINE and _goes_on(article, header[end])
        ):
            end += 1
        yield article_row(header[top : min(end, date - 1)], header[date - 1], header[date], body)
    if "Body" in rest:
        yield Unreadable(CUT_OFF)


def _after_cover(header: list[str], date: int) -> int:
    """Where the first headline is. A cover page, which lists the articles, may come before it."""
    listed = next((i for i in range(date) if header[i].startswith("1. ")), None)
    if listed is not None:
        start = header[listed][3:]
        for top in range(max(listed + 1, date - 6), date - 1):
            if start[:30] == header[top][:30]:
                return top
    if listed is None and date <= 4:
        return 0
    return date - 3 if date > 2 and _PUBLISHER.match(header[date - 2]) else date - 2


def _goes_on(lines: list[str], line: str) -> bool:
    return bool(lines[lines.index(line) - 1]) and not _PUBLISHER.match(line)


def classic(lines: list[str]) -> Iterator[Article]:
    """`1 of 9 DOCUMENTS`; source, date, headline and fields; the body; more fields."""
    if first_match(_FIELD, lines) == first_match(_TAIL, lines) == len(lines):
        return
    _, *articles = between(lines, [i for i, x in enumerate(lines) if _START.match(x)])
    for article in articles:
        header = article[:_HEADER_LINES]
        start = first_match(_FIELD, header)
        date = next((i for i in range(start) if _is_date(header[i])), None)
        top = 0 if date is None else _paragraph_end(article, date)  # the edition follows the date
        start = top if start == len(header) else start
        headline = article[top:start]
        while start < len(article) and (not article[start] or _FIELD.match(article[start])):
            start = _paragraph_end(article, start)
        body = article[start : first_match(_TAIL, article, start)]
        source = " ".join(filter(None, article[: date or 0]))
        yield article_row(headline, source, "" if date is None else article[date], body)


def _is_date(line: str) -> bool:
    return bool(DATE.match(line)) and not COPYRIGHT.search(line)


def _paragraph_end(lines: list[str], position: int) -> int:
    """A PDF has no blank lines, and then a paragraph is a line."""
    ahead = lines[position : position + 8]
    return position + 1 + (ahead.index("") if "" in ahead else 0)
