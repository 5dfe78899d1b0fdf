"""Shares within groups that the model coded too, such as the tone of each aspect."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from isthmus._core.arrays import Array, Sparse, reciprocal
from isthmus._metrics.comparison import Comparison, Sample
from isthmus._metrics.scores import RESAMPLES, TAILS
from isthmus._metrics.shares import AGAINST, BORROWED, TOWARDS, Ends, Shares, as_asked, standing_for

# The answers put a document in one of four parts: in the coded group or not, with the label or
# not. In truth it is in the group with the label, in it without, or outside.
_AT_ITS_WORD = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 1]])
_IMAGINED = np.array([[AGAINST, TOWARDS, AGAINST], [TOWARDS, AGAINST, AGAINST]])  # for each end


def crossed_shares(
    comparison: Comparison, by: Comparison, coded: int, groups: Array, asked: Sample
) -> Shares:
    """Each label's share of the documents that truly have `by`'s label `coded`, in each group.

    `asked` is the part of `by`'s sample that was asked about that label.
    """
    return as_asked(comparison, lambda x: _estimate(x, by, coded, groups, x.sample & asked))


def _estimate(
    comparison: Comparison, by: Comparison, coded: int, groups: Array, sample: Sample
) -> Ends:
    """As in `corrected_shares`, a part's unchecked documents are like its checked ones.

    A share is now a ratio of unknown counts, so its interval is drawn from Dirichlet-multinomials.
    """
    if not sample.checked.any():
        nothing = np.full((groups.max() + 1, len(comparison.labels)), np.nan)
        return nothing, nothing, nothing
    shape = sample.strata.max() + 1, groups.max() + 1
    cells = sample.strata * shape[1] + groups
    given, true = (x[:, [coded]].toarray()[:, 0] > 0 for x in (by.answers, by.truths))

    def count(weights: Array, labels: Sparse | None = None) -> Array:
        """Strata by groups by labels by parts: the documents with each of `labels`, or all."""
        parts = []
        for inside in (given, ~given):
            places = cells, np.arange(len(cells))
            among = sparse.csr_array((weights * inside, places), (np.prod(shape), len(cells)))
            both = comparison.answers if labels is None else comparison.answers.multiply(labels)
            total = among.sum(axis=1)[:, None] if labels is None else (among @ labels).toarray()
            parts += [(among @ both).toarray(), total - (among @ both).toarray()]
        return np.stack(parts, axis=-1).reshape(*shape, -1, 4).astype(float).round(9)

    def outcomes(weights: Array, truths: Sparse, inside: Array) -> Array:
        have, within = count(weights * inside, truths), count(weights * inside)
        return np.stack([have, within - have, count(weights) - within], axis=-1).clip(0)

    def tables(drawn: Array, truths: Sparse, inside: Array) -> tuple[Array, Array, Array, Array]:
        known, tests = drawn | sample.by_person, drawn & ~sample.by_person
        weights = standing_for(sample, tests)
        worth = count(weights) * reciprocal(count(weights**2))
        own = outcomes(weights, truths, inside) * worth[..., None]
        others = (own.sum(axis=1, keepdims=True) - own).clip(0)
        borrowed = others * BORROWED / (BORROWED + others.sum(axis=-1, keepdims=True))
        unchecked = count(1.0 * ~known)
        seen = unchecked * count(1.0 * tests).any(axis=-1, keepdims=True)
        counted = outcomes(1.0 * known, truths, inside).sum(axis=(0, 3))
        return counted, own + borrowed, unchecked, seen

    doubted = ~comparison.sample.known & sample.unsure
    sure = comparison.truths.multiply(~doubted[:, None]).tocsr()
    counted, found, unchecked, _ = tables(sample.labelled, sure, true)
    rates = _AT_ITS_WORD
    for table in (found.sum(axis=(0, 1)), found):
        trials = table.sum(axis=-1, keepdims=True)
        rates = np.where(trials > 0, table * reciprocal(trials), rates)
    expected = counted + (rates * unchecked[..., None]).sum(axis=(0, 3))
    value = expected[..., 0] * reciprocal(expected[..., :2].sum(axis=-1))
    if comparison.kind != "tags" and not comparison.unasked:
        value *= reciprocal(value.sum(axis=1, keepdims=True))

    ends, random = [], np.random.default_rng(0)
    for end, truths in enumerate((sure, comparison.truths)):
        # A document whose group is in doubt joins it only if that moves the share to this end.
        in_doubt = true & sample.unsure & ~by.sample.known
        counted, found, unchecked, seen = tables(sample.drawn, truths, true & ~in_doubt)
        joining = outcomes(1.0 * in_doubt, truths, true)[..., 1 - end]
        for table, more in ((found, joining), (counted, joining.sum(axis=(0, 3)))):
            table[..., 1 - end] += more
            table[..., 2] = (table[..., 2] - more).clip(0)
        counted[..., 1 - end] += (unchecked - seen).sum(axis=(0, 3))
        shares = np.empty_like(value)
        for group, label in np.ndindex(value.shape):
            rates = random.gamma(
                found[:, group, label] + _IMAGINED[end], size=(RESAMPLES, shape[0], 4, 3)
            )
            rates /= rates.sum(axis=-1, keepdims=True)
            more = random.multinomial(seen[:, group, label].astype(int), rates).sum(axis=(1, 2))
            have, lack, _ = (counted[group, label] + more).T
            drawn = np.where(have + lack > 0, have * reciprocal(have + lack), end)
            shares[group, label] = np.quantile(drawn, TAILS[end])
        ends.append(shares)
    return value, ends[0], ends[1]


def crossed(first: Comparison, second: Comparison) -> Comparison:
    """Two variables as one, whose labels are numbered as the pairs of theirs are ordered."""
    width = len(first.labels), len(second.labels)

    def pairs(ours: Sparse, theirs: Sparse) -> Sparse:
        spread = sparse.kron(ours, np.ones((1, width[1]), int), format="csr")
        return sparse.csr_array(spread.multiply(sparse.hstack([theirs] * width[0])))

    return replace(
        first,
        labels=[f"{a} {b}" for a in first.labels for b in second.labels],
        answers=pairs(first.answers, second.answers),
        truths=pairs(first.truths, second.truths),
        overruled=pairs(first.listed, second.listed),
        sample=first.sample & second.sample,
    )
