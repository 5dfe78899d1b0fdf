"""Sentence vectors for as many texts as a budget of tokens allows.

A token of a short text costs 1, which all encoders share by the time that they take. A long text
costs more, since its words say much of what an encoder would: 1 for the slowest encoder alone.
"""

from collections.abc import Sequence
from dataclasses import replace
from heapq import nsmallest
from typing import TYPE_CHECKING

import numpy as np

from isthmus._classify.choices import BUDGET, Settings
from isthmus._classify.default.reading.bridges import Bridges
from isthmus._classify.default.reading.excerpts import WINDOW, excerpt
from isthmus._classify.default.reading.words import Text
from isthmus._core.arrays import Array, unit_rows
from isthmus._core.mapping import batches
from isthmus._core.sampling import shuffle_key
from isthmus._models.encoders import lookup

if TYPE_CHECKING:
    from isthmus._models.encoders.encoder import Encoder

_LEAST_SHARE = 0.3  # of the target, that a slower encoder must read to be worth starting
_MANY_EXAMPLES = 200  # with fewer, a second encoder makes up for them
_ENOUGH = 0.7  # of the budget, with that many


def encode(texts: Sequence[Text], encoders: Sequence["Encoder"]) -> list[Array]:
    """Each encoder's unit vectors."""
    excerpts = [excerpt(text, lang) for lang, text in texts] if encoders else []
    return [unit_rows(encoder.encode(excerpts, WINDOW)) for encoder in encoders]


def economised(
    bridges: Bridges, settings: Settings, texts: Sequence[Text], examples: int
) -> tuple[Bridges, float]:
    """The bridges and the budget. Many examples need less of it, unless the user chose otherwise.

    On long texts, words and the quickest encoder then suffice. It reads twice as much in the time.
    """
    is_chosen = settings.budget != BUDGET or lookup.named(settings.encoders)
    if is_chosen or len(bridges.encoders) < 2 or examples < _MANY_EXAMPLES:
        return bridges, settings.budget
    quickest = min(bridges.encoders, key=lambda each: each.cost)
    sizes = quickest.tokens(nsmallest(64, {x.text for x in texts}, key=shuffle_key), WINDOW)
    if 2 * sizes.count(WINDOW) <= len(sizes):
        return bridges, _ENOUGH * settings.budget
    return replace(bridges, encoders=(quickest,)), 2 * _ENOUGH * settings.budget


def share_out(
    texts: Sequence[Text], encoders: Sequence["Encoder"], budget: float
) -> tuple[dict["Encoder", int], float]:
    """How many of the target's first texts each encoder reads, and what is left of the budget.

    The quickest reads all that it can, and then the next. One that would read few is left out.
    """
    counts: dict[Encoder, int] = {}
    for encoder in sorted(encoders, key=lambda each: each.cost):
        count, price = affordable(texts, [encoder], encoders, budget)
        if not counts or count >= _LEAST_SHARE * len(texts):
            counts[encoder], budget = count or min(1, len(texts)), budget - price
    return {each: counts[each] for each in encoders if each in counts}, budget


def affordable(
    texts: Sequence[Text], readers: Sequence["Encoder"], among: Sequence["Encoder"], budget: float
) -> tuple[int, float]:
    """How many of the first texts all `readers` can read within the budget, and at what price."""
    costs, count, spent = [each.cost for each in among], 0, 0.0
    for batch in batches(texts if readers else (), 64):
        heads, prices = [each.text for each in batch], np.zeros(len(batch))
        for encoder in readers:
            sizes = np.array(encoder.tokens(heads, WINDOW))
            prices += sizes * encoder.cost / np.where(sizes < WINDOW, sum(costs), max(costs))
        paid = int(np.searchsorted(spent + np.cumsum(prices), budget, side="right"))
        count, spent = count + paid, spent + prices[:paid].sum()
        if paid < len(batch):
            break
    return count, spent
