"""How far coders agree, beyond what chance would give."""

from collections import Counter
from collections.abc import Hashable, Sequence


def kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> float | None:
    """Cohen's: (agreement - chance) / (1 - chance). None if both only ever gave one value."""
    total, agreed = len(pairs), sum(a == b for a, b in pairs)
    ours, theirs = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    chance = sum(count * theirs[value] for value, count in ours.items())
    return (total * agreed - chance) / (total**2 - chance) if chance < total**2 else None
