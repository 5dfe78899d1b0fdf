"""What `local-lsa` leaves: for each language, its space and the examples in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from isthmus._classify.model import Clue, Scores, strongest, unbridged, unknown_rows
from isthmus._classify.privacy import HashedWords
from isthmus._classify.translation import Counted
from isthmus._classify.wu.space import Neighbors
from isthmus._core.archive import State
from isthmus._core.arrays import Array, Sparse, softmax, unit_rows
from isthmus.estimators._lsa import Okapi
from isthmus.estimators._neighbors import default_neighbors, rule_scores

# From each rule's scores to probabilities. This changes no answer; larger makes each look surer.
SHARPNESS = {"classical": 0.6, "franz": 2.0, "yang": 15.0}
UNRELATED = 1e-5  # a smaller cosine is rounding error


class Side(NamedTuple):
    """One language. The space's `axes`, and `glosses`, have a row for each of its terms."""

    vocabulary: HashedWords
    okapi: Okapi
    axes: Array
    examples: Neighbors
    glosses: list[str | None]


@dataclass(frozen=True)
class NeighborsModel:
    sides: dict[str, Side]
    labels: int
    rule: str

    def score(self, texts: Sequence[str], lang: str, *, explain: bool) -> Scores:
        if lang not in self.sides:
            return unbridged(len(texts), self.labels, lang)
        vocabulary, okapi, axes, examples, _ = side = self.sides[lang]
        terms, counts = Counted.of(texts, lang)
        weights = okapi.weigh((counts @ vocabulary.matrix(terms)).sorted_indices())
        # In double precision, so that BLAS's choice of kernel by batch size cannot show.
        cosines = unit_rows(weights.astype(np.float32) @ axes).astype(float) @ examples.vectors.T
        present, classes = np.unique(examples.classes, return_inverse=True)
        k = default_neighbors(classes)
        scores = rule_scores(cosines, classes, self.rule, k)
        probabilities = np.zeros((len(texts), self.labels))
        probabilities[:, present] = softmax(SHARPNESS[self.rule] * scores)
        misfits = rule_scores(cosines, classes, "yang", k).max(axis=1) <= 0
        answers = scores.argmax(axis=1)
        evidence = _evidence(side, terms, classes, weights, answers) if explain else None
        reasons = unknown_rows(np.abs(cosines).max(axis=1) > UNRELATED)
        return Scores(probabilities, reasons, misfits, evidence)

    def state(self) -> State:
        sides = {
            lang: {
                "vocabulary": vocabulary.hashes,
                "okapi": vars(okapi),
                "axes": axes,
                "examples": examples._asdict(),
                "glosses": glosses,
            }
            for lang, (vocabulary, okapi, axes, examples, glosses) in self.sides.items()
        }
        return {"sides": sides, "labels": self.labels, "rule": self.rule}

    @classmethod
    def from_state(cls, state: State) -> Self:
        sides = {
            lang: Side(
                HashedWords.of(side["vocabulary"]),
                Okapi(**side["okapi"]),
                side["axes"],
                Neighbors(**side["examples"]),
                side["glosses"],
            )
            for lang, side in state["sides"].items()
        }
        for *_, axes, examples, glosses in sides.values():
            if axes.shape != (len(glosses), examples.vectors.shape[1]):
                raise ValueError("the axes do not fit the vocabulary and the examples")
        return cls(sides, state["labels"], state["rule"])


def _evidence(
    side: Side, terms: Sequence[str], classes: Array, weights: Sparse, answers: Array
) -> list[list[Clue]]:
    """The terms that pull a passage most towards the centroid of its answer's examples."""
    vectors = side.examples.vectors
    spelled = dict(zip(side.vocabulary.places(terms).tolist(), terms, strict=True))
    centroids = np.array([vectors[classes == c].mean(axis=0) for c in range(classes.max() + 1)])
    return [
        [Clue(spelled[j], side.glosses[j], pull) for j, pull in row]
        for row in strongest(weights, side.axes @ centroids.T, answers)
    ]
