"""Text as a reader sees it: the query's words marked, and foreign words glossed."""

from collections.abc import Collection, Iterable
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from isthmus._classify.glossary import Glossary
from isthmus._passages.search import Search
from isthmus._passages.search_terms import acronyms
from isthmus._text.analyzer import Token, tokens
from isthmus._text.negation import glossed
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
        words = [*self._words(text, lang), *((token, None) for token in acronyms(text))]
        for (_, _, start, end), gloss in sorted(words, key=lambda word: word[0].start):
            marked = any(start <= mark < end for mark in marks)
            if start >= done and (gloss or marked):
                found += [Piece(text[done:start]), Piece(text[start:end], marked, gloss)]
                done = end
        return [piece for piece in [*found, Piece(text[done:])] if piece.text]

    def _words(self, text: str, lang: str) -> Iterable[tuple[Token, str | None]]:
        if self._lexicon.table(lang, self._reader) is None:
            return ((token, None) for token in tokens(text, lang))
        return glossed(text, lang, lambda term: self._gloss(term, lang))

    def _look_up(self, term: str, lang: str) -> str | None:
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
