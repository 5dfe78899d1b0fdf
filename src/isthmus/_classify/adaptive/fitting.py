"""Fit `auto` or `fast`: bridge, centre, adapt, fold."""

from collections.abc import Collection, Sequence

import numpy as np

from isthmus._bridges import hub
from isthmus._classify.adaptive import bridges, selection
from isthmus._classify.adaptive.adaptation import FIRST, REGRESSION, Adapted, adapt
from isthmus._classify.adaptive.bridges import ENCODER, LEXICON, VECTORS, Bridge, Examples
from isthmus._classify.adaptive.budget import Encoded, encode_examples, encode_target
from isthmus._classify.adaptive.centring import Joined, join
from isthmus._classify.adaptive.folding import Lesson, fold
from isthmus._classify.adaptive.model import AdaptedModel, Reach
from isthmus._classify.adaptive.neighbours import neighbourhood
from isthmus._classify.adaptive.pool import Pool, pool_of
from isthmus._classify.glossary import Glossary
from isthmus._classify.model import Fitted
from isthmus._classify.training import Training, with_languages
from isthmus._core.arrays import Array, unit_rows
from isthmus._core.errors import Error
from isthmus._core.records import Document
from isthmus._text.counts import document_frequency
from isthmus._text.language import main_languages

_NATIVE_EMPHASIS = 3.0  # an example in the target's language against one in another
_SHARPNESS = 0.58  # turns adapted log odds into calibrated ones
_LEAST_SUPPORT = 0.36  # below it a text fits no label: more catches more, and doubts more good ones


def fit(training: Training) -> Fitted:
    settings = training.settings
    labelled = with_languages(selection.sample_by_label(training.stream()))
    target = selection.sample(training.unlabelled)
    checkpoint = hub.find(settings.encoder)
    spoken = {each.lang for each in [*labelled, *target]}
    lexicon = training.lexicon if settings.lexicon or "zh" in spoken or not target else None
    pivot = selection.choose_pivot(labelled, target, lexicon)
    translated = selection.translated_into(pivot, lexicon)
    reached = selection.reached_languages(
        labelled, target, translated, checkpoint, settings.encoder
    )
    labelled, target = ([x for x in side if x.lang in reached] for side in (labelled, target))

    own, others = ([(str(x.lang), x.text) for x in side] for side in (labelled, target))
    pool = pool_of([*own, *others], set(own), lexicon, pivot, checkpoint)
    languages = frozenset(text[0] for text in others if text in pool.positions)
    adapted = pool.speaking(languages)
    examples = _examples(pool, labelled, training.labels, main_languages([x[0] for x in others]))

    used: dict[str, Bridge] = {}
    encoded = None
    if (not languages or languages & translated) and (x := bridges.through_lexicon(pool, examples)):
        used[LEXICON] = x
    if checkpoint:
        used[VECTORS] = bridges.through_vectors(pool, examples)
        if settings.method == "auto" and settings.budget:
            encoded = encode_target(pool, languages, checkpoint, settings.budget)
        if encoded:
            used[ENCODER] = _encoder_bridge(pool, examples, encoded, checkpoint, training)
    if not used:
        raise Error("Some label has only examples of no known word. Give it a fuller example.")

    first = join(pool, used, adapted, examples.rows)
    result = adapt(first, neighbourhood(pool, languages, encoded), examples) if languages else None
    lesson, sentence_weights = _lesson(pool, used, first, result, encoded, adapted)
    folded = fold(pool, lesson, adapted)

    reach = None
    if folded.new_words:
        terms, idf, _ = pool.translation
        held = np.flatnonzero(lesson.pivot_weights.any(axis=1))
        anywhere = checkpoint and not checkpoint.languages
        weights = (lesson.pivot_weights * idf[:, None])[held].astype(np.float32)
        names = None if anywhere else sorted(reached)
        reach = Reach(names, lesson.vector_weights, pivot, [terms[i] for i in held], weights)
    labelled_languages = main_languages([each.lang for each in labelled]) or [own[0][0]]
    model = AdaptedModel(
        folded.heads,
        _glossary(pool, examples, labelled_languages[0]),
        reach,
        sentence_weights if folded.sentences else None,
        checkpoint and checkpoint.description(),
    )
    covered = pool.coverage if LEXICON in used else {}
    return Fitted(
        model,
        labelled_languages,
        bridges=[name for name in used if name != LEXICON or covered or not checkpoint],
        coverage={lang: share for lang, (share, _) in covered.items()},
        missed={lang: missed for lang, (_, missed) in covered.items()},
        changed=result.changed if result else 0,
        rounds=[{"changed": n} for n in result.changed_by_round] if result else [],
        needs=[VECTORS] * bool(reach and checkpoint) + [ENCODER] * folded.sentences,
    )


def _examples(
    pool: Pool, labelled: Sequence[Document], labels: list[str], native: Collection[str]
) -> Examples:
    numbers = {label: number for number, label in enumerate(labels)}
    pairs = sorted((pool.positions[str(x.lang), x.text], numbers[str(x.label)]) for x in labelled)
    if lost := sorted(numbers.keys() - {each.label for each in labelled}):
        raise Error(
            f"No example of the label {lost[0]!r} has words in a language that a bridge reaches. "
            "Give it another example, or remove it."
        )
    rows, answers = np.array(pairs).T
    is_native = np.array([pool.texts[row][0] in native for row in rows])
    emphasis = np.where(is_native | is_native.all(), 1, 1 / _NATIVE_EMPHASIS)
    return Examples.balanced(rows, answers, emphasis / emphasis.mean(), len(labels))


def _encoder_bridge(
    pool: Pool, examples: Examples, encoded: Encoded, checkpoint: hub.Checkpoint, training: Training
) -> Bridge:
    chosen, own = encode_examples(
        pool, examples.rows, examples.labels, encoded, checkpoint, training.settings.budget
    )
    names = checkpoint.encoder.encode([label.replace("_", " ") for label in training.labels])
    rows = encoded.rows.copy()
    rows[examples.rows[chosen]] = own
    return bridges.through_encoder(rows, own, examples.only(chosen), unit_rows(names))


def _lesson(
    pool: Pool,
    used: dict[str, Bridge],
    first: Joined,
    result: Adapted | None,
    encoded: Encoded | None,
    adapted: Array,
) -> tuple[Lesson, Array | None]:
    """What the model is to reproduce, and its weights on sentence vectors if it may have any."""
    classes = first.scores.shape[1]
    unit = np.float32(1 / np.sqrt(classes - 1))  # a perfect score grows with the number of labels

    def weights(name: str, size: int, regression: Array | int = 0) -> Array:
        own = np.zeros((size, classes), np.float32)
        if name in used:
            own = first.factors[name] * used[name].weights
        return np.hstack([_SHARPNESS * (FIRST * own + REGRESSION * regression), unit * own])

    def regression(rows: Array, end: int | None) -> Array | int:
        """The weights of one block of coordinates, as weights on the rows before their scaling."""
        if not (result and rows.size):
            return 0
        length = np.linalg.norm(pool.centred(rows)[adapted], axis=1).mean()
        return result.weights[:end][-rows.shape[1] :] / max(length, 0.1)

    odds, support = (
        (result.odds, result.support) if result else (FIRST * first.scores, first.scores)
    )
    vectors = pool.vectors.rows
    sentence_weights = from_sentences = None
    if encoded and encoded.exact[adapted].all():
        sentence_weights = weights(ENCODER, 0, regression(encoded.rows, None))
        from_sentences = encoded.rows @ sentence_weights
    end = -encoded.rows.shape[1] if encoded else None
    lesson = Lesson(
        np.hstack([_SHARPNESS * odds, unit * support - _LEAST_SUPPORT]),
        weights(VECTORS, vectors.shape[1], regression(vectors, end)),
        weights(LEXICON, len(pool.translation[0])),
        from_sentences,
    )
    return lesson, sentence_weights


def _glossary(pool: Pool, examples: Examples, lang: str) -> Glossary:
    wording, part = pool.wordings[lang], pool.slices[lang]
    rows = examples.rows[(examples.rows >= part.start) & (examples.rows < part.stop)] - part.start
    frequency = document_frequency(wording.counts[rows])
    own = {
        wording.terms[i]: (wording.spellings[i], frequency[i]) for i in np.flatnonzero(frequency)
    }
    return Glossary(lang, own, pool.lexicon)
