"""Methods `ib`, `nb`, `svm` and `tsvm`: translate into one language, and learn there."""

from collections import Counter

import numpy as np

from isthmus._classify.class_counts import Examples
from isthmus._classify.ling.learners import (
    Problem,
    bottleneck,
    multinomial,
    naive_bayes,
    support_vectors,
)
from isthmus._classify.ling.model import Linear, TranslatedModel
from isthmus._classify.model import Fitted
from isthmus._classify.pivot import choose_pivot
from isthmus._classify.privacy import HashedWords
from isthmus._classify.training import Training
from isthmus._classify.translation import (
    by_language,
    check_bridged,
    count_documents,
    glossary_of,
    lexicon_use,
)
from isthmus._core.errors import Error
from isthmus._core.progress import step
from isthmus._models.lexicons.lexicon import Lexicon
from isthmus._text.language import main_languages


def fit(training: Training) -> Fitted:
    method = training.settings.method
    labelled = training.pooled or _rows(training)
    sizes = Counter({lang: int(examples.sizes.sum()) for lang, examples in labelled.items()})
    if not (languages := main_languages(list(sizes.elements()))):
        raise Error("No labelled text has any words. Check that the right column is read as text.")
    groups = by_language(training.unlabelled)
    target, known = [str(x.lang) for x in training.unlabelled], training.lexicon.tables
    candidates = languages + (main_languages(target) or [to for _, to in known])
    pivot = choose_pivot(candidates, sizes, Counter(target), known)
    lexicon = _kept(training.lexicon, pivot, languages[0])
    tables = {source: table for (source, to), table in lexicon.tables.items() if to == pivot}
    bridged = {pivot, *languages, *tables}
    check_bridged(training.unlabelled, bridged, languages)

    with step("Translating and learning"):
        unlabelled = {
            lang: count_documents(group, lang) for lang, group in groups.items() if lang in bridged
        }
        problem = Problem.of(
            training.labels,
            [(examples, tables.get(lang)) for lang, examples in labelled.items()],
            [(texts, tables.get(lang)) for lang, texts in unlabelled.items()],
        )
        linear, changed, rounds = _learn(method, problem)

    texts = {lang: examples.texts for lang, examples in labelled.items()} | unlabelled
    holders = {lang: x.frequencies for lang, x in labelled.items() if lang not in unlabelled}
    used = ((lang, tables.get(lang), x) for lang, x in texts.items())
    coverage, missed = lexicon_use(used, holders)
    own = labelled[languages[0]]
    glossary = glossary_of(languages[0], own.texts.vocabulary, own.frequencies, lexicon)
    vocabulary = HashedWords.of(problem.vocabulary)
    model = TranslatedModel(pivot, languages, lexicon, glossary, vocabulary, linear)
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


def _kept(lexicon: Lexicon, pivot: str, reader: str) -> Lexicon:
    """The tables into the pivot, and for glosses those into the `reader`'s language."""
    tables = {pair: table for pair, table in lexicon.tables.items() if pair[1] in (pivot, reader)}
    return Lexicon(tables, {reader: lexicon.spellings.get(reader, {})}, lexicon.origin)


def _rows(training: Training) -> dict[str, Examples]:
    return {
        lang: Examples.of(count_documents(group, lang), [str(each.label) for each in group])
        for lang, group in by_language(training.with_label).items()
    }
