"""Learn a head for each view from the labels, and score the target with it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from isthmus._classify.default.lessons import Lessons
from isthmus._classify.default.params import Params
from isthmus._classify.default.reading.excerpts import WINDOW
from isthmus._classify.default.reading.features import Features
from isthmus._classify.default.reading.sentences import affordable
from isthmus._classify.default.scoring.heads import (
    ANY_LANGUAGE,
    Heads,
    TermHead,
    VectorHead,
    centred,
)
from isthmus._classify.default.stages.algebra import FEW, local_kernel
from isthmus._classify.default.stages.blending import Opinion
from isthmus._classify.default.stages.supervision import Supervised, supervise
from isthmus._classify.privacy import HashedWords
from isthmus._classify.task import Kind
from isthmus._classify.translation import stacked
from isthmus._core.arrays import Array, unit_rows
from isthmus._core.errors import Error
from isthmus._text.counts import inverse_frequency
from isthmus._text.language import main_languages

_NAME_VARIANCE = 0.015  # of texts' cosines with a label's own text


@dataclass(frozen=True)
class FirstScores:
    """`views` has what each head says, in the order of `Heads`."""

    heads: Heads
    views: list[Opinion]


class _Sides(NamedTuple):
    """One view of the target, of the first examples, and of the labels' own texts."""

    target: Array
    examples: Array
    names: Array


def first_scores(
    features: Features, lessons: Lessons, kind: Kind, budget: float, params: Params
) -> FirstScores:
    """`budget` is for the examples, besides what the target left over."""
    encoders, budget, count = features.encoders, budget + features.unspent, len(lessons.texts)
    if count * WINDOW * len(encoders) > budget:
        count = affordable(lessons.texts, encoders, features.bridges.encoders, budget)[0]
    # Every label has an example among those that are encoded, whatever that costs.
    least = max(lessons.targets.argmax(axis=0)) + 1 if lessons.texts else 0
    examples = features.encode(lessons.texts[: max(count, least)])
    sides = map(_Sides, features.sentences, examples, features.encode(lessons.names))
    sentences = [_by_vectors(x, features, lessons, kind, params, is_encoder=True) for x in sides]

    # Negation turns a word around for tone, and leaves it as it is for a topic.
    signs = (1, -1) if kind != "one" and lessons.words.translations[1].counts.nnz else (1,)
    tries = [_by_words(features, lessons, kind, params, sign) for sign in signs]
    words = min(tries, key=lambda each: sum(view.error for view in each.views))
    if not sentences and not words.views:
        raise Error("Some label has no word that the lexicon knows. Give it a fuller example.")
    views = [*(view for _, view in sentences), *words.views]
    return FirstScores(
        replace(words.heads, sentences=[head for head, _ in sentences]),
        [view._replace(has_level=lessons.is_even) for view in views],
    )


def _by_words(
    features: Features, lessons: Lessons, kind: Kind, params: Params, negation: float
) -> FirstScores:
    vectors = None
    if features.bridges.embedder:
        parts = features.words, lessons.words, lessons.name_words
        sides = _Sides(*(each.vectors(negation) for each in parts))
        vectors = _by_vectors(sides, features, lessons, kind, params, is_encoder=False)
    terms = _by_terms(features, lessons, kind, params, negation)
    heads = Heads([], vectors[0] if vectors else None, terms[0] if terms else None, negation)
    return FirstScores(heads, [each[1] for each in (vectors, terms) if each])


def _by_vectors(
    sides: _Sides,
    features: Features,
    lessons: Lessons,
    kind: Kind,
    params: Params,
    *,
    is_encoder: bool,
) -> tuple[VectorHead, Opinion]:
    size = len(sides.examples)
    langs, targets = lessons.langs[:size], lessons.targets[:size]
    if kind == "one":  # the target is the background
        total = sides.target.sum(axis=0)
        centres = _centres(total / (len(sides.target) + 1), sides.target, features.langs, 1)
        centres |= dict.fromkeys({*langs.tolist()} - {*centres}, centres[ANY_LANGUAGE])
    else:
        mean = (sides.examples if size else sides.names).mean(axis=0)
        both = np.vstack([sides.examples, sides.target]), np.r_[langs, features.langs]
        centres = _centres(mean, *both, params.centring if is_encoder and lessons.is_even else 1)
    rows = centred(sides.examples, langs, centres)
    names = unit_rows(_less_mean(sides.names))
    locality = params.locality if is_encoder and kind != "one" else 0
    gram = local_kernel(rows @ rows.T, locality)
    penalty = params.penalty if is_encoder else params.word_penalty
    fit = supervise(gram, rows @ names.T, targets, kind, penalty, params.name_trust)
    kept = slice(size if locality else 0)
    weights = fit.trust * names.T + (1 - locality) * rows.T @ fit.dual
    head = VectorHead(centres, weights, rows[kept], locality * fit.dual[kept], fit.intercept)
    return head, _view(head(sides.target, features.langs), fit, is_encoder)


def _centres(mean: Array, rows: Array, langs: Array, share: float) -> dict[str, Array]:
    """Each language's: `mean`, moved by `share` of the way to the mean of its rows."""
    centres = {ANY_LANGUAGE: mean}
    for lang in sorted(set(langs.tolist())):
        own = rows[langs == lang]
        centres[lang] = mean + share * (own - mean).sum(axis=0) / (len(own) + FEW)
    return centres


def _by_terms(
    features: Features, lessons: Lessons, kind: Kind, params: Params, negation: float
) -> tuple[TermHead, Opinion] | None:
    """None unless the lexicon reaches the target, and something of every label."""
    wanted = main_languages(features.langs.tolist())
    if wanted and not any(map(features.bridges.translates, wanted)):
        return None
    parts = lessons.words, lessons.name_words, features.words
    terms, counts = stacked([each.translated() for each in parts])
    head = TermHead(HashedWords.of(terms), inverse_frequency(counts), np.zeros(0))
    rows, names, target = (head.rows(each.translated(negation)) for each in parts)
    reached = np.diff(rows.indptr) > 0
    has_example = lessons.targets[reached].any(axis=0)
    if not (has_example | (np.diff(names.indptr) > 0)).all():
        return None
    rows, prototypes = rows[reached], _less_mean(names.toarray())
    fit = supervise(
        (rows @ rows.T).toarray().astype(np.float32),
        rows @ prototypes.T,
        lessons.targets[reached],
        kind,
        params.word_penalty,
        params.name_trust,
    )
    # The intercept is left out: it suits the examples, which share more of their words.
    head = replace(head, weights=fit.trust * prototypes.T + rows.T @ fit.dual)
    return head, _view(target @ head.weights, fit, False)


def _less_mean(rows: Array) -> Array:
    return rows - rows.mean(axis=0) if len(rows) > 1 else rows


def _view(scores: Array, fit: Supervised, is_encoder: bool) -> Opinion:
    # Scores shrink to about half in another language.
    variance = (fit.fitted**2).mean() / 4 if len(fit.fitted) else _NAME_VARIANCE
    return Opinion(scores, fit.held_out, fit.targets, float(variance), is_encoder)
