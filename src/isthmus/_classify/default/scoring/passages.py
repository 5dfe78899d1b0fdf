"""A model that reads a long document as passages, of which any one can earn it a tag."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from isthmus._classify.default.reading.passages import Cutter
from isthmus._classify.default.scoring.ngrams import Ngrams
from isthmus._classify.default.scoring.scorer import Scorer, scores_of
from isthmus._classify.default.stages.pooling import pooled
from isthmus._classify.model import Model, Scores, unknown_rows
from isthmus._core.archive import State
from isthmus._core.arrays import Array


class Read(NamedTuple):
    """The passages that have a known word, their log odds, and how many each document has."""

    passages: list[str]
    odds: Array
    sizes: Array

    @classmethod
    def of(cls, scorer: Scorer, documents: Sequence[Sequence[str]], lang: str) -> Self:
        passages = [passage for document in documents for passage in document]
        sums, known, _ = scorer.sums(passages, lang)
        owners = np.repeat(range(len(documents)), list(map(len, documents)))[known]
        kept = [passages[row] for row in np.flatnonzero(known)]
        return cls(kept, sums[known, :-1], np.bincount(owners, minlength=len(documents)))


@dataclass(frozen=True)
class PassageScorer:
    """`scorer` is for passages. `weights` on a whole document's n-grams add what labels taught."""

    scorer: Scorer
    cutter: Cutter
    shares: Array
    reach: Array
    thresholds: Array
    ngrams: Ngrams
    weights: Array

    def score(self, texts: Sequence[str], lang: str, *, explain: bool) -> Scores:
        scorer = self.scorer
        if lang not in scorer.bias and not (scorer.fallback and scorer.fallback.reaches(lang)):
            return scorer.score(texts, lang, explain=False)
        read = Read.of(scorer, [self.cutter(text, lang) for text in texts], lang)
        odds = pooled(read.odds, read.sizes, self.shares, self.reach)
        odds += self.ngrams.sums(texts, self.weights)[0]
        evidence = None
        if explain:
            starts, found = (
                read.sizes.cumsum() - read.sizes,
                zip(texts, odds.argmax(1), strict=True),
            )
            strongest = [
                read.passages[start + read.odds[start : start + size, tag].argmax()] if size else x
                for start, size, (x, tag) in zip(starts, read.sizes, found, strict=True)
            ]
            evidence = scorer.score(strongest, lang, explain=True).evidence
        reasons = unknown_rows(read.sizes > 0)
        return scores_of(odds, np.zeros(len(texts)), self.thresholds, reasons, evidence)

    def state(self) -> State:
        ngrams = {key: getattr(self.ngrams, key) for key in ("folding", "hashes", "scale")}
        return vars(self) | {"scorer": self.scorer.state(), "ngrams": ngrams}

    @classmethod
    def from_state(cls, state: State) -> Self:
        parts: State = {
            "scorer": Scorer.from_state(state["scorer"]),
            "cutter": Cutter(*state["cutter"]),
            "ngrams": Ngrams(**state["ngrams"]),
        }
        return cls(**state | parts)


def stored_model(state: State) -> Model:
    """Either kind of model that the default method makes."""
    return (PassageScorer if "cutter" in state else Scorer).from_state(state)
