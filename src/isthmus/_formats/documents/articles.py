"""Exports of the news databases Factiva and Nexis, which hold many articles in one file.

Each comes as HTML, Word, PDF or text, with the same lines in the same order. So, but for Factiva's
HTML, whose classes say more, the layouts are read from the text.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from isthmus._formats.entries import Row, Unreadable
from isthmus._formats.pages.layout import lay_out

Article = Row | Unreadable

_CUT_OFF = "the export is cut off in this article. Download it again"
_HEADER_LINES = 40  # how far into an article its date and its fields are looked for
# At the start of a line: 1 March 2024, Friday 1. März 2024, March 1, 2024 and 2024 年 3 月 1 日.
_DATE = re.compile(
    r"(?:[^\W\d]{3,12},? )??(\d{1,2}\.? (?:de )?[^\W\d]{3,12}\.?,? (?:de )?\d{4}"
    r"|[^\W\d]{3,12}\.? (?:\d{1,2},? )?\d{4}|\d{4} ?年 ?\d\d? ?月(?: ?\d\d? ?日)?|\d{4}-\d\d-\d\d)"
    r"(?!\d).{0,40}$"
)
_COPYRIGHT = re.compile(r"copyright|©|\(c\)|all rights reserved|版[权權]", re.IGNORECASE)
_PAGE_FOOT = re.compile(r"(Page|Seite) \d+ (of|von|de|sur) \d+( *©.*)?$")

_FACTIVA_END = re.compile(
    r"(?:AN\W+)?(?:Do[ck]umento?|文件|文書|Документ) (?=\D*\d)([A-Za-z0-9]{7,25})$"
)
_FACTIVA_LENGTH = re.compile(
    r"(?:WC\W+)?\d[\d,. ]{0,7} ?(words|Wörter|mots|palabras|parole|palavras|слов|字|語)$"
)
_FACTIVA_CODE = re.compile(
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
_FACTIVA_TEXT = "*[contains(@class, 'articleParagraph')]"
_FACTIVA_ARTICLES = (
    "//div[starts-with(@class, 'article ')][contains(@class, 'Article')]"
    f"[.//{_FACTIVA_TEXT} or .//*[@id='hd']]"
)

_NEXIS_START = re.compile(r"(?:\d+ of \d+ DOCUMENTS?|Dokument \d+ von \d+|Document \d+ de \d+)$")
_NEXIS_FIELD = re.compile(
    r"(BYLINE|SECTION|LENGTH|DATELINE|HIGHLIGHT|SOURCE|AUTOR|RUBRIK|LÄNGE|AUTEUR|RUBRIQUE"
    r"|LONGUEUR): "
)
_NEXIS_TAIL = re.compile(
    r"(LOAD-DATE|LANGUAGE|PUBLICATION-TYPE|GRAPHIC|SPRACHE|GRAFIK|LANGUE|DATE-CHARGEMENT"
    r"|Load-Date):|(Classification|Graphic|UPDATE: \d+\. \w+ \d{4})$"
)
_NEXIS_END = "End of Document"
_PUBLISHER = re.compile(r"Newstex\b|.{0,40} Blogs$")
_FULL_LINE = 40  # characters, in a headline's large type


def may_be_export(html: bytes) -> bool:
    return b"articleParagraph" in html or b" DOCUMENTS<" in html or _NEXIS_END.encode() in html


def is_list(name: str, text: str) -> bool:
    """Whether it is the cover page that Nexis adds to a zip of articles."""
    is_cover = "Client/Matter:" in text and "Job Number:" in text and _NEXIS_END not in text
    return is_cover or "_doclist." in name.lower().rpartition("/")[2]


def from_html(html: str) -> list[Article]:
    """The articles of an export, and none for any other page."""
    from lxml import etree

    tree = etree.fromstring(html.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True))
    found = [] if tree is None else tree.xpath(_FACTIVA_ARTICLES)
    return list(map(_factiva_element, found)) or from_text("\n\n".join(lay_out(html).texts))


def from_text(text: str) -> list[Article]:
    """The articles of an export, and none for any other text."""
    if not re.search("ocument|okument|OCUMENT|文[件書] |окумент", text):
        return []
    lines = [" ".join(line.split()) for line in text.splitlines()]
    lines = [line for line in lines if not _PAGE_FOOT.match(line)]
    for layout in (_nexis_uni, _nexis_classic, _factiva):
        articles = list(layout(lines))
        if any(isinstance(article, dict) and article["date"] for article in articles):
            return articles
    return []


def _row(headline: Sequence[str], source: str, date: str, body: Sequence[str]) -> Row:
    title = " ".join(filter(None, headline))
    text = re.sub(r"\n{3,}", "\n\n", "\n".join([title, "", *body])).strip()
    found = _DATE.match(date)
    return {"headline": title, "date": found[1] if found else "", "source": source, "text": text}


def _find(pattern: re.Pattern[str], lines: Sequence[str], start: int = 0) -> int:
    """The position of the first line that matches, or else the number of lines."""
    return next((i for i in range(start, len(lines)) if pattern.match(lines[i])), len(lines))


def _between(lines: list[str], edges: list[int]) -> Iterator[list[str]]:
    """The lines before the first edge, between each two, and after the last."""
    for start, end in zip([-1, *edges], [*edges, len(lines)], strict=True):
        yield lines[start + 1 : end]


def _nexis_uni(lines: list[str]) -> Iterator[Article]:
    """Headline, source, date, copyright and fields; `Body`; more fields; `End of Document`."""
    if "Body" not in lines:
        return
    *whole, rest = _between(lines, [i for i, line in enumerate(lines) if line == _NEXIS_END])
    for number, article in enumerate(whole):
        start = article.index("Body") if "Body" in article else _find(_NEXIS_TAIL, article)
        header = [line for line in article[:start] if line]
        notice = [i for i, line in enumerate(header) if line.startswith(("Copyright ", "Length:"))]
        dates = [i for i in range(1, notice[-1] if notice else len(header)) if _is_date(header[i])]
        body = article[start + 1 : _find(_NEXIS_TAIL, article, start)]
        if not dates:
            yield _row(header[:1], "", "", body)
            continue
        date = dates[-1]
        top = _after_cover(header, date) if number == 0 else 0
        # Only a PDF's full lines go on. Below the headline stand any publisher, and the source.
        end = top + 1
        while (
            end < date - 1 and len(header[end - 1]) > _FULL_LINE and _goes_on(article, header[end])
        ):
            end += 1
        yield _row(header[top : min(end, date - 1)], header[date - 1], header[date], body)
    if "Body" in rest:
        yield Unreadable(_CUT_OFF)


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


def _nexis_classic(lines: list[str]) -> Iterator[Article]:
    """`1 of 9 DOCUMENTS`; source, date, headline and fields; the body; more fields."""
    if _find(_NEXIS_FIELD, lines) == _find(_NEXIS_TAIL, lines) == len(lines):
        return
    _, *articles = _between(lines, [i for i, x in enumerate(lines) if _NEXIS_START.match(x)])
    for article in articles:
        header = article[:_HEADER_LINES]
        start = _find(_NEXIS_FIELD, header)
        date = next((i for i in range(start) if _is_date(header[i])), None)
        top = 0 if date is None else _paragraph_end(article, date)  # the edition follows the date
        start = top if start == len(header) else start
        headline = article[top:start]
        while start < len(article) and (not article[start] or _NEXIS_FIELD.match(article[start])):
            start = _paragraph_end(article, start)
        body = article[start : _find(_NEXIS_TAIL, article, start)]
        source = " ".join(filter(None, article[: date or 0]))
        yield _row(headline, source, "" if date is None else article[date], body)


def _is_date(line: str) -> bool:
    return bool(_DATE.match(line)) and not _COPYRIGHT.search(line)


def _paragraph_end(lines: list[str], position: int) -> int:
    """A PDF has no blank lines, and then a paragraph is a line."""
    ahead = lines[position : position + 8]
    return position + 1 + (ahead.index("") if "" in ahead else 0)


def _factiva(lines: list[str]) -> Iterator[Article]:
    """Headline, length, date, source, language and copyright; the body; `Document` and an id."""
    ends = {i: found[1] for i, line in enumerate(lines) if (found := _FACTIVA_END.match(line))}
    *whole, rest = _between(lines, list(ends))
    for id, article in zip(ends.values(), whole, strict=True):
        yield {"id": id} | _factiva_lines([line for line in article if line])
    if whole and _find(_FACTIVA_LENGTH, rest) < len(rest):
        yield Unreadable(_CUT_OFF)


def _factiva_lines(lines: list[str]) -> Row:
    fields = _coded(lines)
    if "PD" in fields and "HD" in fields:
        body = fields.get("LP", []) + fields.get("TD", [])
        return _row(fields["HD"], " ".join(fields.get("SN", [])), " ".join(fields["PD"]), body)
    length = _find(_FACTIVA_LENGTH, lines)
    if length == len(lines):
        return _row([], "", "", lines)
    below = lines[length + 1 : length + 11]
    date, source = _date_and_source(below)
    notice = next((i for i, line in enumerate(below) if _COPYRIGHT.search(line)), 2)
    body = lines[length + notice + 2 :]
    return _row([_headline(lines[max(length - 3, 0) : length], body)], source, date, body)


def _headline(lines: list[str], body: list[str]) -> str:
    """A section's name may stand above it, and a byline below. It alone says what the body says."""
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
        if (code := _FACTIVA_CODE.match(line)) and code[1] not in fields:
            field = fields[code[1]] = []
            line = line[code.end() :]
        if line:
            field.append(line)
    return fields


def _date_and_source(lines: list[str]) -> tuple[str, str]:
    """The time of day may stand between the two."""
    date, *after = lines[_find(_DATE, lines) :] or [""]
    return date, next((line for line in after if not re.search(r"\d:\d\d", line)), "")


def _factiva_element(article: Any) -> Row:
    from lxml import etree

    def paragraphs(path: str) -> list[str]:
        parts = (etree.tostring(x, method="html", with_tail=False) for x in article.xpath(path))
        return [text for part in parts for text in lay_out(part.decode()).texts]

    body = paragraphs(f".//{_FACTIVA_TEXT}[not(ancestor::{_FACTIVA_TEXT})]")
    headline = paragraphs("(.//*[@id='hd' or contains(@class, 'Headline')])[1]")
    lines = paragraphs(".")
    header = lines[: lines.index(body[0])] if body and body[0] in lines else lines
    below = header[header.index(headline[-1]) + 1 :] if set(headline[-1:]) & set(header) else header
    date, source = _date_and_source([x for x in below if not _FACTIVA_CODE.fullmatch(x)])
    accession = _FACTIVA_END.match(lines[-1]) if lines else None
    row = _row(headline, source, date, ["\n\n".join(body)])
    return {"id": accession[1]} | row if accession else row
