"""The terms of one language's passages that a query's word stands for, each with a weight."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from isthmus._core.errors import log
from isthmus._models.encoders.vectors import WordVectors
from isthmus._models.lexicons.compact import known_parts
from isthmus._passages.search_index import NO_LANGUAGE, Index
from isthmus._passages.search_lexicon import SearchLexicon
from isthmus._passages.search_vocabulary import Likeness, Vocabulary
from isthmus._text import analyzer
from isthmus._text.negation import holds_negation

_TERMS_A_WORD = 32  # more catch rarer translations, and slow the index down
_SURE = 0.2  # a term of less weight adds to a hit's score, but alone makes no hit
_FAINT = 0.05  # a term of less weight is not worth a look in the index
_NEIGHBOURS = 5  # by their vectors; further ones add more noise than meaning
_UNRELATED = 0.2  # the cosine that a word reaches with another language's by chance
_SAME_SUBJECT = 0.3  # the cosine of words of one language that merely occur together
_SHARED_SENSES = 0.6  # what having all the same translations says for being synonyms
_SHORT_FOR = 0.8  # the weight of a name for its initials, which other names may have too
_MEANT = 0.25  # a less likely translation of two letters is a name with that syllable in it
_PRONOUNS = {"us"}  # that are no stop words, and that an acronym must not find
_SYNONYMS = 6  # more add words that are only related
_SYNONYM = 0.3  # the most that a synonym weighs, so that the word itself ranks first


class Expansion(NamedTuple):
    """`weights` has the word, its translations and their compounds. `sure` terms make a hit."""

    weights: dict[str, float]
    synonyms: dict[str, float]
    sure: set[str]


class Expander:
    def __init__(
        self,
        index: Index,
        lang: str,
        lexicon: SearchLexicon,
        vectors: Callable[[], WordVectors | None],
    ) -> None:
        self._lang, self._lexicon, self._vectors = lang, lexicon, vectors
        self._vocabulary = Vocabulary(index, lang)
        self._partners = lexicon.partners(lang)
        self._unbridged = cache(self._warn_unbridged)

    def expand(self, words: Sequence[str], source: str) -> list[Expansion]:
        """`source` is the language of the words."""
        if not words or self._lang == NO_LANGUAGE:
            return [self._own(word, None) for word in words]
        vectors = self._vectors()
        alike = self._vocabulary.likeness(words, vectors) if vectors else [None] * len(words)
        if source == self._lang:
            return list(map(self._own, words, alike))
        if not vectors and not self._partners:
            self._unbridged(source)
        return [self._foreign(word, source, x) for word, x in zip(words, alike, strict=True)]

    def expand_acronym(self, acronym: str, source: str) -> Expansion:
        """Itself in either case, and what it is short for. A few letters' vector means little."""
        named = list(self._named(acronym))
        meant = [(acronym, 1.0), *named]
        for word in set(analyzer.words(acronym, source)) - _PRONOUNS:
            meant.append((_stem(word, self._lang), 1.0))
            if source == self._lang:
                continue
            if len(word) > 2:  # a lone character is a surname that is spelled so
                meant += [x for x in self._translations(word, source) if len(x[0]) > 1]
            elif not named and (table := self._lexicon.table(source, self._lang)):
                meant += [(x, p**0.5) for x, p in table.row(word).items() if p >= _MEANT]
        weights = self._held(meant, acronym, with_parts=False)
        return Expansion(weights, {}, _sure(weights))

    def _own(self, word: str, likeness: Likeness | None) -> Expansion:
        weights = self._spelled(word, ())
        found = _heaviest(pair for pair in self._synonyms(word, likeness) if pair[0] not in weights)
        synonyms = dict(list(found.items())[:_SYNONYMS])
        halved = {term: min(weight / 2, _SYNONYM) for term, weight in synonyms.items()}
        return Expansion(weights, halved, _sure(weights) | _sure(synonyms))

    def _foreign(self, word: str, source: str, likeness: Likeness | None) -> Expansion:
        is_initials = source == "en" and len(word) == 2 and word not in _PRONOUNS
        if is_initials and any(self._named(word.upper())):  # typed in lower case
            return self.expand_acronym(word.upper(), source)
        weights = self._spelled(word, self._translations(word, source))
        trusted, seen = dict(weights), set()
        for term, cosine, is_trusted in likeness.nearest(_NEIGHBOURS) if likeness else ():
            if cosine > _UNRELATED and term not in seen:
                seen.add(term)
                is_known = term in weights
                weights[term] = min(1, weights.get(term, 0) + cosine - _UNRELATED)
                if is_trusted or is_known:
                    trusted[term] = weights[term]
        weights = _heaviest(weights.items())
        return Expansion(weights, {}, _sure(trusted) & weights.keys())

    def _spelled(self, word: str, translations: Iterable[tuple[str, float]]) -> dict[str, float]:
        """The word itself, its translations, and the terms that share their characters."""
        meant = [(_stem(word, self._lang), 1.0), *translations]
        meant += [(part, (len(part) / len(word)) ** 0.5) for part in analyzer.parts(word)]
        return self._held(meant, word, with_parts=True)

    def _held(
        self, meant: list[tuple[str, float]], word: str, *, with_parts: bool
    ) -> dict[str, float]:
        """A part of a name, as "world" is of the WHO's, does not stand for it."""
        overlapping = [
            (other, weight * share)
            for term, weight in _heaviest(meant).items()
            if len(term) > 1 or term == word
            for other, share in self._vocabulary.overlapping(term)
            if with_parts or term in other
        ]
        held = self._vocabulary.rows
        return _heaviest(pair for pair in (*meant, *overlapping) if pair[0] in held)

    def _named(self, acronym: str) -> Iterator[tuple[str, float]]:
        return ((x, _SHORT_FOR) for x in self._lexicon.acronyms(self._lang).get(acronym, ()))

    def _translations(self, word: str, source: str) -> Iterator[tuple[str, float]]:
        """The root of p(term | word), and of p(word | term).

        A rare term is seldom the word's likeliest translation, yet may mean nothing else.
        """
        # The language of a word or two is easily mistaken, so one with no table tries the others.
        for partner in {source} & self._partners or self._partners:
            term = _stem(word, partner)
            named = self._lexicon.acronyms(partner).items()
            yield from ((acronym, _SHORT_FOR) for acronym, terms in named if term in terms)
            if table := self._lexicon.table(partner, self._lang):
                yield from self._named(word if term in table else word.upper())
                is_negated = term not in table and holds_negation(term, partner)
                for part in () if is_negated else known_parts(term, table):
                    share = len(part) / len(term)
                    yield from ((other, (share * p) ** 0.5) for other, p in table.row(part).items())
            if table := self._lexicon.reversed(self._lang, partner):
                yield from ((other, p**0.5) for other, p in table.row(term).items())

    def _synonyms(self, word: str, likeness: Likeness | None) -> Iterator[tuple[str, float]]:
        """Terms that translate as the word does, more so if their vectors are near too.

        That is the sum over translations t of the root of p(t | word) p(t | term). Vectors alone
        serve only where the lexicon has nothing, since they take opposites for synonyms.
        """
        overlaps: defaultdict[str, float] = defaultdict(float)
        for partner in self._partners:
            table = self._lexicon.table(self._lang, partner)
            if table and (back := self._lexicon.reversed(self._lang, partner)):
                for meaning, p in _heaviest(table.row(_stem(word, self._lang)).items()).items():
                    for term, q in back.row(meaning).items():
                        if term in table:  # and not translated by a guess from its parts
                            overlaps[term] += (p * q) ** 0.5
        for term, overlap in _heaviest(overlaps.items()).items():
            weight = _SHARED_SENSES * overlap
            if likeness and (cosine := likeness.cosine(term)) is not None:
                # The pieces of a word may not add up to its meaning, so they cannot speak against.
                gain = cosine - _SAME_SUBJECT
                weight += gain if likeness.is_whole else max(gain, 0)
            yield term, weight
        if likeness and not overlaps:
            for term, cosine, is_trusted in likeness.nearest(_NEIGHBOURS):
                if is_trusted:
                    yield term, cosine - _SAME_SUBJECT

    def _warn_unbridged(self, source: str) -> None:
        log.warning(
            f"Nothing translates the query from {source} to {self._lang}, so only words spelled "
            "alike match there. Give a --lexicon, or install the multilingual model."
        )


def _stem(word: str, lang: str) -> str:
    return analyzer.stems([word], lang)[0]


def _sure(weights: dict[str, float]) -> set[str]:
    return {term for term, weight in weights.items() if weight >= _SURE}


def _heaviest(pairs: Iterable[tuple[str, float]]) -> dict[str, float]:
    """The terms of most weight, each with the largest that it was given."""
    weights: dict[str, float] = {}
    for term, weight in sorted(pairs, key=lambda pair: (-pair[1], pair[0])):
        if weight < _FAINT or len(weights) == _TERMS_A_WORD:
            break
        weights.setdefault(term, weight)
    return weights
