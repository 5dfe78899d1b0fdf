"""How sure an answer is, and how sure it has to be."""

import numpy as np

from isthmus._core.arrays import Array, sigmoid, softmax


def margins(odds: Array, thresholds: Array | None) -> Array:
    """How far each row's log odds are from giving another answer."""
    if thresholds is None:
        return np.diff(np.partition(odds, -2, axis=1)[:, -2:], axis=1)[:, 0]
    return np.abs(odds - np.log(thresholds / (1 - thresholds))).min(axis=1)


def loss(odds: Array, true_odds: Array, thresholds: Array | None) -> Array:
    """The accuracy, or for tags the F1, that answering by `odds` is expected to lose, by row."""
    if thresholds is None:
        chances = softmax(true_odds)
        return chances.max(axis=1) - chances[np.arange(len(odds)), odds.argmax(axis=1)]
    gain = sigmoid(true_odds) - thresholds
    differs = (sigmoid(odds) >= thresholds) != (gain >= 0)
    return (np.abs(gain) * differs).sum(axis=1) / max((gain >= 0).sum(axis=1).mean(), 0.1)


def least_margin(found: Array, losses: Array, tolerated: float) -> float:
    """The lowest margin from which rows can be settled, for a mean loss that is `tolerated`."""
    surest = np.argsort(-found, kind="stable")
    too_much = np.cumsum(losses[surest]) > tolerated * len(losses)
    return float(found[surest[too_much.argmax()]]) + 1e-6 if too_much.any() else 0
