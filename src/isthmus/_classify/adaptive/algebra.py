"""Ridge regression and LSA, in the few forms that fitting needs."""

import numpy as np

from isthmus._core.arrays import Array, Sparse, reciprocal

_ITERATIONS = 20  # of conjugate gradients: time against how closely the targets are met


def ridge(features: Array, targets: Array, penalty: float | Array) -> Array:
    """Weights W that minimise |features W - targets|^2 + penalty |W|^2, by the smaller system."""
    rows, columns = features.shape
    if rows < columns:
        gram = features @ features.T + penalty * np.eye(rows, dtype=features.dtype)
        return features.T @ np.linalg.solve(gram, targets)
    gram = features.T @ features + penalty * np.eye(columns, dtype=features.dtype)
    return np.linalg.solve(gram, features.T @ targets)


def sparse_ridge(
    features: Sparse, targets: Array, penalty: float | Array, *, intercept: bool = False
) -> Array:
    """The same by conjugate gradients on the dual, for all targets at once.

    `penalty` may be a column with a value for each row, the inverse of that row's weight. With
    `intercept`, the weights are those of a fit that has one; it is not returned.
    """

    def project(values: Array) -> Array:
        return values - values.mean(axis=0) if intercept else values

    residual = project(targets.astype(np.float32))
    solution, direction, size = np.zeros_like(residual), residual, (residual**2).sum(axis=0)
    solved = 1e-8 * size  # steps beyond this would only magnify rounding
    for _ in range(_ITERATIONS):
        image = project(features @ (features.T @ direction) + np.float32(penalty) * direction)
        length = size * reciprocal((direction * image).sum(axis=0))
        solution, residual = solution + length * direction, residual - length * image
        earlier, size = size, (residual**2).sum(axis=0)
        direction = (residual + size * reciprocal(earlier) * direction) * (size > solved)
    return features.T @ solution


def lsa(features: Sparse, dimensions: int) -> Array:
    """Each row's coordinates on the leading singular vectors, by seeded subspace iteration."""
    shape = (features.shape[0], min(dimensions + 10, features.shape[0]))
    basis = np.random.default_rng(0).standard_normal(shape, np.float32)
    for _ in range(4):
        basis = np.linalg.qr(features @ (features.T @ basis))[0]
    projected = features.T @ basis
    squares, rotation = np.linalg.eigh(projected.T @ projected)
    return (basis @ rotation * np.sqrt(np.abs(squares)))[:, ::-1][:, :dimensions]
