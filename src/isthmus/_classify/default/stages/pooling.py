"""A document's log odds of a tag, from those of its passages. Any one passage can earn it.

A document takes up a tag's subject with the chance `reach`. If it does, each of its passages has
the tag with the chance share / reach. At reach 1 the passages are independent, as a review's
remarks are. Near the share they all agree, as a news article's do, and one stray counts little.
"""

import numpy as np

from isthmus._core.arrays import Array

_TRIED = np.linspace(0, 0.9, 10)  # reach = share ** this


def pooled(odds: Array, sizes: Array, shares: Array, reach: Array) -> Array:
    """`odds` has the passages of one document after another's, and `sizes` their numbers."""
    taken_up, unseen = _likelihoods(odds, sizes, shares, reach)
    seen = taken_up + np.log(-np.expm1(np.minimum(unseen - taken_up, -1e-12)))
    return np.log(reach) + seen - np.log(1 - reach + reach * np.exp(unseen) + 1e-300)


def likeliest_reach(odds: Array, sizes: Array, shares: Array) -> Array:
    """For each tag, by maximum likelihood."""

    def likelihood(reach: Array) -> Array:
        taken_up = np.log(reach) + _likelihoods(odds, sizes, shares, reach)[0]
        return np.logaddexp(np.log(1 - reach + 1e-300), taken_up).sum(axis=0)

    return shares ** _TRIED[np.argmax([likelihood(shares**x) for x in _TRIED], axis=0)]


def _likelihoods(odds: Array, sizes: Array, shares: Array, reach: Array) -> tuple[Array, Array]:
    """Log likelihood ratios of taking up the subject, and the part in which no passage has it."""
    chance = shares / reach
    each = np.logaddexp(np.log1p(-chance), np.log(chance * (1 - shares) / shares) + odds)
    sums = np.zeros((len(sizes), len(shares)))
    sums[sizes > 0] = np.add.reduceat(each, (sizes.cumsum() - sizes)[sizes > 0])
    return sums, sizes[:, None] * np.log1p(-chance)
