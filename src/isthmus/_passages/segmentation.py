"""Cut a text into passages."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from isthmus._core.errors import Error
from isthmus._passages.cohesion import cohesive_cuts
from isthmus._passages.sentences import Span, sentences, size

if TYPE_CHECKING:
    from isthmus._models.encoders.vectors import WordVectors

DEFAULT = "cohesion"
METHODS = (DEFAULT, "texttiling")

_BATCH = 500_000  # characters; more save little time, and hold more words in memory
_SHORT = 450  # bytes, some 75 English words: too little to tell a change of subject from chance


def segment(
    text: str, lang: str | None, *, method: str = DEFAULT, vectors: "WordVectors | None" = None
) -> list[Span]:
    """Spans of whole sentences, which hold all of the text but the white space between them."""
    return next(segment_each([(text, lang)], method=method, vectors=vectors))


def segment_each(
    texts: Iterable[tuple[str, str | None]],
    *,
    method: str = DEFAULT,
    vectors: "WordVectors | None" = None,
) -> Iterator[list[Span]]:
    """The same for many texts, each with its language, and quicker."""
    if method not in METHODS:
        raise Error(f"There is no segmentation method {method!r}. Use {' or '.join(METHODS)}.")
    for batch in _batches(texts):
        split = [(text, lang, _sentences(text, lang)) for text, lang in batch]
        long = [each for each in split if len(each[2]) > 1]
        if method == DEFAULT:
            found = iter(cohesive_cuts(long, vectors))
        else:
            from isthmus._passages.texttiling import tile_cuts  # scipy.signal takes a second

            found = (tile_cuts(text, spans, lang) for text, lang, spans in long)
        for _, _, spans in split:
            yield _joined(spans, next(found)) if len(spans) > 1 else spans


def _batches(texts: Iterable[tuple[str, str | None]]) -> Iterator[list[tuple[str, str | None]]]:
    batch, characters = [], 0
    for text, lang in texts:
        batch.append((text, lang))
        if (characters := characters + len(text)) >= _BATCH:
            yield batch
            batch, characters = [], 0
    yield batch


def _sentences(text: str, lang: str | None) -> list[Span]:
    """A short text counts as one."""
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    if end - start <= _SHORT and size(text, (start, end)) <= _SHORT:
        return [(start, end)] if end else []
    spans = sentences(text, lang)
    return _joined(spans, []) if sum(size(text, span) for span in spans) <= _SHORT else spans


def _joined(spans: list[Span], cuts: list[int]) -> list[Span]:
    bounds = pairwise([0, *cuts, len(spans)])
    return [(spans[first][0], spans[stop - 1][1]) for first, stop in bounds]
