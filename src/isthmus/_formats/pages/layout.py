"""HTML as a reader sees it: blocks of text, with how much of each is links."""

import re
from collections.abc import Mapping
from functools import lru_cache

from isthmus._core.records import clean

_UNSEEN = "script style noscript noembed noframes template svg iframe select textarea button rt rp"
_INLINE = (
    "abbr b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr q rb ruby s "
    "samp small span strike strong sub sup time tt u var wbr"
)
_KINDS = {
    **dict.fromkeys(_UNSEEN.split(), "unseen"),
    **dict.fromkeys(_INLINE.split(), "inline"),
    **{tag: tag for tag in ("a", "meta", "title")},
}
_FURNITURE_TAGS = frozenset(("nav", "aside", "footer", "figcaption", "dialog"))
_FURNITURE_NAMES = re.compile(
    r"[^a-z](nav|menu|foot|sidebar|breadcrumb|comment(?!ary)|share|social|related|recommend"
    r"|promo|advert|ads?(?![a-z])|cookie|newsletter|subscri|copyright|login|popup|modal|caption)"
    r"|display: *none"
)


class Layout:
    """For each block its text, its size and the size of its links. Furniture is ranges of them.

    It is filled by the events of lxml's parser. A tree would end at a depth of 2,048, and the
    parsers that follow the HTML standard take quadratic time on deep nesting.
    """

    def __init__(self) -> None:
        self.title = self.description = ""
        self.texts: list[str] = []
        self.sizes: list[int] = []
        self.links: list[int] = []
        self.furniture: list[tuple[int, int]] = []
        self._pieces: list[str] = []  # of the block that is being read
        self.data = self._pieces.append
        self._open: list[tuple[str, int]] = []  # each element's kind, and where it began
        self._is_unseen = False
        self._link: int | None = None  # the piece at which the open link began
        self._linked = 0
        self._after_link = -1

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        kind, place = "inline" if self._is_unseen else _KINDS.get(tag, "block"), len(self._pieces)
        if kind == "block":
            if place:
                self._end_block()
            place = len(self.texts)
            if tag in _FURNITURE_TAGS or (attributes and _is_furniture(attributes)):
                kind = "furniture"
        elif kind == "a" and "href" in attributes and self._link is None:
            if place == self._after_link:  # two links side by side
                self.data(" ")
            kind, self._link = "link", place
        elif kind in ("unseen", "title"):
            self._is_unseen = True
        elif kind == "meta" and not self.description:
            name = attributes.get("name") or attributes.get("property") or ""
            if name.lower() in ("description", "og:description"):
                self.description = _tidy(attributes.get("content") or "")
        self._open.append((kind, place))

    def end(self, tag: str) -> None:
        kind, place = self._open.pop()
        if kind in ("block", "furniture"):
            if self._pieces:
                self._end_block()
            if kind == "furniture":
                self.furniture.append((place, len(self.texts)))
        elif kind == "link":
            self._count_link()
            self._link, self._after_link = None, len(self._pieces)
        elif kind in ("unseen", "title"):
            if kind == "title":
                self.title = self.title or _tidy("".join(self._pieces[place:]))
            del self._pieces[place:]
            self._is_unseen = False

    def close(self) -> "Layout":
        self._end_block()
        return self

    def _count_link(self) -> None:
        self._linked += len(_tidy("".join(self._pieces[self._link :])).encode())

    def _end_block(self) -> None:
        if text := " ".join("".join(self._pieces).split()):
            if self._link is not None:
                self._count_link()
            self.texts.append(text)
            self.sizes.append(len(text.encode()))
            self.links.append(self._linked)
        self._pieces.clear()
        self._link, self._linked, self._after_link = self._link and 0, 0, -1


def lay_out(html: str) -> Layout:
    from lxml import etree

    parser = etree.HTMLParser(target=Layout(), encoding="utf-8", huge_tree=True)
    return etree.fromstring(clean(html).encode() or b" ", parser)


def _is_furniture(attributes: Mapping[str, str]) -> bool:
    for key in ("class", "id", "role", "style"):
        if key in attributes and _names_furniture(attributes[key]):
            return True
    return False


@lru_cache(maxsize=4096)
def _names_furniture(name: str) -> bool:
    return bool(_FURNITURE_NAMES.search(f" {name.lower()}"))


def _tidy(text: str) -> str:
    return " ".join(text.split())
