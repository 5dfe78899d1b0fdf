"""Ridge regression, LSA and means. scikit-learn's take longer to import than a small run takes."""

from typing import NamedTuple

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from isthmus._core.arrays import Array, Sparse, reciprocal

FEW = 5  # texts; so few say as much of a mean or a spread as what was expected before them

_ITERATIONS = 25  # of conjugate gradients: time against how closely the targets are met


class KernelRidge(NamedTuple):
    """A text's score is its kernel with each example @ dual + intercept."""

    dual: Array
    intercept: Array
    held_out: Array  # each example's score from all the others


def ridge(features: Array, targets: Array, penalty: float) -> Array:
    """W that minimises |features W - targets|^2 + penalty |W|^2, by the smaller system."""
    rows, columns = features.shape
    if rows < columns:
        gram = features @ features.T + penalty * np.eye(rows, dtype=features.dtype)
        return features.T @ np.linalg.solve(gram, targets)
    gram = features.T @ features + penalty * np.eye(columns, dtype=features.dtype)
    return np.linalg.solve(gram, features.T @ targets)


def local_kernel(cosines: Array, locality: float) -> Array:
    """(1 - locality) cos + locality cos |cos|. The second part favours the nearest texts."""
    return (1 - locality) * cosines + locality * cosines * np.abs(cosines)


def kernel_ridge(gram: Array, targets: Array, penalties: Array) -> KernelRidge:
    """Solves (gram + diag(penalties)) dual + intercept = targets, where dual sums to zero."""
    inverse = np.linalg.inv(gram + np.diag(penalties).astype(gram.dtype))
    sums = inverse.sum(axis=1)
    intercept = sums @ targets / sums.sum()
    dual = inverse @ (targets - intercept).astype(gram.dtype)
    diagonal = inverse.diagonal() - sums**2 / sums.sum()
    return KernelRidge(dual, intercept, targets - dual * reciprocal(diagonal)[:, None])


def sparse_ridge(features: Sparse, targets: Array, penalty: float) -> Array:
    """`ridge` by conjugate gradients on the dual, for all targets at once."""
    shape, wanted = targets.shape, targets.astype(np.float32).ravel()

    def times(flat: Array) -> Array:
        return (features @ (features.T @ flat.reshape(shape))).ravel() + np.float32(penalty) * flat

    system = LinearOperator((len(wanted), len(wanted)), times, dtype=np.float32)
    return features.T @ cg(system, wanted, rtol=1e-3, maxiter=_ITERATIONS)[0].reshape(shape)


def lsa(features: Sparse, dimensions: int) -> Array:
    """Each row's coordinates on the leading singular vectors, by seeded subspace iteration."""
    shape = (features.shape[0], min(dimensions + 10, features.shape[0]))
    basis = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(4):
        basis = np.linalg.qr(features @ (features.T @ basis))[0]
    projected = features.T @ basis
    squares, rotation = np.linalg.eigh(projected.T @ projected)
    return (basis @ rotation * np.sqrt(np.abs(squares)))[:, ::-1][:, :dimensions]


def language_means(
    values: Array, langs: Array, weights: Array | None = None, prior: float = FEW
) -> Array:
    """For each row, the weighted mean over its language, as if `prior` more rows were zero."""
    means = np.zeros_like(values)
    weights = np.ones(len(langs), values.dtype) if weights is None else weights
    for lang in set(langs.tolist()):
        own = langs == lang
        means[own] = weights[own] @ values[own] / weights[own].sum() / (1 + prior / own.sum())
    return means


def correlation(one: Array, other: Array) -> float:
    """Over all entries, with each column centred."""
    one, other = one - one.mean(axis=0), other - other.mean(axis=0)
    return float((one * other).sum() / (np.sqrt((one**2).sum() * (other**2).sum()) or 1))
