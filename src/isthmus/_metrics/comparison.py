"""A collection's answers, beside what people have said of some of its documents."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import sparse, stats

from isthmus._core.arrays import Array, Sparse, reciprocal

Kind = Literal["classes", "tags", "one"]

# How seldom chance may explain what is taken for a sign that a sample is not random. Lower
# misses more of those samples, and higher wrongs more of the sound ones.
_BY_CHANCE = 1e-3
_SURELY_NOT = 1e-5
_DOUBTFUL_RANK = 0.35  # a sample is doubtful if its mean rank of certainty is below this


@dataclass(frozen=True)
class Sample:
    """How each document of a collection stands to its random sample.

    A `labelled` document was drawn and has a person's label. An `unsure` one was drawn, and was
    skipped, tied, or could not be told. `by_person` marks corrections, whose label is known and
    tests nothing. Documents of one stratum were drawn alike, unless `chances` tells them apart.
    """

    labelled: Array
    unsure: Array
    by_person: Array
    strata: Array
    chances: Array

    @classmethod
    def simple(cls, labelled: Array) -> "Sample":
        nobody = np.zeros_like(labelled)
        return cls(labelled, nobody, nobody, nobody.astype(int), np.ones(len(labelled)))

    def __getitem__(self, rows: Array) -> "Sample":
        return Sample(*(column[rows] for column in vars(self).values()))

    def __and__(self, other: "Sample") -> "Sample":
        """The sample of two variables at once."""
        known, drawn = self.known & other.known, self.drawn & other.drawn
        strata = np.unique([self.strata, other.strata], axis=1, return_inverse=True)[1]
        by_person = known & ((self.by_person | other.by_person) | ~drawn)
        return Sample(known & drawn, drawn & ~known, by_person, strata, self.chances)

    @property
    def drawn(self) -> Array:
        return self.labelled | self.unsure

    @property
    def known(self) -> Array:
        return self.labelled | self.by_person

    @property
    def checked(self) -> Array:
        """The documents that test the model: a corrected one would always be right."""
        return self.labelled & ~self.by_person

    @property
    def uncovered(self) -> Array:
        """The model's documents in the strata of which none was drawn."""
        covered = np.isin(self.strata, self.strata[self.drawn & ~self.by_person])
        return ~covered & ~self.by_person

    def weights(self, rows: Array) -> Array:
        """How many of its stratum's answers each of `rows` stands for. Others have 0."""
        shares = rows / self.chances
        sizes, drawn = (np.bincount(self.strata, x) for x in (~self.by_person, shares))
        return shares * (sizes * reciprocal(drawn))[self.strata]

    def was_corrected(self) -> bool:
        """Whether more of the sample's documents were corrected than chance explains."""
        both, sizes = (self.labelled & self.by_person).sum(), (self.by_person, self.labelled)
        chance = stats.hypergeom.sf(both - 1, len(self.labelled), *(mask.sum() for mask in sizes))
        return bool(both and (chance < _BY_CHANCE or not self.checked.any()))


@dataclass(frozen=True)
class Comparison:
    """`answers` and `truths` are 0/1, documents by `labels`.

    But for tags, a document has one label, and None, which comes last, is one of them. `truths`
    has the label of each document that is known, and all that an unsure one may have. `scores` are
    the model's, and NaN where it gave none. `unasked` has, for a label that was not always on
    offer, the drawn documents for which it was not. `is_audit` says that the sample is a sheet
    that was drawn at random.
    """

    kind: Kind
    labels: list[str | None]
    parents: Mapping[str, str]
    answers: Sparse
    truths: Sparse
    scores: Array
    sample: Sample
    unasked: Mapping[str | None, Array]
    is_audit: bool = False
    overruled: Sparse | None = None

    @property
    def listed(self) -> Sparse:
        """The labels that the table itself shows: its answers, unless they are `overruled`."""
        return self.answers if self.overruled is None else self.overruled

    @property
    def families(self) -> tuple[list[str | None], Sparse]:
        """The parents, and a 0/1 matrix of labels by them. A label with none stands for itself."""
        above = [label and self.parents.get(label, label) for label in self.labels]
        names = sorted(set(above), key=lambda name: (name is None, name))
        return names, indicators(np.array([names.index(name) for name in above]), len(names))

    def by_parent(self) -> "Comparison":
        """With each label's parent in its place."""
        names, merge = self.families
        answers, truths, listed = (
            (x @ merge).sign() for x in (self.answers, self.truths, self.listed)
        )
        unasked: dict[str | None, Array] = {}
        for label, rows in self.unasked.items():
            parent = label and self.parents.get(label, label)
            unasked[parent] = rows | unasked.get(parent, False)
        return replace(
            self,
            labels=names,
            parents={},
            answers=answers,
            truths=truths,
            unasked=unasked,
            overruled=listed,
        )

    def sample_of(self, *labels: str | None) -> Sample:
        """Without the documents whose checker was not asked about one of these labels."""
        asked = ~np.any([self.unasked[x] for x in labels if x in self.unasked], axis=0)
        sample = self.sample
        return replace(sample, labelled=sample.labelled & asked, unsure=sample.unsure & asked)

    def stratified_if_uneven(self) -> "Comparison":
        """Where some answers were drawn far more often than others, each is a stratum."""
        sample = self.sample
        if self.kind == "tags" or sample.strata.any() or (sample.chances != 1).any():
            return self
        sizes, drawn = ((x & ~sample.by_person) @ self.answers for x in (True, sample.drawn))
        tails = stats.hypergeom(sizes.sum(), sizes, drawn.sum())
        least = np.minimum(tails.cdf(drawn), tails.sf(drawn - 1)).min() if drawn.any() else 1
        if least * len(sizes) >= _SURELY_NOT:
            return self
        strata = self.answers @ np.arange(len(self.labels))
        return replace(self, sample=replace(sample, strata=strata))

    def sample_is_doubtful(self) -> bool:
        """Whether the drawn answers are far less sure than the others, by a rank-sum test."""
        sample = self.sample
        scored = ~np.isnan(self.scores).all(axis=1) & ~sample.by_person
        drawn, scores = sample.drawn[scored], np.nan_to_num(self.scores[scored])
        if drawn.all() or not drawn.any():
            return False
        certainty = scores.max(axis=1) if self.kind == "classes" else abs(scores - 0.5).min(axis=1)
        ranks, strata = np.zeros(len(scores)), sample.strata[scored]
        for rows in (strata == number for number in np.unique(strata)):
            ranks[rows] = (stats.rankdata(certainty[rows]) - 0.5) / rows.sum()
        weights = 1 / sample.chances[scored][drawn]
        mean = np.average(ranks[drawn], weights=weights)
        z = (mean - 0.5) * np.sqrt(12 * weights.sum() ** 2 / (weights**2).sum())
        return bool(mean < _DOUBTFUL_RANK and stats.norm.cdf(z) < _SURELY_NOT)


def indicators(numbers: Array, columns: int) -> Sparse:
    """A row for each number, with a 1 in that column."""
    ones = np.ones(len(numbers), int)
    return sparse.csr_array((ones, numbers, np.arange(len(numbers) + 1)), (len(numbers), columns))
