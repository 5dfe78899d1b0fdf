"""The text of a web page: its title, its description, and its body without the boilerplate.

The parser cuts the page into blocks. Prose counts for a block, and links and page furniture count
against it; the article is the run of blocks with the highest total. No tree is built, so time is
linear in the length of the page.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate

from isthmus._core.limits import HTML_DEPTH
from isthmus._core.records import clean
from isthmus._formats.decoding import Decoding
from isthmus._formats.entries import Row, Unreadable

_UNSEEN = frozenset(
    "script style noscript template svg iframe select textarea button rt rp".split()  # noqa: SIM905
)
_INLINE = frozenset(
    "a abbr b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr q rb rp rt "  # noqa: SIM905
    "ruby s samp script small span strike strong style sub sup time tt u var wbr".split()
)
_FURNITURE_TAGS = frozenset(("nav", "aside", "footer", "figcaption", "dialog"))
_FURNITURE_NAMES = re.compile(
    r"(?<![a-z])(nav|menu|foot|sidebar|breadcrumb|comment(?!ary)|share|social|related|recommend"
    r"|promo|advert|ads?(?![a-z])|cookie|newsletter|subscri|copyright|login|popup|modal|caption)"
    r"|display: *none"
)

# Sizes are in UTF-8 bytes, in which a sentence is about as long in Chinese as in English.
_BLOCK_COST = 15  # higher sheds more labels and bylines, and also short lines that end an article
_LEAST_ARTICLE = 300  # with less than this, a page is a list or a note, and is kept whole
_LEAST_SHARE = 0.03  # so is a portal, whose longest prose is a blurb among hundreds of headlines


@dataclass(slots=True)
class _Block:
    text: str
    prose: int
    links: int


@dataclass(slots=True)
class _Page:
    """Receives the parser's events."""

    title: list[str] = field(default_factory=list)
    description: str = ""
    blocks: list[_Block] = field(default_factory=list)
    furniture: list[tuple[int, int]] = field(default_factory=list)  # ranges of blocks
    _open: list[int | None] = field(default_factory=list)  # for furniture, its first block
    _pieces: list[str] = field(default_factory=list)
    _linked: list[str] = field(default_factory=list)
    _unseen: int = 0
    _in_link: bool = False
    _in_title: bool = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        first = None
        self._unseen += tag in _UNSEEN
        if tag == "a":
            if self._linked and self._linked[-1] is self._pieces[-1]:  # links side by side
                self._pieces.append(" ")
            self._in_link = "href" in attributes
        elif tag == "meta":
            name = attributes.get("name") or attributes.get("property") or ""
            if name.lower() in ("description", "og:description"):
                self.description = self.description or attributes.get("content", "")
        elif tag not in _INLINE:
            self._end_block()
            self._in_title = tag == "title"
            names = " ".join(attributes.get(key, "") for key in ("class", "id", "role", "style"))
            if tag in _FURNITURE_TAGS or _FURNITURE_NAMES.search(names.lower()):
                first = len(self.blocks)
        self._open.append(first)
        if len(self._open) > HTML_DEPTH:
            raise Unreadable(f"it is nested deeper than the limit of {HTML_DEPTH:,} elements")

    def end(self, tag: str) -> None:
        self._unseen -= tag in _UNSEEN
        if tag == "a":
            self._in_link = False
        elif tag not in _INLINE:
            self._end_block()
            self._in_title = False
        if (first := self._open.pop()) is not None:
            self.furniture.append((first, len(self.blocks)))

    def data(self, text: str) -> None:
        if not self._unseen:
            (self.title if self._in_title else self._pieces).append(text)
            if self._in_link:
                self._linked.append(text)

    def close(self) -> None:
        self._end_block()

    def _end_block(self) -> None:
        if not self._pieces:
            return
        if text := _tidy("".join(self._pieces)):
            links = len(_tidy("".join(self._linked)).encode())
            self.blocks.append(_Block(text, len(text.encode()) - links, links))
        self._pieces.clear()
        self._linked.clear()


def page_row(id: str, decoding: Decoding, is_html: bool, data: bytes) -> Row:
    text = decoding.text(data)
    return {"id": id, "text": page_text(text) if is_html else text}


def page_text(html: bytes | str) -> str:
    """Title, description and body, as paragraphs, without saying the same thing twice."""
    title, description, body = page_parts(html)
    parts = [title, "" if description in body else description, body.removeprefix(f"{title}\n\n")]
    return "\n\n".join(filter(None, dict.fromkeys(parts)))


def page_parts(html: bytes | str) -> tuple[str, str, str]:
    from lxml import etree

    text = html if isinstance(html, str) else Decoding().text(html)
    page = _Page()
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True, no_network=True)
    etree.fromstring(clean(text).encode() or b" ", parser)
    body = "\n\n".join(block.text for block in _body(page))
    return _tidy("".join(page.title)), _tidy(page.description), body


def _tidy(text: str) -> str:
    return " ".join(text.split())


def _body(page: _Page) -> list[_Block]:
    blocks, furniture = page.blocks, _furniture(page)
    start, end = _best_run(
        [
            -_size([block]) / 4 if aside else block.prose - block.links - _BLOCK_COST
            for block, aside in zip(blocks, furniture, strict=True)
        ]
    )
    article = [
        blocks[i]
        for i in range(start, end)
        if not furniture[i] and 4 * blocks[i].prose > blocks[i].links
    ]
    if _size(article) >= max(_LEAST_ARTICLE, _LEAST_SHARE * _size(blocks)):
        return article
    rest = [block for block, aside in zip(blocks, furniture, strict=True) if not aside]
    # A page that is nearly all menus or comments is about just those.
    return rest if 4 * _size(rest) >= _size(blocks) else blocks


def _size(blocks: list[_Block]) -> int:
    return sum(block.prose + block.links for block in blocks)


def _furniture(page: _Page) -> list[bool]:
    """For each block, whether it is inside a menu, a footer or the like."""
    before = [0, *accumulate(block.prose for block in page.blocks)]
    steps = [0] * len(before)
    for start, end in page.furniture:
        # What holds most of the prose is a wrapper, with a name such as "has-sidebar".
        if 2 * (before[end] - before[start]) <= max(before[-1], _LEAST_ARTICLE):
            steps[start] += 1
            steps[end] -= 1
    return [depth > 0 for depth in accumulate(steps[:-1])]


def _best_run(scores: list[float]) -> tuple[int, int]:
    """The range with the greatest sum (Kadane's algorithm)."""
    best, run, total, start = 0.0, (0, 0), 0.0, 0
    for position, score in enumerate(scores):
        if total <= 0:
            total, start = 0.0, position
        total += score
        if total > best:
            best, run = total, (start, position + 1)
    return run
