"""Find the sentences of a text, in time linear in its length."""

from collections.abc import Iterator

import regex
import sentencex

Span = tuple[int, int]

# Bytes. A longer run (Thai, a transcript) is cut, so that passages can be of a readable size.
_LONGEST_SENTENCE = 900
# Lines wrapped to fit a screen have this many bytes. Shorter ones are headings or list items.
_WRAPPED = range(55, 130)
# Characters split at one time. sentencex slows down on more.
_WINDOW = 4_000

_LINE = regex.compile(r"\S(?:[^\n\r\f\u2028\u2029]*\S)?")
_CLOSED = regex.compile(r"""(?r)[\p{Sentence_Terminal}…][\s\p{Pe}\p{Pf}"'`]*\Z""")
_PAUSES = regex.compile(r"(?r)[;；:：,，]\s|[；，]"), regex.compile(r"(?r)\s")


def sentences(text: str, lang: str | None) -> list[Span]:
    """Spans in order, which hold all of the text but the white space between them."""
    return [
        piece
        for block in _blocks(text)
        for sentence in _split(text, block, lang or "en")
        for piece in _shorten(text, sentence)
    ]


def size(text: str, span: Span) -> int:
    """Bytes of UTF-8, which follow the amount said more evenly across scripts than characters."""
    return len(text[span[0] : span[1]].encode())


def line_breaks(text: str, above: Span, below: Span) -> int:
    return len(f".{text[above[1] : below[0]]}.".splitlines()) - 1


def is_closed(text: str, span: Span) -> bool:
    """Whether the span ends as a sentence does, and a heading does not."""
    return _CLOSED.match(text, *span) is not None


def _blocks(text: str) -> list[Span]:
    """Lines, joined where one runs on into the next."""
    blocks: list[Span] = []
    above = (0, 0)
    for match in _LINE.finditer(text):
        line = match.span()
        if blocks and _runs_on(text, above, line):
            blocks[-1] = blocks[-1][0], line[1]
        else:
            blocks.append(line)
        above = line
    return blocks


def _runs_on(text: str, above: Span, line: Span) -> bool:
    if is_closed(text, above) or line_breaks(text, above, line) > 1:
        return False
    first = text[line[0]]
    return first.islower() or (first.isalpha() and size(text, above) in _WRAPPED)


def _split(text: str, block: Span, lang: str) -> Iterator[Span]:
    start, end = block
    while start < end:
        stop = min(start + _WINDOW, end)
        found = sentencex.get_sentence_boundaries(lang, text[start:stop])
        ends = [*(start + sentence["start_index"] for sentence in found[1:]), stop]
        if stop < end and len(ends) > 1:
            ends.pop()  # the window may have cut it, so it opens the next
        elif stop < end:
            ends = [_pause(text, start, stop)]
        for cut in ends:
            yield start, cut
            start = cut


def _shorten(text: str, span: Span) -> Iterator[Span]:
    start, end = span
    while start < end:
        cut = end
        if (length := size(text, (start, end))) > _LONGEST_SENTENCE:
            # Well under the limit: with no sentence ends to go by, more places to cut are better.
            cut = _pause(text, start, start + (end - start) * _LONGEST_SENTENCE // (2 * length))
        piece = text[start:cut]
        if piece.strip():
            yield cut - len(piece.lstrip()), start + len(piece.rstrip())
        start = cut


def _pause(text: str, start: int, stop: int) -> int:
    """The last place in the span's second half at which a reader would pause."""
    for pattern in _PAUSES:
        if match := pattern.search(text, (start + stop) // 2, stop):
            return match.end()
    return stop
