"""What a random sample of checked answers says about the whole collection."""

import numpy as np
from scipy import stats

from isthmus._core.arrays import Array, reciprocal
from isthmus._metrics.scores import LEVEL, TAILS, Estimate

# Documents imagined among each label's answers, spread evenly over the true labels, so that an
# error which the sample missed is still thought possible. More is safer, and widens the intervals.
PRIOR_DOCUMENTS = 1.0


def proportion(successes: int, trials: int) -> Estimate:
    """With Wilson's interval, which unlike a bootstrap's stays open when all trials agree."""
    low, high = stats.binomtest(successes, trials).proportion_ci(LEVEL, method="wilson")
    return Estimate(successes / trials, float(low), float(high))


def corrected_shares(confusion: Array, answered: Array) -> list[Estimate]:
    """Each label's true share of the collection, by post-stratification on the answers.

    `confusion` is the sample's (gold, answer) matrix, and `answered` counts each answer in the
    whole collection. The unchecked documents with a given answer are shared out as the checked
    ones were. Their true labels are Dirichlet-multinomial; the interval is that of a beta
    distribution with the same mean and variance as their sum.
    """
    labels, total = len(confusion), answered.sum()
    checked, known = confusion.sum(axis=0), confusion.sum(axis=1)
    unchecked = answered - checked
    if not unchecked.any():
        return [Estimate(share, share, share) for share in (known / total).tolist()]

    # An answer that the sample never met is taken at its word.
    rates = np.where(checked > 0, confusion * reciprocal(checked), np.eye(labels))
    strength = checked + PRIOR_DOCUMENTS
    smoothed = (confusion + PRIOR_DOCUMENTS / labels) / strength
    mean = smoothed @ unchecked
    variance = (smoothed * (1 - smoothed)) @ (unchecked * (strength + unchecked) / (strength + 1))

    # Half a document of room at either end keeps the beta proper when very few are unchecked.
    span = unchecked.sum() + 1
    centre = (mean + 0.5) / span
    size = centre * (1 - centre) * span**2 / np.maximum(variance, 1e-9) - 1
    ends = stats.beta.ppf(np.array(TAILS)[:, None], centre * size, (1 - centre) * size) * span - 0.5
    low, high = (known + ends.clip(0, span - 1)) / total
    value = (known + rates @ unchecked) / total
    table = np.column_stack([value, np.minimum(low, value), np.maximum(high, value)])
    return [Estimate(*row) for row in table.tolist()]
