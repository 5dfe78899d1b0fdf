"""What a random sample of checked answers says about each group of a collection."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from isthmus._core.arrays import Array, Sparse, reciprocal
from isthmus._metrics.comparison import Comparison, Sample, indicators
from isthmus._metrics.scores import TAILS, Estimate

Ends = tuple[Array, Array, Array]  # values, lows and highs

# Documents imagined in each stratum when an end of an interval is found: on that end's side, so
# that an error which the sample missed is thought possible, and on the other. With a half on both,
# as in Jeffreys' prior, a rare label's interval would lie above the truth.
TOWARDS, AGAINST = 0.4, 0.1
# Checked documents that all the other groups together are worth. More narrows the intervals of
# small groups, and misses more often in a group whose errors are unlike the others'.
BORROWED = 3.0
_PARTS = (0, 1)  # the axes of the answer and the stratum


@dataclass(frozen=True)
class Shares:
    """Each is groups by labels, and NaN for a label that the sample was not asked about."""

    value: Array
    low: Array
    high: Array

    def at(self, group: int, label: int) -> Estimate | None:
        found = [float(x[group, label]) for x in (self.value, self.low, self.high)]
        return None if np.isnan(found[0]) else Estimate(*found)

    def around(self, value: Array) -> "Shares":
        return Shares(value, np.minimum(self.low, value), np.maximum(self.high, value))


def parent_shares(comparison: Comparison, found: Shares, of_labels: Shares) -> Shares:
    """`found` are those of `comparison.by_parent()`. But for tags, each is its labels' sum."""
    if comparison.kind == "tags":
        return found
    return found.around((of_labels.value @ comparison.families[1]).clip(0, 1))


def corrected_shares(comparison: Comparison, groups: Array) -> Shares:
    """Each label's true share of each group, with a 95% interval. Groups are numbered from 0."""
    return as_asked(comparison, lambda own: _of_sample(own, groups))


def as_asked(comparison: Comparison, estimate: Callable[[Comparison], Ends]) -> Shares:
    """Each label's shares, from the part of the sample that was asked about it."""
    found = np.array(estimate(comparison))
    for label in comparison.unasked:
        k, sample = comparison.labels.index(label), comparison.sample_of(label)
        found[..., k] = np.nan
        if sample.checked.any():
            found[..., k] = np.array(estimate(replace(comparison, sample=sample)))[..., k]
    return Shares(*found).around(found[0])


def standing_for(sample: Sample, rows: Array) -> Array:
    """For each of `rows`, a weight within its stratum: a row does not stand for itself."""
    if (sample.chances == 1).all():
        return rows.astype(float)
    return rows * np.maximum(sample.weights(rows) - 1, 1e-9)


def _of_sample(comparison: Comparison, groups: Array) -> Ends:
    if not comparison.sample.was_corrected():
        return _estimate(comparison, groups, use_answers=True)
    # The model's own answers to those documents are lost, and with them its errors.
    alone = _estimate(comparison, groups, use_answers=False)
    if comparison.is_audit or not comparison.sample.checked.any():
        return alone
    # Either the sample's errors were corrected, or corrections were added to the sample's file.
    value, low, high = _estimate(comparison, groups, use_answers=True)
    return value, np.minimum(low, alone[1]), np.maximum(high, alone[2])


def _estimate(comparison: Comparison, groups: Array, *, use_answers: bool) -> Ends:
    """Post-stratification on the answers, which is prediction-powered inference at its best weight.

    For one label, a group's documents are split by the sample's strata, and by whether they were
    given the label. If x of the n checked in such a part truly have it, and u are unchecked, then

        share = (known + sum over parts of u * (x + x') / (n + n')) / documents

    where x' of n' are a few documents' worth from other groups. The true count among the u is
    beta-binomial. Without `use_answers` the answers split nothing, and nothing is borrowed.

    At the low end no unsure document has the label, and at the high end all do that can.
    """
    sample, shape = comparison.sample, (2, -1, groups.max() + 1, len(comparison.labels))
    cells = sample.strata * shape[2] + groups
    members = indicators(cells, (sample.strata.max() + 1) * shape[2]).T.tocsr()
    answers, size = comparison.answers * use_answers, np.bincount(groups)[:, None]

    def by_part(weights: Array, truths: Sparse | None = None) -> Array:
        """Whether given the label, by strata, by groups, by labels."""
        among = members.multiply(weights).tocsr()
        total = among.sum(axis=1)[:, None] if truths is None else (among @ truths).toarray()
        first = (among @ (answers if truths is None else answers.multiply(truths))).toarray()
        return np.stack([first, total - first]).astype(float).round(9).reshape(shape)

    def counts(drawn: Array, truths: Sparse) -> tuple[Array, ...]:
        known, tests = drawn | sample.by_person, drawn & ~(sample.by_person & use_answers)
        weights = standing_for(sample, tests)
        worth = by_part(weights) * reciprocal(by_part(weights**2))  # Kish's effective size
        hits, trials = by_part(weights, truths) * worth, by_part(weights) * worth
        unchecked, is_seen = by_part(~known), (members @ tests > 0).reshape(-1, shape[2], 1)
        if use_answers:
            more_hits, more_trials = _borrowed(hits, trials, by_part(tests) + unchecked)
            hits, trials = hits + more_hits, trials + more_trials
        return by_part(known, truths), hits, trials, unchecked, unchecked * is_seen

    sure = comparison.truths.multiply(~sample.unsure[:, None]).tocsr()
    counted, hits, trials, unchecked, _ = counts(sample.labelled, sure)
    # A part with nothing checked is like those of other strata, or else is taken at its word.
    rates = np.array([1, 0]).reshape(2, 1, 1, 1) if use_answers else np.zeros(1)
    for axes in ((1, 2), ()):
        x, n = (each.sum(axis=axes, keepdims=True) for each in (hits, trials))
        rates = np.where(n > 0, x * reciprocal(n), rates)
    expected = (rates * unchecked).sum(axis=_PARTS)
    if comparison.kind != "tags" and not comparison.unasked:
        expected *= unchecked.sum(axis=_PARTS) * reciprocal(expected.sum(axis=1, keepdims=True))
    value = counted.sum(axis=_PARTS) + expected

    # Where nothing of a group or a stratum was checked, its documents may have any label.
    counted, hits, trials, unchecked, seen = counts(sample.drawn, sure)
    low = counted.sum(axis=_PARTS) + _end(hits + AGAINST, trials - hits + TOWARDS, seen, TAILS[0])
    counted, hits, trials, unchecked, seen = counts(sample.drawn, comparison.truths)
    high = _end(hits + TOWARDS, trials - hits + AGAINST, seen, TAILS[1])
    high += (counted + unchecked - seen).sum(axis=_PARTS)
    return (value / size).clip(0, 1), (low / size).clip(0, 1), (high / size).clip(0, 1)


def _borrowed(hits: Array, trials: Array, sizes: Array) -> tuple[Array, Array]:
    """Hits and trials for each group from the others, worth at most BORROWED documents.

    Where a label is commoner, more of either part truly has it. So by Bayes' rule the others'
    odds are multiplied by the ratio of the odds that a document is given the label.
    """
    other_hits, other_trials, other_sizes = (
        (x.sum(axis=2, keepdims=True) - x).round(9) for x in (hits, trials, sizes)
    )
    ratio = (sizes[0] + 1) / (sizes[1] + 1) * (other_sizes[1] + 1) / (other_sizes[0] + 1)
    rate = ratio * other_hits * reciprocal(ratio * other_hits + other_trials - other_hits)
    worth = BORROWED * other_trials / (BORROWED + other_trials)
    return rate * worth, worth


def _end(a: Array, b: Array, trials: Array, tail: float) -> Array:
    """A quantile of the sum of the parts' beta-binomial counts.

    Each count is taken as the beta of the same mean and variance. They are joined by Newcombe's
    rule: their quantiles' distances from their medians add in squares.
    """
    rate = a / (a + b)
    variance = trials * rate * (1 - rate) * (a + b + trials) / (a + b + 1)
    # Each count is spread over a unit around it, which keeps the beta proper for few trials.
    span = trials + 1
    centre = (trials * rate + 0.5) / span
    size = centre * (1 - centre) * span**2 / (variance + 1 / 12) - 1
    shape = centre * size, (1 - centre) * size
    median, end = (
        (special.betaincinv(*shape, x) * span - 0.5).clip(0, trials) for x in (0.5, tail)
    )
    reach = np.sqrt(((end - median) ** 2).sum(axis=_PARTS))
    return np.round(median.sum(axis=_PARTS) + np.sign(tail - 0.5) * reach)
