"""First scores: a ridge classifier on the labelled set, in each space that the languages share."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from isthmus._classify.adaptive.algebra import ridge, sparse_ridge
from isthmus._classify.adaptive.pool import Pool
from isthmus._classify.adaptive.selection import Text
from isthmus._core.arrays import Array
from isthmus._text.counts import columns_of

LEXICON, VECTORS, ENCODER = "lexicon", "word vectors", "sentence encoder"

_PENALTY = 2.0  # more gives the class means; less follows the labelled set's own quirks
_NATIVE_EMPHASIS = 3.0  # an example in the target's language against one in another
_NAME_TRUST = 0.5  # of the weight that a label's name would get from the examples alone


@dataclass(frozen=True)
class Examples:
    """Rows of the pool, each with a label and a weight. Each label's weights have the same sum."""

    rows: Array
    labels: Array
    weights: Array
    classes: int

    @classmethod
    def of(
        cls,
        pool: Pool,
        labelled: Sequence[tuple[Text, str]],
        labels: Sequence[str],
        native: Collection[str],
    ) -> "Examples":
        """Those in a `native` language, one of the target's, count for more."""
        numbers = columns_of(labels)
        pairs = sorted((pool.positions[text], numbers[label]) for text, label in labelled)
        rows, answers = np.array(pairs).T
        emphasis = np.array([_NATIVE_EMPHASIS if pool.texts[i][0] in native else 1 for i in rows])
        return cls.balanced(rows, answers, emphasis / emphasis.mean(), len(labels))

    @classmethod
    def balanced(cls, rows: Array, labels: Array, emphasis: Array, classes: int) -> "Examples":
        totals = np.bincount(labels, emphasis, classes)
        weights = emphasis * totals.mean() / totals[labels]
        return cls(rows, labels, weights.astype(np.float32), classes)

    def only(self, chosen: Array) -> "Examples":
        return self.balanced(
            self.rows[chosen], self.labels[chosen], self.weights[chosen], self.classes
        )

    @property
    def targets(self) -> Array:
        return np.eye(self.classes, dtype=np.float32)[self.labels] - np.float32(1 / self.classes)


@dataclass(frozen=True)
class Bridge:
    """`scores` has a row for each text of the pool; it means something where `reached`."""

    weights: Array
    scores: Array
    reached: Array


def through_lexicon(pool: Pool, examples: Examples) -> Bridge | None:
    """None if some label has no example that the lexicon reaches."""
    space = pool.translation[2]
    reached = space.shrink > 0
    if len(np.unique(examples.labels[reached[examples.rows]])) < examples.classes:
        return None
    examples = examples.only(reached[examples.rows])
    penalties = _PENALTY / examples.weights[:, None]
    weights = sparse_ridge(space.rows[examples.rows], examples.targets, penalties, intercept=True)
    # The intercept is left out: it suits the labelled set, whose texts share more of their words.
    return Bridge(weights, space.rows @ weights, reached)


def through_vectors(pool: Pool, examples: Examples) -> Bridge:
    rows = pool.centred(pool.vectors.rows)
    return _dense(rows, rows[examples.rows], examples, None, pool.vectors.shrink > 0)


def through_encoder(rows: Array, own: Array, examples: Examples, names: Array) -> Bridge:
    """`own` has the examples' sentence vectors, and `names` those of the labels' names."""
    return _dense(rows, own, examples, names, np.count_nonzero(rows, axis=1) > 0)


def _dense(
    rows: Array, own: Array, examples: Examples, names: Array | None, reached: Array
) -> Bridge:
    mean = examples.weights @ own / examples.weights.sum()
    root = np.sqrt(examples.weights)[:, None]
    features, targets = root * (own - mean), root * examples.targets
    start = np.zeros((rows.shape[1], examples.classes), np.float32)
    if names is not None:
        # Names count as far as they predict the examples' labels, so "A" and "B" count for little.
        start = (names - names.mean(axis=0)).T
        guesses = features @ start
        start *= _NAME_TRUST * max(0, (guesses * targets).sum()) / ((guesses**2).sum() or 1)
    weights = start + ridge(features, targets - features @ start, _PENALTY)
    return Bridge(weights, (rows - mean) @ weights * reached[:, None], reached)
