"""How much of a collection the lexicon could translate."""

from collections.abc import Sequence

import numpy as np

from isthmus._core.arrays import Sparse
from isthmus._models.lexicons.lexicon import Table

_MISSED_SHOWN = 30


def coverage(
    table: Table, vocabulary: Sequence[str], counts: Sparse
) -> tuple[float, list[tuple[str, int]]]:
    """The share of running words that were known, and the commonest of the others."""
    totals = counts.sum(axis=0)
    missed = totals * ~table.known(vocabulary)
    commonest = np.argsort(-missed, kind="stable")[:_MISSED_SHOWN]
    share = 1 - missed.sum() / totals.sum() if totals.any() else 0
    return float(share), [(vocabulary[i], int(missed[i])) for i in commonest if missed[i]]
