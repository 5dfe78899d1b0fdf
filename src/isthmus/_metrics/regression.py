"""Regression on a model's labels, corrected with a checked random sample.

This is prediction-powered inference, in the form that also allows for coded predictors. The
same model is fitted three times, and

    estimate = (sample, by the person) - B' [(sample, by the model) - (all, by the model)].

The bracket is 0 on average whatever the model's errors, so any B leaves the estimate sound. The
B of least variance regresses the first fit's influence values on the second's.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special, stats

from isthmus._core.arrays import Array, reciprocal
from isthmus._core.errors import Error, some
from isthmus._metrics.comparison import Sample
from isthmus._metrics.scores import TAILS, Z

# A sample may by luck hold few of the model's errors, so up to this many are imagined, and fewer
# as real ones come: half as many at _MANY_ERRORS. More widens the intervals of a good model.
_IMAGINED, _MANY_ERRORS = 2.0, 10
_SPARE = 10  # checked rows that a fit needs beyond its number of terms
_SEPARATED = 1e3  # the spread of a row's log-odds beyond which a logistic fit has no maximum


class Design(NamedTuple):
    """Rows by terms, and each row's outcome."""

    x: Array
    y: Array

    def of(self, rows: Array) -> "Design":
        return Design(self.x[rows], self.y[rows])


class Slopes(NamedTuple):
    """A value for each term. It is NaN where there is no estimate."""

    estimate: Array
    std_error: Array
    low: Array
    high: Array


class Correction(NamedTuple):
    corrected: Slopes
    uncorrected: Slopes
    sample_alone: Slopes


@dataclass(frozen=True)
class _Fit:
    """`unknown` marks the terms that the rows cannot determine."""

    coefficients: Array
    bread: Array  # the inverse of the information
    leverage: Array
    unknown: Array
    logistic: bool

    @classmethod
    def of(cls, design: Design, weights: Array, logistic: bool) -> "_Fit":
        from statsmodels.genmod import families
        from statsmodels.genmod.generalized_linear_model import GLM

        # In like units, a year or an income cannot make the matrix look singular.
        scale = reciprocal(np.sqrt(np.mean(design.x**2, axis=0)))
        x, family = design.x * scale, families.Binomial() if logistic else families.Gaussian()
        with warnings.catch_warnings(action="ignore"):  # of separation, which is found below
            fitted = GLM(design.y, x, family, var_weights=weights / weights.mean()).fit(
                maxiter=30, atol=1e-10
            )
        spread = weights * (fitted.mu * (1 - fitted.mu) if logistic else 1)
        root = np.linalg.pinv(x * np.sqrt(spread)[:, None], rcond=1e-10)
        bread = root @ root.T
        unknown = abs(1 - (np.linalg.pinv(x, rcond=1e-10) * x.T).sum(axis=1)) > 1e-6
        if logistic:
            plain = np.linalg.pinv(x * np.sqrt(weights)[:, None], rcond=1e-10)
            unknown |= bread.diagonal() > _SEPARATED * (plain**2).sum(axis=1)
        leverage = (spread * (x @ bread * x).sum(axis=1)).clip(0, 0.99)
        return cls(
            fitted.params * scale, bread * np.outer(scale, scale), leverage, unknown, logistic
        )

    def influence(self, design: Design) -> Array:
        """Rows by terms: how far one more such row would move each coefficient."""
        expected = design.x @ self.coefficients
        residuals = design.y - (special.expit(expected) if self.logistic else expected)
        return design.x * residuals[:, None] @ self.bread


def corrected_regression(
    terms: Sequence[str],
    answered: Design,
    true: Design,
    possible: Sequence[Design],
    sample: Sample,
    clusters: Array | None = None,
    *,
    logistic: bool,
) -> Correction:
    """`answered` has all rows, and `true` those whose labels are known.

    `possible` has the drawn rows again, once for each way in which they could be labelled.
    """
    size, known = len(answered.y), sample.known
    weights = (sample.weights(sample.checked) + sample.by_person)[known]
    if (checked := sample.checked.sum()) < min(len(terms) + _SPARE, (~sample.by_person).sum()):
        raise Error(
            f"{checked:,} checked rows are too few for {len(terms):,} terms. Check at least "
            f"{len(terms) + _SPARE:,}, and better 100 or more."
        )
    own = _Fit.of(true, weights, logistic)
    if own.unknown.any():
        raise Error(
            f"The checked rows cannot determine {some(np.array(terms)[own.unknown].tolist())}: "
            "none of them has that value, or all that do have one outcome, or the term repeats "
            "others. Check more rows, merge rare values, or leave the term out."
        )
    whole = _Fit.of(answered, np.ones(size), logistic)
    twin = _Fit.of(answered.of(known), weights, logistic)
    gap = twin.coefficients - whole.coefficients
    if twin.unknown.any():  # the sample's answers have no fit of their own, so a step stands in
        twin, gap = whole, weights @ whole.influence(answered.of(known))
    usable = ~whole.unknown
    ours, theirs = own.influence(true), twin.influence(answered.of(known))[:, usable]
    everyones = whole.influence(answered)

    groups = np.arange(size) if clusters is None else clusters
    factor, quantile = _allowance(answered.x, clusters)

    def variance(values: Array, rows: Array | slice = slice(None)) -> Array:
        sums = np.array([np.bincount(groups[rows], column) for column in values.T])
        return factor * (sums**2).sum(axis=1)

    # The variance is that of a study in which every row was checked, and that of drawing a sample.
    drawing = weights * (weights - 1)
    alone = variance(weights[:, None] * ours, known)
    if clusters is None:
        alone *= (1 - len(terms) / size) / (1 - len(terms) / known.sum())
    errors = np.count_nonzero(
        (true.y != answered.y[known]) | (true.x != answered.x[known]).any(axis=1)
    )
    drawn = sample.drawn
    others = np.array([own.influence(each) for each in possible])
    an_error = 2 * others.var(axis=0, ddof=1).mean(axis=0) * drawing.max() if others[1:].size else 0
    imagined = an_error * _IMAGINED * _MANY_ERRORS / (_MANY_ERRORS + errors)

    best, least = np.zeros((usable.sum(), len(terms))), alone.copy()
    for slopes, leverage in _tunings(ours, theirs, drawing, usable):
        rest = ours - theirs @ slopes
        if clusters is None:
            full = weights @ ours**2
        else:
            spread = everyones[:, usable] @ slopes
            spread[known] += weights[:, None] * rest
            full = np.maximum(variance(spread) - factor * drawing @ rest**2, weights @ ours**2 / 2)
        # Each row is judged as if it had been left out of the fits.
        left_out = rest**2 / (1 - leverage) ** 2 / (1 - own.leverage[:, None])
        total = full + drawing @ left_out + imagined
        best, least = np.where(total < least, slopes, best), np.minimum(total, least)

    def bounded(slopes: Array, variances: Array) -> Slopes:
        """The interval reaches as far as any labels on the unsure rows could move the estimate."""
        estimate = own.coefficients - gap[usable] @ slopes
        unsure = sample.unsure[drawn]
        moves = others[:, unsure] - twin.influence(answered.of(sample.unsure))[:, usable] @ slopes
        stands_for = sample.weights(drawn & ~sample.by_person)[sample.unsure]
        ends = (
            (stands_for @ moves.min(axis=0)).clip(max=0),
            (stands_for @ moves.max(axis=0)).clip(0),
        )
        return _slopes(estimate, variances, quantile, *ends)

    naive = np.where(whole.unknown, np.nan, whole.coefficients)
    return Correction(
        bounded(best, least),
        _slopes(naive, variance(everyones) + 0 * naive, quantile),
        bounded(0 * best, alone),
    )


def _tunings(
    ours: Array, theirs: Array, weights: Array, usable: Array
) -> list[tuple[Array, Array]]:
    """Two choices of B, with each row's leverage on them: each term on its twin, and on all.

    The first is the steadier where terms are many, and the second gains where errors follow one.
    """
    x, y = theirs * np.sqrt(weights)[:, None], ours * np.sqrt(weights)[:, None]
    scale = reciprocal(np.linalg.norm(x, axis=0))
    x, twins = x * scale, np.eye(len(usable))[usable]
    inverse = np.linalg.pinv(x, rcond=1e-10)
    choices = (x.T @ y * twins, x**2 @ twins), (inverse @ y, (x * inverse.T).sum(axis=1)[:, None])
    return [(scale[:, None] * slopes, leverage.clip(0, 0.999)) for slopes, leverage in choices]


def _allowance(x: Array, clusters: Array | None) -> tuple[float, float]:
    """A factor on the variance, and the interval's half-width in standard errors."""
    if clusters is None:
        return len(x) / (len(x) - x.shape[1]), Z
    _, first, cluster = np.unique(clusters, return_index=True, return_inverse=True)
    spent = max(1, np.count_nonzero((x == x[first][cluster]).all(axis=0)))
    if len(first) <= spent:
        raise Error(
            f"Clusters: {len(first):,}. That is too few for a formula in which {spent:,} terms "
            "are the same throughout each. Cluster by a column with more values."
        )
    return len(first) / (len(first) - spent), float(stats.t.ppf(TAILS[1], len(first) - spent))


def _slopes(
    estimate: Array, variance: Array, quantile: float, down: Array | int = 0, up: Array | int = 0
) -> Slopes:
    error = np.sqrt(variance)
    return Slopes(
        estimate, error, estimate + down - quantile * error, estimate + up + quantile * error
    )
