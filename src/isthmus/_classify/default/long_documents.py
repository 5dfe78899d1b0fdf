"""Tags for documents that are much longer than the examples, from a model of their passages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from isthmus._classify.default.adaptation import Adapted, corrected_odds
from isthmus._classify.default.params import Params
from isthmus._classify.default.reading.features import Features
from isthmus._classify.default.reading.passages import Cutter
from isthmus._classify.default.reading.words import Text
from isthmus._classify.default.scoring.ngrams import Ngrams
from isthmus._classify.default.scoring.passages import PassageScorer, Read
from isthmus._classify.default.scoring.scorer import Scorer
from isthmus._classify.default.stages.algebra import sparse_ridge
from isthmus._classify.default.stages.pooling import likeliest_reach, pooled
from isthmus._classify.default.stages.self_training import Anchors
from isthmus._classify.default.stages.tagging import best_thresholds
from isthmus._core.arrays import Array, sigmoid, unit_rows

_NGRAMS = 100_000  # that carry what labels of whole documents taught
_PENALTY = 0.01  # small, so that the documents that were fitted get their answers


@dataclass(frozen=True)
class Pooled:
    """`adapted` has a row for each document of `features`, which no encoder read whole."""

    features: Features
    adapted: Adapted
    scorer: Scorer
    cutter: Cutter
    shares: Array
    reach: Array

    @classmethod
    def of(
        cls,
        features: Features,
        cutter: Cutter,
        passages: Mapping[Text, Sequence[str]],
        scorer: Scorer,
        adapted: Adapted,
    ) -> Self:
        """`scorer` and `adapted` are of the passages that were fitted, which may be a sample."""
        quick, tags = replace(scorer, least_margin=0), adapted.odds.shape[1]
        rows, parts, counts = list[int](), [np.zeros((0, tags))], list[int]()
        for lang in sorted({*features.langs.tolist()}):
            own = np.flatnonzero(features.langs == lang).tolist()
            read = Read.of(quick, [passages[features.texts[row]] for row in own], lang)
            rows, parts, counts = rows + own, [*parts, read.odds], counts + read.sizes.tolist()
        each, sizes = np.vstack(parts), np.array(counts, int)
        shares = (adapted.probabilities.sum(axis=0) + 0.5) / (len(adapted.odds) + 1)
        reach = likeliest_reach(each, sizes, shares)
        odds = pooled(each, sizes, shares, reach)[np.argsort(rows)]
        whole = replace(
            adapted,
            odds=odds,
            support=np.zeros(len(odds)),
            thresholds=best_thresholds(sigmoid(odds)),
            changed_by_round=[],
            changed=0,
        )
        return cls(features, whole, scorer, cutter, shares, reach)

    def corrected(self, anchors: Anchors | None, params: Params) -> Adapted:
        near = self.features.neighbourhood
        return (
            corrected_odds(self.adapted, near, anchors, params)
            if anchors and near
            else self.adapted
        )

    def model(self, adapted: Adapted) -> PassageScorer:
        """`adapted` is the own one, after corrections and a teacher."""
        added = adapted.odds - self.adapted.odds
        texts = [each.text for each in self.features.texts]
        ngrams = Ngrams.of(texts if added.any() else [], _NGRAMS)
        weights = ngrams.packed(sparse_ridge(unit_rows(ngrams.matrix(texts)), added, _PENALTY))
        assert adapted.thresholds is not None
        pooling = self.cutter, self.shares, self.reach, adapted.thresholds
        return PassageScorer(self.scorer, *pooling, ngrams, weights)
