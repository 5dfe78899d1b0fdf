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
from isthmus._classify.default.scoring.cascade import Reading, Stage, with_support
from isthmus._classify.default.scoring.heads import ANY_LANGUAGE, Heads, TermHead, VectorHead
from isthmus._classify.default.scoring.margins import margins
from isthmus._classify.default.scoring.ngrams import Ngrams
from isthmus._classify.glossary import Glossary
from isthmus._classify.privacy import HashedWords
from isthmus._core.archive import State
from isthmus._core.arrays import Array
from isthmus._models.encoders import lookup
from isthmus._models.lexicons.lexicon import Lexicon


@dataclass(frozen=True)
class Fallback:
    """`bridges` are looked for only once a text needs them."""

    locate: Callable[[], Bridges]
    heads: Heads
    support_slope: float
    stages: list[Stage]
    boilerplate: Array
    idf: Idf
    glossary: Glossary

    @cached_property
    def bridges(self) -> Bridges:
        return self.locate()

    def reaches(self, lang: str) -> bool:
        return self.bridges.reaches(lang)

    def score(
        self, texts: Sequence[str], lang: str, ngrams: Ngrams, thresholds: Array | None
    ) -> tuple[Array, Array]:
        """Log odds and support, and which texts have a known word."""
        clean = [Text(lang, cleaned(text, self.boilerplate)) for text in texts]
        words, rows = Words.of(clean, self.bridges, self.idf), np.arange(len(texts))
        # In single precision, BLAS would round a row by the size of its batch.
        reading = Reading.of(self.heads, words, np.full(len(texts), lang), float)
        sums = np.zeros((len(texts), reading.odds.shape[1] + 1))
        for stage in self.stages:
            left = [clean[row] for row in rows.tolist()]
            for place in stage.encoders:
                vectors = encode(left, [self.bridges.encoders[place]])[0].astype(float)
                head = self.heads.sentences[place]
                reading = reading.plus(head, vectors, np.full(len(left), lang))
            odds = reading.scores(stage.gain, stage.dense)
            added = ngrams.sums([each.text for each in left], stage.weights)[0]
            bias = stage.bias.get(lang, stage.bias[ANY_LANGUAGE])
            sums[rows] = with_support(odds, self.support_slope) + added + bias
            # The margins were measured in the target's languages alone.
            least = stage.least_margin if lang in stage.bias else np.inf
            doubtful = margins(sums[rows, :-1], thresholds) < least
            if not doubtful.any():
                break
            rows, reading = rows[doubtful], reading.at(doubtful)
        known = words.known
        if self.heads.terms:
            known = known | (abs(self.heads.terms(words.translated())).sum(axis=1) > 0)
        return sums, known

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
            "sentence_heads": list(map(vars, heads.sentences)),
            "vector_head": heads.vectors and vars(heads.vectors),
            "term_head": heads.terms and vars(heads.terms) | {"terms": heads.terms.terms.hashes},
            "negation": heads.negation,
            "support_slope": self.support_slope,
            "stages": list(map(vars, self.stages)),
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
            [Stage(**each) for each in state.get("stages", ())] or [_only_stage(state)],
            state["boilerplate"],
            {x: (HashedWords.of(words), idf) for x, (words, idf) in state["idf"].items()},
            Glossary(state["labelled_language"], own, lexicon),
        )


def _only_stage(state: State) -> Stage:
    encoders = list(range(len(state["encoders"])))
    return Stage(encoders, 1, None, state["weights"], state["bias"], 0)


def _relocated(state: State, lexicon: Lexicon | None) -> Bridges:
    embedder = state["embedder"] and lookup.relocate(state["embedder"])
    encoders = tuple(map(lookup.relocate, state["encoders"]))
    languages = frozenset(state["languages"]) if state.get("languages") else None
    return Bridges(encoders, embedder, lexicon, state["pivot"], languages)
