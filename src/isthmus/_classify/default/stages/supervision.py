"""Kernel ridge from the examples to their labels, starting from the labels' own texts."""

from typing import NamedTuple

import numpy as np

from isthmus._classify.default.stages.algebra import kernel_ridge
from isthmus._classify.task import Kind
from isthmus._core.arrays import Array, reciprocal


class Supervised(NamedTuple):
    """score(x) = trust * guess(x) + sum over examples e of kernel(x, e) dual[e] + intercept.

    `fitted` and `held_out` are the examples' scores, from all of them and from all the others.
    """

    trust: float
    dual: Array
    intercept: Array
    fitted: Array
    held_out: Array
    targets: Array


def supervise(
    gram: Array, guesses: Array, targets: Array, kind: Kind, penalty: float, name_trust: float
) -> Supervised:
    """`guesses` has each example's likeness to each label's own text, and `targets` 0 or 1.

    The ridge fits what the guesses leave unexplained. They count as far as they predict the
    examples' labels, so names such as "A" and "B" count for little.
    """
    size, labels = targets.shape
    if not size:
        return Supervised(1, targets, np.zeros(labels), *[targets] * 3)
    if kind == "one":
        return _prototype(gram, guesses, name_trust)
    weights = np.ones(size)
    if kind == "classes":  # every class weighs the same
        weights = targets @ reciprocal(targets.sum(axis=0))
        weights /= weights.mean()
    wanted = targets - weights @ targets / size
    offered = guesses - weights @ guesses / size
    slope = (weights @ (offered * wanted)).sum() / ((weights @ offered**2).sum() or 1)
    trust = float(name_trust * max(slope, 0))
    start = trust * guesses
    fit = kernel_ridge(gram, wanted - start, penalty / weights)
    held_out = start + fit.held_out
    # A small class is fitted by heart, so new texts would lean to the large ones.
    leaning = weights @ held_out / size * (kind == "classes" and targets.sum(axis=0).min() >= 3)
    intercept = fit.intercept - leaning
    fitted = start + gram @ fit.dual + intercept
    return Supervised(trust, fit.dual, intercept, fitted, held_out - leaning, targets)


def _prototype(gram: Array, guesses: Array, name_trust: float) -> Supervised:
    """With one label there is nothing to part: score by the cosine with the mean example."""
    size = len(gram)
    dual = np.full((size, 1), 1 / (np.sqrt(gram.sum()) or 1), np.float32)
    trust = 2 * name_trust * float(guesses.mean() > 0)
    fitted = trust * guesses + gram @ dual
    others = gram.sum(axis=1, keepdims=True) - gram.diagonal()[:, None]
    lengths = np.sqrt(np.maximum(gram.sum() - 2 * others - gram.diagonal()[:, None], 0))
    held_out = trust * guesses + others * reciprocal(lengths) if size > 1 else fitted / 2
    return Supervised(trust, dual, np.zeros(1), fitted, held_out, np.ones((size, 1)))
