"""Check alpha against the `krippendorff` package, and see how often its interval holds the truth.

python -m benchmarks.agreement

That package is GPL, so it is no dependency: install it in an environment of its own.
"""

import krippendorff
import numpy as np

from isthmus._core.labels import Author, Label
from isthmus._core.records import Document
from isthmus._metrics.agreement import Reliability, agreement

STUDIES = 500
SHARES = (0.4, 0.3, 0.15, 0.1, 0.05)
SURE = 0.85  # how often a coder gives the true label, and no guess; alpha is then its square


def coded(random: np.random.Generator, items: int) -> np.ndarray:
    """Three coders by items, with a fifth of the cells empty."""
    truth, guesses = (random.choice(len(SHARES), x, p=SHARES) for x in (items, (3, items)))
    values = np.where(random.random((3, items)) < SURE, truth, guesses)
    return np.where(random.random((3, items)) < 0.2, np.nan, values)


def measured(values: np.ndarray, scale: str) -> Reliability:
    labels = (
        Label(Document("", id=str(item)), "", (f"{value:.0f}",), Author(name=str(coder)))
        for (coder, item), value in np.ndenumerate(values)
        if not np.isnan(value)
    )
    return agreement(labels, scale, list(map(str, range(len(SHARES)))))


def main() -> None:
    random = np.random.default_rng(0)
    print("| Scale | Items | Largest difference | Coverage |\n|---|---|---|---|")
    for scale, items in ((x, y) for x in ("nominal", "ordinal") for y in (50, 200)):
        gaps, held = [], []
        for values in (coded(random, items) for _ in range(STUDIES)):
            found = measured(values, scale)
            gaps.append(found.alpha.value - krippendorff.alpha(values, level_of_measurement=scale))
            held.append(found.alpha.low <= SURE**2 <= found.alpha.high)
            first = np.where(np.isnan(values), np.nan, values == int(found.labels[0].label))
            theirs = krippendorff.alpha(first, level_of_measurement="nominal")
            gaps.append(found.labels[0].alpha.value - theirs)
        print(f"| {scale} | {items} | {np.abs(gaps).max():.0e} | {np.mean(held):.1%} |")


if __name__ == "__main__":
    main()
