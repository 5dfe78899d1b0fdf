"""Whole words of the labelled language for the words of another: none rather than a wild one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import TYPE_CHECKING

from isthmus._core.arrays import unit_rows
from isthmus._core.mapping import batches
from isthmus._models.lexicons.lexicon import Lexicon, Table
from isthmus._text.analyzer import terms

if TYPE_CHECKING:
    from isthmus._models.encoders.vectors import WordVectors

_COMMONEST = 10_000  # labelled-set words that a gloss by vector is chosen from: time against reach
_OPENING = 0.6  # a word that is less of another than this is only its first syllable
_NEAR = 0.35  # the cosine below which the nearest word is more often misleading than not
_TRUST = 0.5  # the power of a sense's documents: at 1, a common word of English would always win

# The segmenter leaves numerals, "this", "very" and particles stuck to a word, as in 一分钟.
_BEFORE, _AFTER = "第一二三四五六七八九十两几个这那每该此本各很更最太", "们的地得了着过"


@dataclass(frozen=True)
class Glossary:
    """`own[term]` is a word of the labelled set, in `lang`, and how many documents hold it."""

    lang: str
    own: Mapping[str, tuple[str, float]]
    lexicon: Lexicon | None

    def glosses(
        self, words: Sequence[tuple[str, str]], lang: str, vectors: "WordVectors | None"
    ) -> list[str | None]:
        """For each (term, spelling): from the lexicon, else the nearest own word by vector."""
        if lang == self.lang:
            return [None] * len(words)
        table = self.lexicon and self.lexicon.table(lang, self.lang)
        if table:
            return [self._translated(term, lang, table) for term, _ in words]
        if vectors and self.own:
            return self._nearest([spelling for _, spelling in words], vectors)
        return [None] * len(words)

    def _translated(self, term: str, lang: str, table: Table) -> str | None:
        """A word that the lexicon lacks is glossed only if it is plainly made of whole words."""
        if term.isdigit():
            return None
        bare = term.lstrip(_BEFORE).rstrip(_AFTER)
        if term in table.senses or term in table.rows:
            return self._sense(term, lang) or (self._sense(bare, lang) if bare[1:] else None)
        if bare != term:
            return self._sense(bare, lang)
        parts = table.parts(term)
        if "".join(parts) != term or any(len(part) == 1 for part in parts):
            return None
        senses = [self._sense(part, lang) for part in parts]
        return " ".join(filter(None, senses)) if all(senses) else None

    def _sense(self, term: str, lang: str) -> str | None:
        """The sense with the most weight * (1 + own documents that hold its words) ** _TRUST."""
        assert self.lexicon
        senses = self.lexicon.senses(term, lang, self.lang)
        if len(senses) < 2 or not self.own:
            return next(iter(senses), None)
        return max(senses, key=lambda x: senses[x] * (1 + self._documents(x)) ** _TRUST)

    def _documents(self, sense: str) -> float:
        """A sense of stop words alone is as common as any."""
        held = (self.own[x][1] if x in self.own else 0 for x in terms(sense, self.lang))
        return min(held, default=len(self.own))

    def _nearest(self, spellings: list[str], vectors: "WordVectors") -> list[str | None]:
        ranked = sorted(self.own.values(), key=lambda word: -word[1])[:_COMMONEST]
        words = [word for word, _ in ranked if len(word.encode()) > 2 and not word.isdigit()]
        # Words of several pieces would match by a shared ending, whatever they mean.
        words = list(compress(words, vectors.pieces(words)[1].sum(axis=1) == 1))
        if not words:
            return [None] * len(spellings)
        known = vectors.directions(words)
        known = unit_rows(known - known.mean(axis=0))
        found = []
        for batch in batches(spellings, 2_000):
            cosines = vectors.directions(batch) @ known.T
            for word, row in zip(batch, cosines, strict=True):
                best = words[row.argmax()]
                is_opening = word.startswith(best) and len(best) < _OPENING * len(word)
                found.append(best if row.max() >= _NEAR and not is_opening else None)
        return found
