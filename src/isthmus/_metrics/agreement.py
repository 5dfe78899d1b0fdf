"""How far coders agree, beyond what chance would give."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from isthmus._core.arrays import Array
from isthmus._core.labels import NONE, UNSURE, Label
from isthmus._metrics.scores import TAILS, Estimate, draws, plain

Value = tuple[str, ...]


class ByLabel(NamedTuple):
    """Agreement on whether one label applies. `items` are those to which some coder gave it."""

    label: str | None
    items: int
    alpha: Estimate | None


class Pair(NamedTuple):
    first: str
    second: str
    items: int
    agreed: int
    kappa: float | None


@dataclass(frozen=True)
class Reliability:
    """Of the `items` that two or more coders labelled. Alpha is None if no value ever differs.

    `disagreements` has each coder's value, by the item's id.
    """

    scale: str
    coders: list[str]
    items: int
    alpha: Estimate | None
    labels: list[ByLabel]
    pairs: list[Pair]
    disagreements: dict[str, dict[str, Value]]

    def as_json(self) -> dict[str, Any]:
        sizes = {"coders": self.coders, "items": self.items}
        return plain({"alpha": self.alpha, "scale": self.scale, **sizes}, "alpha") | {
            "disagreements": len(self.disagreements),
            "labels": [plain(each._asdict(), "alpha") for each in self.labels],
            "pairs": [each._asdict() for each in self.pairs],
        }


def agreement(
    labels: Iterable[Label], scale: str = "nominal", order: Sequence[str] = ()
) -> Reliability:
    """`labels` are of one variable. `scale` is "nominal", "tags", or "ordinal" with an `order`.

    On an ordinal scale "none of these" has no rank, so it is a gap, as "cannot tell" always is.
    """
    given: dict[str, dict[str, Value]] = defaultdict(dict)
    for label in labels:
        if label.value is not None and UNSURE not in label.value:
            coder = label.author.name or label.author.kind
            given[str(label.item.id)][coder] = tuple(sorted(label.value))
    disagreements = {id: said for id, said in given.items() if len({*said.values()}) > 1}
    coders = list(dict.fromkeys(coder for said in given.values() for coder in said))
    units = [{x: y for x, y in said.items() if y or scale != "ordinal"} for said in given.values()]
    units = [said for said in units if len(said) > 1]
    held = [[x for value in said.values() for x in _names(value, scale)] for said in units]
    used = {name for names in held for name in names}
    names = [*(x for x in order if x in used), *sorted(used - {*order}, key=lambda x: (not x, x))]
    counts = np.array([[own.count(name) for name in names] for own in held])
    sizes = np.array([len(said) for said in units])
    overall, *each = alphas(counts, sizes, ordinal=scale == "ordinal") if used else [None]
    by_label = [
        ByLabel(x, int(counts[:, k].astype(bool).sum()), each[k]) for k, x in enumerate(names)
    ]
    pairs = [pair for two in combinations(coders, 2) if (pair := _pair(units, *two)).items]
    return Reliability(scale, coders, len(units), overall, by_label, pairs, disagreements)


def alphas(counts: Array, coders: Array, *, ordinal: bool = False) -> list[Estimate | None]:
    """Krippendorff's alpha, 1 - observed / expected disagreement: overall, then for each label.

    `counts[item, label]` of an item's `coders` gave that label. If c of m did, the item adds
    c (m - c) / (m - 1) to the label's observed disagreement, and all the values pooled give the
    expected one likewise. Their sums over labels give nominal alpha, and for tags the alpha whose
    distance is the number of tags that differ. Intervals come from drawing the items again.
    """
    rows, times = np.unique(np.column_stack([coders, counts]), axis=0, return_counts=True)
    m, c = rows[:, :1], rows[:, 1:]

    def disagreement(weights: Array) -> Array:
        """Observed and expected, by resamples, by the whole and its labels."""
        n, totals = weights @ m, weights @ c
        each = np.array([weights @ (c * (m - c) / (m - 1)), totals * (n - totals) / (n - 1)])
        whole = each.sum(axis=-1)
        if ordinal:  # the distance of two labels is the squared difference of their mid-ranks
            ranks = totals.cumsum(axis=1) - totals / 2
            within = (m.T * (ranks**2 @ c.T) - (ranks @ c.T) ** 2) / (m.T - 1)
            spread = (totals * (ranks - n / 2) ** 2).sum(axis=1) * (n / (n - 1))[:, 0]
            whole = np.array([(weights * within).sum(axis=1), spread])
        return np.concatenate([whole[..., None], each], axis=-1)

    found = disagreement(times[None])[:, 0]
    resampled = np.concatenate([disagreement(block) for block in draws(times)], axis=1)
    # With no disagreement to draw again, the bound is the share of items that could hide one.
    hidden = (1 - TAILS[0] ** (1 / len(coders))) * coders.sum() / 2
    results: list[Estimate | None] = []
    for k, (observed, expected) in enumerate(found.T):
        again = resampled[:, resampled[1, :, k] > 0, k]
        if expected <= 0:
            results.append(None)
        elif observed <= 0:
            unit = expected if k else found[1, 1:].sum() / 2
            results.append(Estimate(1.0, float(max(-1, 1 - hidden / unit)), 1.0))
        else:
            results.append(Estimate.around(1 - observed / expected, 1 - again[0] / again[1]))
    return results


def kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """Cohen's: (agreement - chance) / (1 - chance). None if both only ever gave one value."""
    total, agreed = len(pairs), sum(a == b for a, b in pairs)
    ours, theirs = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    chance = sum(count * theirs[value] for value, count in ours.items())
    return (total * agreed - chance) / (total**2 - chance) if chance < total**2 else None


def majority(values: Iterable[Value], *, tags: bool = False) -> Value | None:
    """The value that most coders gave, or None for a tie. Each of `tags` has a vote of its own."""
    votes = [tuple(sorted(value)) for value in values]
    if tags and votes:
        tally = Counter(tag for value in votes for tag in value)
        is_tied = any(2 * count == len(votes) for count in tally.values())
        return None if is_tied else tuple(x for x in sorted(tally) if 2 * tally[x] > len(votes))
    top = Counter(votes).most_common(2)
    return None if not top or (top[1:] and top[0][1] == top[1][1]) else top[0][0]


def shown(value: Value) -> str:
    return "; ".join(value) or NONE


def _names(value: Value, scale: str) -> Sequence[str | None]:
    return value or ([] if scale == "tags" else [None])


def _pair(units: Sequence[Mapping[str, Value]], first: str, second: str) -> Pair:
    both = [(said[first], said[second]) for said in units if first in said and second in said]
    return Pair(first, second, len(both), sum(a == b for a, b in both), kappa(both))
