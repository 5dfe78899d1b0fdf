"""The text of a web page: its title, its description, and its body without the boilerplate.

The page is cut into blocks. Prose counts for a block, and links and page furniture count against
it; the article is the run of blocks with the highest total.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import unescape
from html.entities import html5
from itertools import accumulate, compress, count, pairwise
from operator import add, sub
from typing import TYPE_CHECKING, NamedTuple

from isthmus._core.records import clean
from isthmus._formats.decoding import Decoding
from isthmus._formats.entries import Row

if TYPE_CHECKING:
    from turbohtml import Document, Node

_UNSEEN = (
    "script, style, noscript, noembed, noframes, template, svg, iframe, select, textarea, button, "
    "rt, rp, title"
)
_INLINE = (
    "abbr, b, bdi, bdo, big, cite, code, data, del, dfn, em, font, i, img, ins, kbd, label, mark, "
    "meta, nobr, q, rb, ruby, s, samp, small, span, strike, strong, sub, sup, time, tt, u, var, "
    "wbr, a:not([href])"
)
_FURNITURE_TAGS = frozenset(("nav", "aside", "footer", "figcaption", "dialog"))
_FURNITURE_NAMES = re.compile(
    r"[^a-z](nav|menu|foot|sidebar|breadcrumb|comment(?!ary)|share|social|related|recommend"
    r"|promo|advert|ads?(?![a-z])|cookie|newsletter|subscri|copyright|login|popup|modal|caption)"
    r"|display: *none"
)
_MARKED = {"a": ["link"], "aside": ["furniture"]}
# A whole tag that web pages use. `<3`, `a < b`, `a<b and c>d` and `List<T>` are none.
_MARKUP = re.compile(
    r"<(?:/(?:[abipsu]|div|span|em|strong|font|h[1-6]|li|[ou]l|t[dhr]|table|blockquote|code|pre"
    r"|su[bp]|section|article|body|html|script|style)\s*|(?:br|hr|p)\s*/?"
    r"|(?:a|br|div|font|img|p|span)\s+[\w-]+=[^<>]*)>",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,30});")

# Sizes are in UTF-8 bytes, in which a sentence is about as long in Chinese as in English.
_BLOCK_COST = 15  # higher sheds more labels and bylines, and also short lines that end an article
_LEAST_ARTICLE = 300  # with less than this, a page is a list or a note, and is kept whole
_LEAST_SHARE = 0.03  # so is a portal, whose longest prose is a blurb among hundreds of headlines


class _Blocks(NamedTuple):
    """For each block its text, its size and the size of its links. Furniture is ranges of them."""

    texts: list[str]
    sizes: list[int]
    links: list[int]
    furniture: list[tuple[int, int]]


def page_row(fields: Row, decoding: Decoding, charset: str | None, data: bytes) -> Row:
    return fields | {"text": page_text(decoding.page(data, charset))}


def page_text(html: bytes | str) -> str:
    """Title, description and body, as paragraphs, without saying the same thing twice."""
    title, description, body = page_parts(html)
    parts = [title, "" if description in body else description, body.removeprefix(f"{title}\n\n")]
    return "\n\n".join(filter(None, dict.fromkeys(parts)))


def page_parts(html: bytes | str) -> tuple[str, str, str]:
    tree = parse(html if isinstance(html, str) else Decoding().page(html))
    title = tree.select_one("title")
    heading = title.text if title and not title.closest("svg") else ""
    metas = tree.select('meta[name=description i], meta[property="og:description" i]')
    description = next(filter(None, (meta.attr("content") for meta in metas)), "")
    blocks = _cut(tree)
    body = "\n\n".join(_tidy(blocks.texts[i]) for i in _body(blocks))
    return _tidy(heading), _tidy(description), body


def fragment_text(text: str) -> str:
    """What a cell says, without the HTML that it came in. Other text is left as it is."""
    if _MARKUP.search(text):
        return "\n\n".join(paragraphs(parse(text)))
    return _ENTITY.sub(lambda found: _character(found[0]), text)


def _character(entity: str) -> str:
    return unescape(entity) if entity[1] == "#" else html5.get(entity[1:], entity)


def parse(html: str) -> "Document":
    import turbohtml

    return turbohtml.parse(
        html, positions=False, scripting=True, allow_declarative_shadow_roots=False
    )


def paragraphs(node: "Node") -> list[str]:
    """All the text that a reader sees in a node, which is altered on the way."""
    return list(map(_tidy, _cut(node).texts))


def _cut(node: "Node") -> _Blocks:
    """Walking the tree in Python would cost several times its parse, so the library lays it out."""
    text, spans = _simplified(node).to_annotated_text(_MARKED)
    text = clean(text)
    edges = [0, len(text)]
    for start, end, kind in spans:
        if kind == "link" and start < end:
            edges += start, end
    edges.sort()
    pieces = [text[start:end] for start, end in pairwise(edges)]
    # Every other piece is a link. Two side by side get a space.
    pieces[2:-1:2] = [between or " " for between in pieces[2:-1:2]]
    lines = list(map(str.strip, "".join(pieces).split("\n")))
    pieces[::2] = ["\n" * between.count("\n") for between in pieces[::2]]
    linked = map(str.strip, compress("".join(pieces).split("\n"), lines))
    ends = list(compress(map(add, accumulate(map(len, text.split("\n"))), count()), lines))
    furniture = [
        (bisect_right(ends, start), bisect_right(ends, end))
        for start, end, kind in spans
        if kind == "furniture" and start < end
    ]
    texts = list(filter(None, lines))
    return _Blocks(texts, _sizes(texts), _sizes(linked), furniture)


def _sizes(texts: Iterable[str]) -> list[int]:
    return list(map(len, map(str.encode, texts)))


def _simplified(node: "Node") -> "Node":
    """With no elements but `a`, `br`, `aside` for furniture, and `div` for every other block."""
    node.remove(_UNSEEN).strip_tags(_INLINE)
    for element in node.select(":not(a, br, div)"):
        element.tag = "aside" if element.tag in _FURNITURE_TAGS else "div"
    for key in ("class", "id", "role", "style"):
        for element in node.select(f"div[{key}]"):
            if _names_furniture(element.attr(key)):
                element.tag = "aside"
    return node


@lru_cache(maxsize=4096)
def _names_furniture(name: str) -> bool:
    return bool(_FURNITURE_NAMES.search(f" {name.lower()}"))


def _tidy(text: str) -> str:
    return " ".join(text.split())


def _body(blocks: _Blocks) -> Sequence[int]:
    """The positions of the blocks to keep."""
    sizes, links, furniture = blocks.sizes, blocks.links, _in_furniture(blocks)
    start, end = _best_run(
        [
            -size / 4 if aside else size - 2 * linked - _BLOCK_COST
            for size, linked, aside in zip(sizes, links, furniture, strict=True)
        ]
    )
    article = [i for i in range(start, end) if not furniture[i] and links[i] < 0.8 * sizes[i]]
    if sum(sizes[i] for i in article) >= max(_LEAST_ARTICLE, _LEAST_SHARE * sum(sizes)):
        return article
    rest = [i for i, aside in enumerate(furniture) if not aside]
    # A page that is nearly all menus or comments is about just those.
    return rest if 4 * sum(sizes[i] for i in rest) >= sum(sizes) else range(len(sizes))


def _in_furniture(blocks: _Blocks) -> list[bool]:
    """For each block, whether it is inside a menu, a footer or the like."""
    prose_before = [0, *accumulate(map(sub, blocks.sizes, blocks.links))]
    steps = [0] * len(prose_before)
    # What holds most of the prose is a wrapper, with a name such as "has-sidebar".
    most = max(prose_before[-1], _LEAST_ARTICLE) / 2
    for start, end in blocks.furniture:
        if prose_before[end] - prose_before[start] <= most:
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
