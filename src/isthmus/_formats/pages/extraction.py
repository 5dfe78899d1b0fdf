"""The text of a web page: its title, its description, and its body without the boilerplate.

The page is cut into blocks. Prose counts for a block, and links and page furniture count against
it; the article is the run of blocks with the highest total.
"""

import re
from collections.abc import Sequence
from html import unescape
from html.entities import html5
from itertools import accumulate
from operator import sub

from isthmus._formats.decoding import Decoding
from isthmus._formats.entries import Row
from isthmus._formats.pages.layout import Layout, lay_out
from isthmus._formats.streams import check_marks

# A whole tag that web pages use. `<3`, `a < b`, `a<b and c>d` and `List<T>` are none.
_MARKUP = re.compile(
    r"<(?:/(?:[abipsu]|div|span|em|strong|font|h[1-6]|li|[ou]l|t[dhr]|table|blockquote|code|pre"
    r"|su[bp]|section|article|body|html|script|style)\s*|(?:br|hr|p)\s*/?"
    r"|(?:a|br|div|font|img|p|span)\s+[\w-]+=[^<>]*)>",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
_CHARSET = re.compile(rb"""<meta\s[^<>]*charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)

# Sizes are in UTF-8 bytes, in which a sentence is about as long in Chinese as in English.
_BLOCK_COST = 15  # higher sheds more labels and bylines, and also short lines that end an article
_LEAST_ARTICLE = 300  # with less than this, a page is a list or a note, and is kept whole
_LEAST_SHARE = 0.03  # so is a portal, whose longest prose is a blurb among hundreds of headlines


def page_row(fields: Row, decoding: Decoding, charset: str | None, data: bytes) -> Row:
    return fields | {"text": page_text(markup(data, decoding, charset))}


def markup(data: bytes, decoding: Decoding, charset: str | None = None) -> str:
    """`charset` is that of a header, which outranks the page's own."""
    check_marks(data.count(b"<"))
    meta = _CHARSET.search(data, 0, 10_000)
    return decoding.text(data, charset or (meta[1].decode() if meta else None))


def page_text(html: bytes | str) -> str:
    """Title, description and body, as paragraphs, without saying the same thing twice."""
    title, description, body = page_parts(html)
    parts = [title, "" if description in body else description, body.removeprefix(f"{title}\n\n")]
    return "\n\n".join(filter(None, dict.fromkeys(parts)))


def page_parts(html: bytes | str) -> tuple[str, str, str]:
    page = lay_out(html if isinstance(html, str) else markup(html, Decoding()))
    return page.title, page.description, "\n\n".join(page.texts[i] for i in _body(page))


def fragment_text(text: str) -> str:
    """What a cell says, without the HTML that it came in. Other text is left as it is."""
    if _MARKUP.search(text):
        return "\n\n".join(lay_out(text).texts)
    return _ENTITY.sub(lambda found: _character(found[0]), text)


def _character(entity: str) -> str:
    return unescape(entity) if entity[1] == "#" else html5.get(entity[1:], entity)


def _body(blocks: Layout) -> Sequence[int]:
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


def _in_furniture(blocks: Layout) -> list[bool]:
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
