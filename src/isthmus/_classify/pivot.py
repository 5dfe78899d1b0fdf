"""The one language into which a lexicon translates all text."""

from collections import Counter
from collections.abc import Mapping, Sequence

from isthmus._models.lexicons.lexicon import Table

# How many times fewer terms a language must have in the lexicon, to be preferred for that.
# Nearer to 1, the direction would turn on chance.
GATHERING = 1.5


def choose_pivot(
    candidates: Sequence[str],
    labelled: Counter[str],
    target: Counter[str],
    tables: Mapping[tuple[str, str], Table],
) -> str:
    """The first of the `candidates` that most of both sets translate into, as a rule.

    But translating into a much larger vocabulary, as from English into Chinese, scatters counts
    over words that no class has seen, and one class then takes every text. So that is turned round.
    """

    def merit(pivot: str) -> tuple[float, bool]:
        known, unknown = (
            sum(n for lang, n in side.items() if lang == pivot or (lang, pivot) in tables)
            for side in (labelled, target)
        )
        onward = (tables[pivot, other] for other in candidates if (pivot, other) in tables)
        scatters = any(len(x.sources) > GATHERING * len(x.targets) for x in onward)
        # A target that nothing reaches must not hide how much of the labelled set is reached.
        return (known if labelled else 1) * (0.1 + unknown / (target.total() or 1)), not scatters

    return max(candidates, key=merit)
