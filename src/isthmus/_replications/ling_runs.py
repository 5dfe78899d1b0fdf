"""The runs of Ling et al. (2008): four classifiers on every pair of labels and each whole task."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

from isthmus._classify.class_counts import Examples, class_numbers
from isthmus._classify.ling import learners
from isthmus._classify.translation import Counted
from isthmus._core.arrays import Array
from isthmus._core.errors import Error, log
from isthmus._core.progress import step
from isthmus._core.records import Document
from isthmus._formats import read
from isthmus._formats.labels.reading import read_labels
from isthmus._metrics.scores import confusion_matrix
from isthmus._models.lexicons.lexicon import Table
from isthmus._text.language import languages_of, main_languages
from isthmus.estimators._bottleneck import pool

LONG_RUN = 50  # rounds allowed, to see whether the paper's ten are enough
FREQUENT = 20  # terms of a class that are compared between the languages


@dataclass(frozen=True)
class TaskResult:
    """Confusion matrices: of each method, and of the bottleneck after each round."""

    task: str
    labels: tuple[str, ...]
    confusions: dict[str, Array]
    rounds: list[Array]
    objective: list[float]
    shared_terms: float  # the share of a class's frequent terms that both languages have


def run_all(data: Path, table: Table) -> list[TaskResult]:
    folders = sorted(path.parent for path in data.glob("**/gold.jsonl"))
    runs: list[TaskResult] = []
    with step("Running the tasks", len(folders)) as advance:
        for folder in folders:
            runs += _task(folder, table)
            advance(1)
    if not runs:
        raise Error(
            f"There is no English-to-Chinese task in {data}. Name a folder of tasks, each a folder "
            "with train.jsonl (English), target.jsonl (Chinese) and gold.jsonl."
        )
    return runs


def _task(folder: Path, table: Table) -> Iterator[TaskResult]:
    train = [each for each in read(folder / "train.jsonl") if each.label]
    target = list(read(folder / "target.jsonl"))
    if (_language(train), _language(target)) != (["en"], ["zh"]):
        log.info(f"Left out {folder.name}, which is not from English to Chinese.")
        return
    gold_of = {x.item.id: x.item.label for x in read_labels(folder / "gold.jsonl")}
    given = np.array([each.label for each in train])
    gold = np.array([gold_of.get(str(each.id)) or "" for each in target])
    english = Counted.of((each.text for each in train), "en")
    translated = Counted.of((each.text for each in target), "zh").translated(table)

    every = tuple(np.intersect1d(given, gold).tolist())
    for labels in [*combinations(every, 2), *([every] if len(every) > 2 else [])]:
        known, tested = np.isin(given, labels), np.isin(gold, labels)
        examples = Examples.of(english.rows(known), given[known].tolist())
        problem = learners.Problem.of(labels, [(examples, None)], [(translated.rows(tested), None)])
        yield _run(folder.name, labels, problem, class_numbers(gold[tested], labels))


def _language(documents: Sequence[Document]) -> list[str]:
    return main_languages(languages_of(documents))[:1]


def _run(task: str, labels: tuple[str, ...], problem: learners.Problem, gold: Array) -> TaskResult:
    def scored(answers: Array) -> Array:
        return confusion_matrix(gold, answers, len(labels))

    models = {
        "NB": learners.naive_bayes(problem),
        "SVM": learners.support_vectors(problem, transductive=False),
        "TSVM": learners.support_vectors(problem, transductive=True),
    }
    confusions = {
        name: scored(model.scores(problem.unlabelled).argmax(axis=1))
        for name, model in models.items()
    }
    states = [(x.labels, x.objective) for x in learners.bottleneck(problem, LONG_RUN)]
    rounds = [scored(answers) for answers, _ in states]
    confusions["IB"] = rounds[: learners.MAX_ROUNDS + 1][-1]

    sides = problem.class_counts(), pool(problem.unlabelled, gold, len(labels)).toarray()
    english, chinese = (np.argsort(-side, kind="stable")[:, :FREQUENT] for side in sides)
    shared = np.mean([np.isin(*terms) for terms in zip(english, chinese, strict=True)])
    return TaskResult(task, labels, confusions, rounds, [x for _, x in states], float(shared))
