"""The slow half of a model: it asks the bridges about the texts that n-grams leave in doubt."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np

from isthmus._classify.default.reading.bridges import Bridges
from isthmus._classify.default.reading.cleaning import cleaned
from isthmus._classify.default.reading.sentences import encode
from isthmus._classify.default.reading.words import Idf, Text, Words
from isthmus._classify.default.scoring.heads import ANY_LANGUAGE, Heads, TermHead, VectorHead
from isthmus._classify.default.scoring.ngrams import Ngrams
from isthmus._classify.default.scoring.scorer import fields_of
from isthmus._classify.glossary import Glossary
from isthmus._classify.privacy import HashedWords
from isthmus._core.archive import State
from isthmus._core.arrays import Array
from isthmus._models.encoders import lookup
from isthmus._models.lexicons.lexicon import Lexicon


@dataclass(frozen=True)
class Fallback:
    """The heads' scores, plus `weights` on the n-grams for what adaptation added, plus a bias.

    `bridges` are looked for only once a text needs them.
    """

    locate: Callable[[], Bridges]
    heads: Heads
    support_slope: float
    weights: Array
    bias: dict[str, Array]
    boilerplate: Array
    idf: Idf
    glossary: Glossary

    @cached_property
    def bridges(self) -> Bridges:
        return self.locate()

    def reaches(self, lang: str) -> bool:
        return self.bridges.reaches(lang)

    def score(self, texts: Sequence[str], lang: str, ngrams: Ngrams) -> tuple[Array, Array]:
        """Log odds and support, and which texts have a known word."""
        clean = [Text(lang, cleaned(text, self.boilerplate)) for text in texts]
        words = Words.of(clean, self.bridges, self.idf)
        # In single precision, BLAS would round a row by the size of its batch.
        sentences = [each.astype(float) for each in encode(clean, self.bridges.encoders)]
        odds = self.heads(sentences, words, np.full(len(texts), lang), float)
        added = ngrams.sums([each.text for each in clean], self.weights)[0]
        sums = with_support(odds, self.support_slope) + added
        known = words.known
        if self.heads.terms:
            known = known | (abs(self.heads.terms(words.translated())).sum(axis=1) > 0)
        return sums + self.bias.get(lang, self.bias[ANY_LANGUAGE]), known

    def word_scores(self, held: Sequence[str], lang: str) -> Array:
        """By the word views alone: an encoder's part cannot be told word by word."""
        words = Words.of([Text(lang, word) for word in held], self.bridges, self.idf)
        return self.heads([], words, np.full(len(held), lang), float) * words.known[:, None]

    def glosses(self, words: Sequence[tuple[str, str]], lang: str) -> list[str | None]:
        return self.glossary.glosses(words, lang, self.bridges.vectors)

    def state(self) -> State:
        bridges, heads = self.bridges, self.heads
        return {
            "encoders": [x.description() | {"precision": x.precision} for x in bridges.encoders],
            "embedder": bridges.embedder and bridges.embedder.description(),
            "lexicon": bridges.lexicon and bridges.lexicon.state(),
            "pivot": bridges.pivot,
            "languages": bridges.languages and sorted(bridges.languages),
            "sentence_heads": list(map(fields_of, heads.sentences)),
            "vector_head": heads.vectors and fields_of(heads.vectors),
            "term_head": heads.terms
            and fields_of(heads.terms) | {"terms": heads.terms.terms.hashes},
            "negation": heads.negation,
            "support_slope": self.support_slope,
            "weights": self.weights,
            "bias": self.bias,
            "boilerplate": self.boilerplate,
            "idf": {x: [words.hashes, idf] for x, (words, idf) in self.idf.items()},
            "labelled_language": self.glossary.lang,
            "labelled_words": [[term, *rest] for term, rest in self.glossary.own.items()],
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        lexicon = state["lexicon"] and Lexicon.from_state(state["lexicon"])
        terms = state["term_head"]
        heads = Heads(
            [VectorHead(**each) for each in state["sentence_heads"]],
            state["vector_head"] and VectorHead(**state["vector_head"]),
            terms and TermHead(**terms | {"terms": HashedWords.of(terms["terms"])}),
            state["negation"],
        )
        own = {term: (word, count) for term, word, count in state["labelled_words"]}
        return cls(
            partial(_relocated, state, lexicon),
            heads,
            state["support_slope"],
            state["weights"],
            state["bias"],
            state["boilerplate"],
            {x: (HashedWords.of(words), idf) for x, (words, idf) in state["idf"].items()},
            Glossary(state["labelled_language"], own, lexicon),
        )


def with_support(odds: Array, slope: float) -> Array:
    return np.column_stack([odds, slope * (odds.max(axis=1) - odds.mean(axis=1))])


def _relocated(state: State, lexicon: Lexicon | None) -> Bridges:
    embedder = state["embedder"] and lookup.relocate(state["embedder"])
    encoders = tuple(map(lookup.relocate, state["encoders"]))
    languages = frozenset(state["languages"]) if state.get("languages") else None
    return Bridges(encoders, embedder, lexicon, state["pivot"], languages)
