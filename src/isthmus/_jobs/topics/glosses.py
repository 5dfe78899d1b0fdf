"""Text as a reader sees it: the query's words marked, and foreign words glossed."""

from collections.abc import Collection
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from isthmus._classify.glossary import Glossary
from isthmus._passages.search import Search
from isthmus._text.analyzer import tokens
from isthmus._workspace.search.retrieval import Retriever

_OWN_WORDS = 20_000  # the commonest in the reader's language, which choose among a word's senses


class Piece(NamedTuple):
    text: str
    marked: bool = False
    gloss: str | None = None


class Annotator:
    """Glosses come from the lexicon alone: guesses by word vector were too often wrong to read."""

    def __init__(self, retriever: Retriever, search: Search, reader: str) -> None:
        self._lexicon, self._index = retriever.lexicon(), search.index
        self._reader, self._gloss = reader, cache(self._look_up)

    def pieces(self, text: str, lang: str, marks: Collection[int] = ()) -> list[Piece]:
        """Pieces that join to `text`. Words that start at one of `marks` are marked."""
        found, done = [], 0
        for term, _, start, end in tokens(text, lang):
            gloss = self._gloss(term, lang)
            if start >= done and (gloss or start in marks):
                found += [Piece(text[done:start]), Piece(text[start:end], start in marks, gloss)]
                done = end
        return [piece for piece in [*found, Piece(text[done:])] if piece.text]

    def _look_up(self, term: str, lang: str) -> str | None:
        if self._lexicon.table(lang, self._reader) is None:  # then no word need be counted
            return None
        return self._glossary.glosses([(term, term)], lang, None)[0]

    @cached_property
    def _glossary(self) -> Glossary:
        words, terms = self._index.words(self._reader)
        commonest = zip(words[:_OWN_WORDS][::-1], terms[:_OWN_WORDS][::-1], strict=True)
        own = {term: (word, self._index.frequency(term, self._reader)) for word, term in commonest}
        return Glossary(self._reader, own, self._lexicon)


def annotator(retriever: Retriever, reader: str) -> Annotator:
    """The same one, with the glosses that it has found, until documents are added or removed."""
    return _annotator(retriever, retriever.refresh(), reader)


_annotator = lru_cache(2)(Annotator)
