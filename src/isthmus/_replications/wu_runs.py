"""The runs of Wu and Oard (2008): seeded draws of a few examples for each aspect and language."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from isthmus._classify.translation import Counted
from isthmus._classify.wu.space import Neighbors, Space
from isthmus._core.arrays import Array
from isthmus._core.errors import Error
from isthmus._core.progress import step
from isthmus._formats import read
from isthmus._metrics.scores import Scores, confusion_matrix
from isthmus._models.lexicons.lexicon import Lexicon
from isthmus.estimators._neighbors import default_neighbors, rule_scores

LANGUAGES = {"en": "English", "zh": "Chinese"}
ROUNDS = 70


class Setting(NamedTuple):
    native: int  # examples of each aspect
    foreign: int
    transfer: str = "trtd"
    rule: str = "franz"


@dataclass(frozen=True)
class Projection:
    """A topic's passages as vectors in one language's space. "" labels those on no aspect."""

    native: Array
    native_labels: Array
    foreign: Mapping[str, Array]  # by transfer
    foreign_labels: Array

    def aspects(self, least: int) -> list[str]:
        """Those with enough passages in both languages."""
        sizes = Counter(self.native_labels.tolist()) & Counter(self.foreign_labels.tolist())
        return sorted(label for label, size in sizes.items() if label and size >= least)


def load_views(data: Path, lexicon: Lexicon) -> dict[str, list[Projection]]:
    """For each language, its view of each topic."""
    views: dict[str, list[Projection]] = {lang: [] for lang in LANGUAGES}
    for folder in sorted(path.parent for path in data.glob("**/zh.jsonl")):
        rows = {lang: list(read(folder / f"{lang}.jsonl")) for lang in LANGUAGES}
        labels = {lang: np.array([each.label or "" for each in rows[lang]]) for lang in rows}
        passages = {lang: Counted.of((each.text for each in rows[lang]), lang) for lang in rows}
        if not all(each.vocabulary for each in passages.values()):
            raise Error(f"{folder} has no words in one language. Fill both files, or remove it.")
        spaces = {lang: Space.of(passages[lang]) for lang in rows}
        for lang, other in permutations(LANGUAGES):
            space, table = spaces[lang], lexicon.tables[other, lang]
            foreign = {
                transfer: space.foreign(passages[other], spaces[other].okapi, table, transfer)
                for transfer in ("fold", "trtd")
            }
            native = space.native(passages[lang].counts)
            views[lang].append(Projection(native, labels[lang], foreign, labels[other]))
    return views


def experiment(views: Sequence[Projection], settings: Sequence[Setting]) -> dict[Setting, Array]:
    """Precision, recall and F1, of shape (3, aspects of all topics), as means over the rounds.

    An aspect takes part if it has a passage left to test under every setting.
    """
    least = max(setting.native for setting in settings) + 1
    usable = [(view, aspects) for view in views if len(aspects := view.aspects(least)) > 1]
    if not usable:
        raise Error(
            f"No topic has two aspects with {least} passages in each language. Name a folder of "
            "topics, each a folder with en.jsonl and zh.jsonl, whose rows have a text and a label."
        )
    found: dict[Setting, list[Array]] = {setting: [] for setting in settings}
    with step("Running the topics", len(usable) * len(settings)) as advance:
        for view, aspects in usable:
            draws = list(_draws(view, aspects))
            for setting in settings:
                scores = Scores.of(np.array([_round(view, setting, *draw) for draw in draws]))
                found[setting].append(np.mean([scores.precision, scores.recall, scores.f1], axis=1))
                advance(1)
    return {setting: np.hstack(topics) for setting, topics in found.items()}


def _draws(view: Projection, aspects: Sequence[str]) -> Iterator[list[list[Array]]]:
    """For each round and language, each aspect's passages in a random order."""
    random = np.random.default_rng(0)
    for _ in range(ROUNDS):
        yield [
            [random.permutation(np.flatnonzero(labels == aspect)) for aspect in aspects]
            for labels in (view.native_labels, view.foreign_labels)
        ]


def _round(view: Projection, setting: Setting, native: list[Array], foreign: list[Array]) -> Array:
    """The confusion matrix, when each aspect's first passages are its examples."""
    tested, aspects = _take(view.native, native, slice(setting.native, None)), len(native)
    if not setting.native:  # what answering at random would give on average
        return np.outer(np.bincount(tested.classes), np.ones(aspects) / aspects)
    translated = view.foreign["fold" if setting.transfer.startswith("fold") else "trtd"]
    examples = _take(view.native, native, slice(setting.native)).joined(
        _take(translated, foreign, slice(setting.foreign)), setting.transfer
    )
    cosines, k = tested.vectors @ examples.vectors.T, default_neighbors(examples.classes)
    answers = rule_scores(cosines, examples.classes, setting.rule, k).argmax(axis=1)
    return confusion_matrix(tested.classes, answers, aspects)


def _take(vectors: Array, orders: list[Array], part: slice) -> Neighbors:
    rows = [order[part] for order in orders]
    return Neighbors(vectors[np.hstack(rows)], np.repeat(range(len(rows)), list(map(len, rows))))
