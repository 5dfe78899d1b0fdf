"""Methods `ib`, `nb`, `svm` and `tsvm`: translate into the labelled language, and learn there."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from isthmus._bridges.lexicon import Lexicon
from isthmus._classify.ling_learners import (
    Problem,
    bottleneck,
    multinomial,
    naive_bayes,
    support_vectors,
)
from isthmus._classify.ling_model import Linear, TranslatedModel
from isthmus._classify.ling_pooling import Examples, pool_by_language
from isthmus._classify.model import Fitted
from isthmus._classify.training import Training
from isthmus._classify.translation import by_language, check_bridged, count_documents, lexicon_use
from isthmus._core.errors import Error
from isthmus._core.progress import step
from isthmus._text.language import main_languages


def fit(training: Training) -> Fitted:
    method = training.settings.method
    labelled = pool_by_language(training.stream()) if method in ("ib", "nb") else _rows(training)
    groups = by_language(training.unlabelled)
    languages = _languages(
        labelled, {x: len(group) for x, group in groups.items()}, training.lexicon
    )
    lexicon = _leading_into(languages[0], training.lexicon)
    tables = {source: table for (source, _), table in lexicon.tables.items()}
    check_bridged(training.unlabelled, {*languages, *tables}, languages)

    with step("Translating and learning"):
        unlabelled = {
            lang: count_documents(group, lang)
            for lang, group in groups.items()
            if lang in languages or lang in tables
        }
        problem = Problem.of(
            training.labels,
            [(examples, tables.get(lang)) for lang, examples in labelled.items()],
            [(texts, tables.get(lang)) for lang, texts in unlabelled.items()],
        )
        linear, changed, rounds = _learn(method, problem)

    texts = {lang: examples.texts for lang, examples in labelled.items()} | unlabelled
    coverage, missed = lexicon_use((lang, tables.get(lang), x) for lang, x in texts.items())
    model = TranslatedModel(languages, lexicon, problem.vocabulary, linear)
    return Fitted(
        model, languages, ["lexicon"] if coverage else [], coverage, missed, changed, rounds
    )


def _learn(method: str, problem: Problem) -> tuple[Linear, int | None, list[dict[str, float]]]:
    """The model, how many answers the unlabelled text changed, and the course of the rounds."""
    if method == "nb":
        return naive_bayes(problem), None, []
    if method == "ib":
        history = []
        rounds: list[dict[str, float]] = []
        for state in bottleneck(problem):
            history.append(state.labels)
            moved = np.count_nonzero(history[-1] != history[-2]) if rounds else 0
            rounds.append({"changed": int(moved), "objective": state.objective})
        return multinomial(state.counts), int(np.count_nonzero(history[0] != history[-1])), rounds
    plain = support_vectors(problem, transductive=False)
    if method == "svm":
        return plain, None, []
    adapted = support_vectors(problem, transductive=True)
    before, after = (x.scores(problem.unlabelled).argmax(axis=1) for x in (plain, adapted))
    return adapted, int(np.count_nonzero(before != after)), []


def _rows(training: Training) -> dict[str, Examples]:
    return {
        lang: Examples.of(count_documents(group, lang), [str(each.label) for each in group])
        for lang, group in by_language(training.labelled).items()
    }


def _languages(
    labelled: Mapping[str, Examples], unlabelled: Mapping[str, int], lexicon: Lexicon
) -> list[str]:
    """The labelled set's main languages. First is the one that most of the target can reach."""
    sizes = Counter({lang: int(examples.sizes.sum()) for lang, examples in labelled.items()})
    languages = main_languages(list(sizes.elements()))
    if not languages:
        raise Error("No labelled text has any words. Check that the right column is read as text.")

    def reach(pivot: str) -> list[int]:
        return [
            sum(n for lang, n in side.items() if lang == pivot or lexicon.table(lang, pivot))
            for side in (unlabelled, sizes)
        ]

    return sorted(languages, key=reach, reverse=True)


def _leading_into(pivot: str, lexicon: Lexicon) -> Lexicon:
    """The part of a lexicon that the model has to keep."""
    tables = {pair: table for pair, table in lexicon.tables.items() if pair[1] == pivot}
    return Lexicon(tables, {pivot: lexicon.spellings.get(pivot, {})}, lexicon.origin)
