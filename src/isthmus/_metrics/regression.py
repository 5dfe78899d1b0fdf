"""Regression on a model's labels, corrected with a checked random sample.

This is prediction-powered inference, in the form that also allows for coded predictors. The
same model is fitted three times, and

    estimate = (sample, by the person) - B' [(sample, by the model) - (all, by the model)].

The bracket is 0 on average whatever the model's errors, so any B leaves the estimate sound. The
B of least variance regresses the first fit's influence values on the second's.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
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

    def covering(self, other: "Slopes") -> "Slopes":
        return self._replace(
            low=np.minimum(self.low, other.low), high=np.maximum(self.high, other.high)
        )


class Correction(NamedTuple):
    corrected: Slopes
    uncorrected: Slopes
    sample_alone: Slopes


@dataclass(frozen=True)
class _Fit:
    """`unknown` marks the terms that the rows cannot determine."""

    coefficients: Array
    bread: Array  # the inverse of the information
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
        return cls(fitted.params * scale, bread * np.outer(scale, scale), unknown, logistic)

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

    `possible` has the drawn rows again, once for each way in which they could be labelled. A
    term's interval also covers those that the most extreme labels on the unsure rows would give.
    """
    if (checked := sample.checked.sum()) < len(terms) + _SPARE and not sample.known.all():
        raise Error(
            f"{checked:,} checked rows are too few for {len(terms):,} terms. Check at least "
            f"{len(terms) + _SPARE:,}, and better 100 or more."
        )
    own = _Fit.of(true, _weights(sample), logistic)
    if own.unknown.any() or len(true.y) <= len(terms):
        raise Error(
            f"The checked rows cannot determine {some(np.array(terms)[own.unknown].tolist())}: "
            "none of them has that value, or all that do have one outcome, or the term repeats "
            "others. Check more rows, merge rare values, or leave the term out."
        )
    pile = _Pile(answered, clusters, logistic)
    influences = np.array([own.influence(way) for way in possible])  # ways by rows by terms
    an_error = 2 * influences.var(axis=0, ddof=min(1, len(possible) - 1)).mean(axis=0)
    found = pile.corrected(true, own, sample, an_error)

    unsure = np.flatnonzero(sample.unsure[sample.drawn])
    extremes = np.hstack(
        [influences[:, unsure].argmin(axis=0), influences[:, unsure].argmax(axis=0)]
    )
    settled = replace(sample, labelled=sample.drawn, unsure=np.zeros_like(sample.unsure))
    order = np.argsort(np.concatenate([np.flatnonzero(x) for x in (sample.known, sample.unsure)]))
    ways = Design(*map(np.array, zip(*possible, strict=True)))
    for chosen in np.unique(extremes, axis=1).T if len(unsure) else ():
        parts = zip(true, ways, strict=True)
        whole = Design(*(np.concatenate([x, y[chosen, unsure]])[order] for x, y in parts))
        again = pile.corrected(
            whole, _Fit.of(whole, _weights(settled), logistic), settled, an_error
        )
        found = list(map(Slopes.covering, found, again))
    return Correction(found[0], pile.uncorrected(), found[1])


class _Pile:
    """All rows as the model answered them, and the fit to those."""

    def __init__(self, answered: Design, clusters: Array | None, logistic: bool) -> None:
        self._answered, self._clusters = answered, clusters
        self._factor, self._quantile = _allowance(answered.x, clusters)
        self._fit = _Fit.of(answered, np.ones(len(answered.y)), logistic)
        self._influence = self._fit.influence(answered)

    def uncorrected(self) -> Slopes:
        missing = np.where(self._fit.unknown, np.nan, 0)
        return self._slopes(
            self._fit.coefficients + missing, self._variance(self._influence) + missing
        )

    def corrected(self, true: Design, own: _Fit, sample: Sample, an_error: Array) -> list[Slopes]:
        """The best estimate, and the sample's own, which it is where the answers do not help.

        `an_error` is the mean squared influence of one wrong label.
        """
        known, weights, usable = sample.known, _weights(sample), ~self._fit.unknown
        answered = self._answered.of(known)
        twin = _Fit.of(answered, weights, own.logistic)
        gap = twin.coefficients - self._fit.coefficients
        if twin.unknown.any():  # the sample's answers have no fit of their own, so a step stands in
            twin, gap = self._fit, weights @ self._influence[known]
        ours, theirs = own.influence(true), twin.influence(answered)[:, usable]

        alone = self._variance(weights[:, None] * ours, known)
        if self._clusters is None:
            alone *= len(ours) / (len(ours) - ours.shape[1]) / self._factor
        # The variance is that of a study with every row checked, plus that of drawing the sample.
        drawing, full = weights * (weights - 1), weights @ ours**2
        errors = np.count_nonzero((true.y != answered.y) | (true.x != answered.x).any(axis=1))
        imagined = drawing.max() * an_error * _IMAGINED * _MANY_ERRORS / (_MANY_ERRORS + errors)
        estimate, least = own.coefficients, alone
        for slopes, leverage in _tunings(ours, theirs, drawing, usable):
            rest, checked = ours - theirs @ slopes, full
            if self._clusters is not None:
                moves = self._influence[:, usable] @ slopes
                moves[known] += weights[:, None] * rest
                checked = (self._variance(moves) - self._factor * drawing @ rest**2).clip(full / 2)
            # Each row is judged as if it had been left out of the tuning.
            total = checked + drawing @ (rest / (1 - leverage)) ** 2 + imagined
            estimate = np.where(total < least, own.coefficients - gap[usable] @ slopes, estimate)
            least = np.minimum(total, least)
        return [self._slopes(estimate, least), self._slopes(own.coefficients, alone)]

    def _variance(self, influence: Array, rows: Array | slice = slice(None)) -> Array:
        if self._clusters is not None:
            influence = np.array([np.bincount(self._clusters[rows], x) for x in influence.T]).T
        return self._factor * (influence**2).sum(axis=0)

    def _slopes(self, estimate: Array, variance: Array) -> Slopes:
        error = np.sqrt(variance)
        return Slopes(estimate, error, *(estimate + x * self._quantile * error for x in (-1, 1)))


def _weights(sample: Sample) -> Array:
    """Of the known rows. A correction stands for itself alone."""
    return (sample.weights(sample.checked) + sample.by_person)[sample.known].clip(1)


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
    spent = max(1, int((x == x[first][cluster]).all(axis=0).sum()))
    if len(first) <= spent:
        raise Error(
            f"Clusters: {len(first):,}. That is too few for a formula in which {spent:,} terms "
            "are the same throughout each. Cluster by a column with more values."
        )
    return len(first) / (len(first) - spent), float(stats.t.ppf(TAILS[1], len(first) - spent))
