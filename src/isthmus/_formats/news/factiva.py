"""Factiva's layouts: as lines, with field codes or without, and as HTML, whose classes say more."""

import re
from collections.abc import Iterator
from typing import Any

from isthmus._formats.entries import Row, Unreadable
from isthmus._formats.news.articles import (
    COPYRIGHT,
    CUT_OFF,
    DATE,
    Article,
    article_row,
    between,
    first_match,
)
from isthmus._formats.pages.layout import lay_out

_END = re.compile(r"(?:AN\W+)?(?:Do[ck]umento?|文件|文書|Документ) (?=\D*\d)([A-Za-z0-9]{7,25})$")
_LENGTH = re.compile(
    r"(?:WC\W+)?\d[\d,. ]{0,7} ?(words|Wörter|mots|palabras|parole|palavras|слов|字|語)$"
)
_CODE = re.compile(
    r"(SE|CLM|HD|BY|CR|WC|PD|ET|SN|SC|ED|PG|VOL|LA|CY|LP|TD|ART|CT|RF|CO|IN|NS|RE|IPC|IPD|PUB|AN)"
    r"(?:[|\t ]+|$)"
)
_BYLINE = re.compile(r"B[yY] |(Von|Par|Por|Di|Door) [A-Z]|(本报|本報)?[记記]者|作者")
_SECTION_WORD = (
    r"(?:[A-Z]\d*|\d+|and|the|Arts?|Business|City|Comment(?:ary)?|Companies|Culture|Economy|Editorial"
    r"|Features?|Financ(?:e|ial)|Foreign|Front|Health|Home|International|Investing|Letters|Life"
    r"|Local|Main|Markets?|Metro(?:politan)?|Money|Nation(?:al)?|News|Opinion|Outlook|Page|Politics"
    r"|Review|Science|Sports?|Style|Tech(?:nology)?|Top|U\.?[SK]\.?|Weekend|World"
    r"|Wirtschaft|Politik|Économie|Economía|要[闻聞]|[财財][经經]|[国國][际際])"
)
_COMMON = ("and", "the", "for")
_OPENING = 1_000  # characters of a body, in which its headline's words are looked for
_SECTION = re.compile(
    rf"(?:{_SECTION_WORD}(?:[ &/,;:-]+|$))+$|.{{0,40}}\b(?:Desk|Section)\b(?:;.*| \w{{1,3}})?$"
    r"|.{0,40}; \w{1,3}$",
    re.IGNORECASE,
)
_TEXT = "*[contains(@class, 'articleParagraph')]"
_ARTICLES = (
    "//div[starts-with(@class, 'article ')][contains(@class, 'Article')]"
    f"[.//{_TEXT} or .//*[@id='hd']]"
)


def from_html(html: str) -> list[Article]:
    from lxml import etree

    tree = etree.fromstring(html.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    return [] if tree is None else list(map(_element_row, tree.xpath(_ARTICLES)))


def from_lines(lines: list[str]) -> Iterator[Article]:
    """Headline, length, date, source, language and copyright; the body; `Document` and an id."""
    ends = {i: found[1] for i, line in enumerate(lines) if (found := _END.match(line))}
    *whole, rest = between(lines, list(ends))
    for id, article in zip(ends.values(), whole, strict=True):
        yield {"id": id} | _lines_row([line for line in article if line])
    if whole and first_match(_LENGTH, rest) < len(rest):
        yield Unreadable(CUT_OFF)


def _lines_row(lines: list[str]) -> Row:
    fields = _coded(lines)
    if "PD" in fields and "HD" in fields:
        body = fields.get("LP", []) + fields.get("TD", [])
        return article_row(
            fields["HD"], " ".join(fields.get("SN", [])), " ".join(fields["PD"]), body
        )
    length = first_match(_LENGTH, lines)
    if length == len(lines):
        return article_row([], "", "", lines)
    below = lines[length + 1 : length + 11]
    date, source = _date_and_source(below)
    notice = next((i for i, line in enumerate(below) if COPYRIGHT.search(line)), 2)
    body = lines[length + notice + 2 :]
    return article_row([_headline(lines[max(length - 3, 0) : length], body)], source, date, body)


def _headline(lines: list[str], body: list[str]) -> str:
    """A section may stand above it, and a byline below. It alone says what the body says."""
    opening = " ".join(body)[:_OPENING].casefold()

    def merit(line: str) -> tuple[bool, bool, int, int]:
        words = re.findall(r"[\u3400-\u9fff]{2}|[^\W\d]{3,}", line.casefold())
        shared = sum(word[:5].removesuffix("s") in opening for word in words if word not in _COMMON)
        return not _BYLINE.match(line), not _SECTION.match(line[:80]), shared, len(line)

    return max(lines, key=merit, default="")


def _coded(lines: list[str]) -> dict[str, list[str]]:
    """The fields of an export "with indexing", where a code such as HD starts each."""
    fields: dict[str, list[str]] = {}
    field: list[str] = []
    for line in lines:
        if (code := _CODE.match(line)) and code[1] not in fields:
            field = fields[code[1]] = []
            line = line[code.end() :]
        if line:
            field.append(line)
    return fields


def _date_and_source(lines: list[str]) -> tuple[str, str]:
    """The time of day may stand between the two."""
    date, *after = lines[first_match(DATE, lines) :] or [""]
    return date, next((line for line in after if not re.search(r"\d:\d\d", line)), "")


def _element_row(article: Any) -> Row:
    from lxml import etree

    def paragraphs(path: str) -> list[str]:
        parts = (etree.tostring(x, method="html", with_tail=False) for x in article.xpath(path))
        return [text for part in parts for text in lay_out(part.decode()).texts]

    body = paragraphs(f".//{_TEXT}[not(ancestor::{_TEXT})]")
    headline = paragraphs("(.//*[@id='hd' or contains(@class, 'Headline')])[1]")
    lines = paragraphs(".")
    header = lines[: lines.index(body[0])] if body and body[0] in lines else lines
    below = header[header.index(headline[-1]) + 1 :] if set(headline[-1:]) & set(header) else header
    date, source = _date_and_source([x for x in below if not _CODE.fullmatch(x)])
    accession = _END.match(lines[-1]) if lines else None
    row = article_row(headline, source, date, ["\n\n".join(body)])
    return {"id": accession[1]} | row if accession else row
