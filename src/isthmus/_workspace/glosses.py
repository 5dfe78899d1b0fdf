"""Text as a reader sees it: the query's words marked, and foreign words glossed."""

from collections.abc import Collection
from functools import cached_property, lru_cache
from typing import NamedTuple

from isthmus._classify.glossary import Glossary
from isthmus._passages.search import Search
from isthmus._text.analyzer import stems, tokens
from isthmus._workspace.workspace import Workspace

_OWN_WORDS = 20_000  # the commonest in the reader's language, which choose among a word's senses
_GUESS = "≈"


class Piece(NamedTuple):
    text: str
    marked: bool = False
    gloss: str | None = None


class Annotator:
    """Glosses come from the lexicon. Where it lacks the language, they are guessed by vector."""

    def __init__(self, workspace: Workspace, search: Search, reader: str) -> None:
        self._retriever, self._index, self._reader = workspace._retriever, search.index, reader
        self._known: dict[str, dict[str, str | None]] = {}

    def pieces(self, text: str, lang: str, marks: Collection[int] = ()) -> list[Piece]:
        """Pieces that join to `text`. Words that start at one of `marks` are marked."""
        words, known = tokens(text, lang), self._known.setdefault(lang, {})
        new = {x.term: x.word for x in words if x.term not in known and not x.term.isdigit()}
        if new and lang != self._reader:
            known.update(zip(new, self._glosses(new, lang), strict=True))
        found, done = [], 0
        for term, _, start, end in words:
            if start >= done and (known.get(term) or start in marks):
                word = Piece(text[start:end], start in marks, known.get(term))
                found += [Piece(text[done:start]), word]
                done = end
        return [piece for piece in [*found, Piece(text[done:])] if piece.text]

    def _glosses(self, words: dict[str, str], lang: str) -> list[str | None]:
        table = self._retriever.lexicon().table(lang, self._reader)
        if table is None:
            guesses = self._glossary.glosses(list(words.items()), lang, self._retriever.vectors())
            return [guess and _GUESS + guess for guess in guesses]

        def gloss(term: str) -> str | None:
            # A lone character of a longer word misleads more often than it helps.
            parts = [(part, part) for part in table.parts(term) if part == term or len(part) > 1]
            return " ".join(filter(None, self._glossary.glosses(parts, lang, None))) or None

        return list(map(gloss, words))

    @cached_property
    def _glossary(self) -> Glossary:
        words = self._index.words(self._reader)[:_OWN_WORDS][::-1]
        own = {
            term: (word, self._index.frequency(term, self._reader))
            for term, word in zip(stems(words, self._reader), words, strict=True)
        }
        return Glossary(self._reader, own, self._retriever.lexicon())


def annotator(workspace: Workspace, reader: str) -> Annotator:
    """The same one, with the glosses that it has found, until documents are added or removed."""
    return _annotator(workspace, workspace._retriever.refresh(), reader)


_annotator = lru_cache(2)(Annotator)
