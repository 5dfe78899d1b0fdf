"""How much of a collection the lexicon could translate."""

from collections.abc import Sequence

import numpy as np

from isthmus._classify.privacy import COMMON
from isthmus._core.arrays import Array, Sparse
from isthmus._models.lexicons.lexicon import Table
from isthmus._text.counts import document_frequency

_MISSED_SHOWN = 30


def coverage(
    table: Table, vocabulary: Sequence[str], counts: Sparse, holders: Array | None = None
) -> tuple[float, list[tuple[str, int]]]:
    """The share of running words that were known, and the commonest of the others.

    `holders` has each word's number of documents, if the rows are not documents.
    """
    totals = counts.sum(axis=0)
    missed = totals * ~table.known(vocabulary)
    share = 1 - missed.sum() / totals.sum() if totals.any() else 0
    missed *= (document_frequency(counts) if holders is None else holders) >= COMMON
    commonest = np.argsort(-missed, kind="stable")[:_MISSED_SHOWN]
    return float(share), [(vocabulary[i], int(missed[i])) for i in commonest if missed[i]]
