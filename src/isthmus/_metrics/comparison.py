"""A collection's answers, beside what people have said of some of its documents."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import sparse, stats

from isthmus._core.arrays import Array, Sparse

Kind = Literal["classes", "tags", "one"]

# How seldom chance may explain what is taken for a sign that a sample is not random. Lower
# misses more of those samples, and higher wrongs more of the sound ones.
_BY_CHANCE = 1e-3
_DOUBTFUL_BY_CHANCE = 1e-5
_DOUBTFUL_RANK = 0.35  # a sample is doubtful if its mean rank of certainty is below this


@dataclass(frozen=True)
class Comparison:
    """`answers` and `truths` are 0/1, documents by `labels`, and the masks are of documents.

    But for tags, a document has one label, and None, which comes last, is one of them. `truths`
    has the gold label of each document that is `sampled`, and the answer of any other that was
    answered `by_person`. `scores` are the model's, and NaN where it gave none. `is_audit` says
    that the sample is a sheet that was drawn at random.
    """

    kind: Kind
    labels: list[str | None]
    parents: Mapping[str, str]
    answers: Sparse
    truths: Sparse
    scores: Array
    sampled: Array
    by_person: Array
    is_audit: bool = False

    @property
    def checked(self) -> Array:
        """The documents that test the model: a corrected one would always be right."""
        return self.sampled & ~self.by_person

    @property
    def families(self) -> tuple[list[str | None], Sparse]:
        """The parents, and a 0/1 matrix of labels by them. A label with none stands for itself."""
        above = [label and self.parents.get(label, label) for label in self.labels]
        names = sorted(set(above), key=lambda name: (name is None, name))
        return names, indicators(np.array([names.index(name) for name in above]), len(names))

    def by_parent(self) -> "Comparison":
        """With each label's parent in its place."""
        names, merge = self.families
        answers, truths = ((x @ merge).sign() for x in (self.answers, self.truths))
        return replace(self, labels=names, parents={}, answers=answers, truths=truths)

    def sample_was_corrected(self) -> bool:
        """Whether more of the sample's documents were corrected than chance explains."""
        both, sizes = (self.sampled & self.by_person).sum(), (self.by_person, self.sampled)
        chance = stats.hypergeom.sf(both - 1, len(self.sampled), *(mask.sum() for mask in sizes))
        return bool(both and (chance < _BY_CHANCE or not self.checked.any()))

    def sample_is_doubtful(self) -> bool:
        """Whether the checked answers are far less sure than the others, by a rank-sum test."""
        scored = ~np.isnan(self.scores).all(axis=1) & ~self.by_person
        checked, scores = self.checked[scored], np.nan_to_num(self.scores[scored])
        if checked.all() or not checked.any():
            return False
        certainty = scores.max(axis=1) if self.kind == "classes" else abs(scores - 0.5).min(axis=1)
        ranks = (stats.rankdata(certainty)[checked] - 0.5) / len(certainty)
        z = (ranks.mean() - 0.5) * np.sqrt(12 * len(ranks))
        return bool(ranks.mean() < _DOUBTFUL_RANK and stats.norm.cdf(z) < _DOUBTFUL_BY_CHANCE)


def indicators(numbers: Array, columns: int) -> Sparse:
    """A row for each number, with a 1 in that column."""
    ones = np.ones(len(numbers), int)
    return sparse.csr_array((ones, numbers, np.arange(len(numbers) + 1)), (len(numbers), columns))
