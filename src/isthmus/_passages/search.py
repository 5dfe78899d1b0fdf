"""Search across languages.

Each word of a query stands for a weighted group of terms in the passages' language, and the group
counts as one term of BM25. So a word with thirty translations weighs no more than a word with one.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from isthmus._core.arrays import unit_rows
from isthmus._models.encoders.vectors import WordVectors
from isthmus._passages import search_terms
from isthmus._passages.search_expansion import Expander, Expansion
from isthmus._passages.search_index import NO_LANGUAGE, Index, idf
from isthmus._passages.search_lexicon import SearchLexicon
from isthmus._passages.sentences import Span, sentences
from isthmus._text import analyzer
from isthmus._text.language import detect, detect_among, main_languages
from isthmus._text.scripts import HAN, KANA

if TYPE_CHECKING:
    from isthmus._models.encoders.encoder import Encoder

RERANKED = 20  # passages a language that are read again by sentence: each costs half a millisecond

_POOR = 0.6  # a word's best term counts as a full match from this weight up
_SENTENCE_WEIGHT = 0.7  # words that meet in one sentence, against BM25 over the whole passage
_MEANING_WEIGHT = 1.0  # the encoder's cosine, against matching words
_MEANING_WINDOW = 128  # tokens of a passage that the encoder reads
_FRAGMENT = 2  # letters in a part of a hyphenated word that means nothing without the rest
_SHORT = 3  # words of a query that do not tell its language
_USUAL_LANGUAGES = ("en", "zh")  # what a doubtful query is taken for, besides those of the passages

_CJK = re.compile(f"[{HAN}{KANA}]+")
_HYPHEN = re.compile("[-\u2010\u2011]")
_HYPHENATED = re.compile(rf"\b\w+(?:{_HYPHEN.pattern}\w+)+")


class Group(NamedTuple):
    """The terms that one word stands for, with weights up to 1, and the idf of them all.

    Only the `sure` ones make a hit. The others add to its score.
    """

    weights: dict[str, float]
    sure: set[str]
    idf: float


class Query:
    """A query as it reads in the passages of one language.

    Scores are divided by the BM25 of a passage that holds each word's best term once, so that
    those of different languages can be ranked together. A word in `bound` makes a hit only
    together with those that it is bound to, as the halves of Wi-Fi do.
    """

    def __init__(
        self,
        groups: Mapping[str, Group],
        bound: Mapping[str, Collection[str]],
        lang: str,
        index: Index,
    ) -> None:
        full = sum(g.idf * _saturated(max([_POOR, *g.weights.values()])) for g in groups.values())
        self._groups = [g._replace(idf=g.idf / full) for g in groups.values() if g.weights]
        self._lang, self._index = lang, index
        self._sure = {term for group in groups.values() for term in group.sure}
        alone = {term for word, g in groups.items() if word not in bound for term in g.sure}
        self._needed = [[alone], *([groups[x].sure for x in words] for words in bound.values())]

    def best(self, count: int) -> dict[int, float]:
        """The BM25 scores of the best passages, by key."""
        weighted = [
            {term: group.idf * _saturated(weight) for term, weight in group.weights.items()}
            for group in self._groups
        ]
        return self._index.best(weighted, self._needed, self._lang, count)

    def bonus(self, text: str) -> float:
        """What a passage earns for the sentence that holds most of the query."""

        def held(terms: set[str]) -> float:
            return sum(
                group.idf * min(1, sum(group.weights[t] for t in group.weights if t in terms))
                for group in self._groups
            )

        parts = (text[a:b] for a, b in sentences(text, self._lang))
        bags = (analyzer.stems(search_terms.words(x, self._lang), self._lang) for x in parts)
        return _SENTENCE_WEIGHT * max((held(set(bag)) for bag in bags), default=0)

    def matches(self, text: str) -> list[Span]:
        tokens = search_terms.tokens(text, self._lang)
        return sorted({(token.start, token.end) for token in tokens if token.term in self._sure})


class Search:
    """An index with its bridges, each of which is loaded when a query first needs it."""

    def __init__(
        self,
        index: Index,
        lexicon: SearchLexicon,
        vectors: Callable[[], WordVectors | None],
    ) -> None:
        self.index = index
        self._expander = cache(lambda lang: Expander(index, lang, lexicon, vectors))

    def query(self, text: str, lang: str) -> Query:
        """How `text` reads in `lang`. It may mix Chinese or Japanese with one other language."""
        groups: dict[str, Group] = {}
        bound: dict[str, list[str]] = {}
        for part in (" ".join(_CJK.findall(text)), search_terms.undotted(_CJK.sub(" ", text))):
            source = self._language_of(part) or lang
            words = analyzer.words(part, source)
            # A query of stop words alone, such as "who", can only be meant as an acronym.
            acronyms = [x.word for x in search_terms.acronyms(part if words else part.upper())]
            words = [word for word in words if word.upper() not in acronyms]
            for acronym in acronyms:
                expansion = self._expander(lang).expand_acronym(acronym, source)
                groups[analyzer.stems([acronym.lower()], source)[0]] = self._group(expansion, lang)
            for whole in _HYPHENATED.findall(part):
                pieces = analyzer.terms(whole, source)
                if fragments := [piece for piece in pieces if len(piece) <= _FRAGMENT]:
                    bound |= dict.fromkeys(fragments, pieces)
                    words += analyzer.words(_HYPHEN.sub("", whole), source)
            words = list(dict.fromkeys(words))
            expansions = self._expander(lang).expand(words, source)
            for term, expansion in zip(analyzer.stems(words, source), expansions, strict=True):
                groups[term] = self._group(expansion, lang)
        bound = {term: pieces for term, pieces in bound.items() if groups.keys() >= set(pieces)}
        return Query(groups, bound, lang, self.index)

    def _language_of(self, text: str) -> str | None:
        """A word or two could be in any language, so they are read in one of the passages'."""
        languages = {*main_languages(self.index.sizes), *_USUAL_LANGUAGES} - {NO_LANGUAGE}
        return (detect_among if len(text.split()) <= _SHORT else detect)(text, languages)

    def _group(self, expansion: Expansion, lang: str) -> Group:
        """A word that the passages hold is no commoner for having synonyms."""
        size = self.index.sizes.get(lang, 0)
        counted = expansion.weights or expansion.synonyms
        frequency = sum(w * self.index.frequency(term, lang) for term, w in counted.items())
        weights = expansion.synonyms | expansion.weights
        return Group(weights, expansion.sure, idf(min(frequency, size), size))


def meaning_bonuses(query: str, texts: Sequence[str], encoder: "Encoder") -> list[float]:
    """What each passage earns for meaning what the query does. One costs up to 0.1 s, once."""
    vectors = unit_rows(encoder.encode([query, *texts], _MEANING_WINDOW))
    return (_MEANING_WEIGHT * (vectors[1:] @ vectors[0]).clip(0)).tolist()


def _saturated(frequency: float) -> float:
    """BM25's worth of a fraction of one occurrence, with k1 = 1.2."""
    return 2.2 * frequency / (frequency + 1.2)
