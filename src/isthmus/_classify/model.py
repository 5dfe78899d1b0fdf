"""What every fitted method offers to the Classifier."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, Self

import numpy as np

from isthmus._core.archive import State
from isthmus._core.arrays import Array, Sparse

NO_KNOWN_WORD = "no word of it is known to the model"

WORDS_SHOWN = 6


class Clue(NamedTuple):
    """A term of the document that argued for its likeliest label."""

    term: str
    gloss: str | None
    weight: float


@dataclass(frozen=True)
class Scores:
    """A row for each text. `reasons` has the rows with no answer; `misfits` those on no label.

    For tags and for one label, each probability stands by itself, and a label applies from its
    entry in `thresholds` on. A row of `evidence` may be empty. A misfit is given no label
    if the user allows that, or if it `is_clear`.
    """

    probabilities: Array
    reasons: dict[int, str] = field(default_factory=dict)
    misfits: Array | None = None
    evidence: list[list[Clue]] | None = None
    thresholds: Array | None = None
    is_clear: Array | bool = False


class Verdict(NamedTuple):
    """A teacher's own `answer`. If it is trusted, the rest joins that to the local model's."""

    answer: Sequence[str]
    probabilities: Sequence[float] | None = None
    is_misfit: bool = False


class Model(Protocol):
    def score(self, texts: Sequence[str], lang: str, *, explain: bool) -> Scores:
        """Score texts of one language. A row's result does not depend on the other rows."""

    def state(self) -> State: ...

    @classmethod
    def from_state(cls, state: State) -> Self: ...


@dataclass(frozen=True)
class Fitted:
    """A model, and what the summary and the report tell about its fitting.

    `coverage[lang]` is the share of that language's words that the lexicon translated, and
    `missed[lang]` the commonest of the rest, with their counts. `changed` counts the answers that
    adaptation changed. Each of `rounds` has "changed" and, for IB, "objective".
    `needs` names what the model needs besides its file. Each of `encoders` has "name" and
    "revision". `fitting_share` is, for one label, the estimated share of the target that fits it.
    `trust` tells how a teacher did in each language, and `verdicts` is for `Task.taught`.
    """

    model: Model
    labelled_languages: list[str]
    bridges: list[str]
    coverage: dict[str, float] = field(default_factory=dict)
    missed: dict[str, list[tuple[str, int]]] = field(default_factory=dict)
    changed: int | None = None
    rounds: list[dict[str, float]] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)
    encoders: list[dict[str, str | None]] = field(default_factory=list)
    fitting_share: float | None = None
    trust: list[dict[str, Any]] = field(default_factory=list)
    verdicts: dict[str, Verdict] | None = None


def strongest(features: Sparse, weights: Array, answers: Array) -> list[list[tuple[int, float]]]:
    """For each row of a linear model, the columns that argued most for its answer, and how much."""
    found = []
    for row, answer in enumerate(answers):
        held = slice(*features.indptr[row : row + 2])
        columns = features.indices[held]
        pull = features.data[held] * (weights[columns, answer] - weights[columns].mean(axis=1))
        best = np.argsort(-pull, kind="stable")[:WORDS_SHOWN]
        found.append([(int(columns[i]), float(pull[i])) for i in best if pull[i] > 0])
    return found


def unbridged(texts: int, labels: int, lang: str) -> Scores:
    return Scores(np.zeros((texts, labels)), dict.fromkeys(range(texts), no_bridge(lang)))


def no_bridge(lang: str) -> str:
    return f"the model has no bridge to its language ({lang})"


def unknown_rows(known: Array) -> dict[int, str]:
    return dict.fromkeys(np.flatnonzero(~known).tolist(), NO_KNOWN_WORD)
