"""The terms of one language's passages, and those among them that are like a word."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from isthmus._core.archive import State
from isthmus._core.arrays import Array, reciprocal, unit_rows
from isthmus._models.encoders.vectors import Spelling, WordVectors
from isthmus._passages.search_index import Index
from isthmus._text.scripts import HAN

_HAN_WORD = re.compile(f"[{HAN}]+")
_EMBEDDED_WORDS = 30_000  # the most widespread: more find rarer words, and slow every search
_OVERLAP = 0.7  # what sharing characters is worth beside being the same word
_ROOT = 5  # letters at the start that two words share if one comes from the other


@dataclass(frozen=True)
class Likeness:
    """Of `word` to the embedded words of `vocabulary`, by their vectors.

    A cosine is `doubtful` if it may come from spelling alone, as that of xqzzy and xbox does. A
    word `is_whole` if the model has a vector for it, and not only for its pieces.
    """

    word: str
    is_whole: bool
    vocabulary: "Vocabulary"
    cosines: Array
    doubtful: Array

    def nearest(self, count: int) -> Iterator[tuple[str, float, bool]]:
        """Terms, the nearest first, with their cosines and whether those can be trusted."""
        count = min(count, len(self.cosines))
        for row in np.argpartition(-self.cosines, range(count))[:count].tolist() if count else ():
            word, term = self.vocabulary.words[row], self.vocabulary.stems[row]
            is_kin = word[:_ROOT] == self.word[:_ROOT]
            yield term, float(self.cosines[row]), is_kin or not self.doubtful[row]

    def cosine(self, term: str) -> float | None:
        """None if it is doubtful, or the term too rare to be embedded."""
        row = self.vocabulary.rows[term]
        is_known = row < len(self.cosines) and not self.doubtful[row]
        return float(self.cosines[row]) if is_known else None


class Vocabulary:
    """What takes long to work out for all of its words is kept with the index."""

    def __init__(self, index: Index, lang: str) -> None:
        self._index, self._lang = index, lang
        self.words, self.stems = index.words(lang)
        # Each term's row is that of its first spelling.
        self.rows = dict(zip(self.stems[::-1], range(len(self.stems))[::-1], strict=True))
        self._embedding = cache(self._embed)
        self._holders = cache(self._find_holders)

    def overlapping(self, term: str) -> Iterator[tuple[str, float]]:
        """Chinese terms that hold this one, or are held by it, weighted by what they share.

        Where a word ends is the segmenter's guess: 地震 must also find 大地震.
        """
        if not _HAN_WORD.fullmatch(term):
            return
        for other in self._holders(term[0]):
            if term in other:
                yield other, _OVERLAP * (len(term) / len(other)) ** 0.5
        for size in range(2, len(term)):
            for start in range(len(term) - size + 1):
                if (part := term[start : start + size]) in self.rows:
                    yield part, _OVERLAP * (size / len(term)) ** 0.5

    def likeness(self, words: Sequence[str], vectors: WordVectors) -> list[Likeness]:
        own, rows, scales, own_spelled = self._embedding(vectors)
        asked = vectors.spell(words)
        units = unit_rows(asked.sums(vectors.rows(asked.ids)))
        cosines = own.sums(rows @ units.T).T * scales
        found = []
        for row, is_spelled in enumerate(asked.spelled_out(words)):
            held = asked.ids[asked.columns[asked.ends[row] : asked.ends[row + 1]]]
            doubtful = (own.sums(np.isin(own.ids, held)) > 0) | is_spelled | own_spelled
            found.append(Likeness(words[row], len(held) == 1, self, cosines[row], doubtful))
        return found

    def _embed(self, vectors: WordVectors) -> tuple[Spelling, Array, Array, Array]:
        """With the pieces' vectors, what makes each word's of length one, and those spelled out."""

        def derive() -> State:
            words = self.words[:_EMBEDDED_WORDS]
            spelling = vectors.spell(words)
            lengths = np.linalg.norm(spelling.sums(vectors.rows(spelling.ids)), axis=1)
            spelled = spelling.spelled_out(words)
            return {"spelling": list(spelling), "scales": reciprocal(lengths), "spelled": spelled}

        state = self._index.derived(self._lang, vectors.identity, derive)
        spelling = Spelling(*state["spelling"])
        return spelling, vectors.rows(spelling.ids), state["scales"], state["spelled"]

    def _find_holders(self, character: str) -> list[str]:
        text, found = self._joined, []
        end = 0
        while (place := text.find(character, end)) >= 0:
            end = text.index(" ", place)
            found.append(text[text.rindex(" ", 0, place) + 1 : end])
        return list(filter(_HAN_WORD.fullmatch, found))

    @cached_property
    def _joined(self) -> str:
        return f" {' '.join(self.rows)} "
