"""An export comes as HTML, Word, PDF or text, with the same lines in the same order."""

import re
from collections.abc import Iterable, Iterator

from isthmus._formats.entries import Entry
from isthmus._formats.news import factiva, nexis
from isthmus._formats.news.articles import Article
from isthmus._formats.pages.layout import lay_out

_PAGE_FOOT = re.compile(r"(Page|Seite) \d+ (of|von|de|sur) \d+( *©.*)?$")


def may_be_export(html: bytes) -> bool:
    return any(sign in html for sign in (b"articleParagraph", b" DOCUMENTS<", b"End of Document"))


def from_html(html: str) -> list[Article]:
    """The articles of an export, and none for any other page."""
    return factiva.from_html(html) or from_text("\n\n".join(lay_out(html).texts))


def from_text(text: str) -> list[Article]:
    """The articles of an export, and none for any other text."""
    if not re.search("ocument|okument|OCUMENT|文[件書] |окумент", text):
        return []
    lines = [" ".join(line.split()) for line in text.splitlines()]
    lines = [line for line in lines if not _PAGE_FOOT.match(line)]
    for layout in (nexis.uni, nexis.classic, factiva.from_lines):
        articles = list(layout(lines))
        if any(isinstance(article, dict) and article["date"] for article in articles):
            return articles
    return []


def numbered(found: Iterable[Article]) -> Iterator[Entry]:
    return (Entry(f"article {number}", article) for number, article in enumerate(found, 1))
