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
from isthmus._classify.default.stages.blending import Opinion, skill
from isthmus._classify.default.stages.levelling import shift_of
from isthmus._classify.default.stages.supervision import Supervised, supervise
from isthmus._classify.privacy import HashedWords
from isthmus._classify.task import Kind
from isthmus._classify.translation import stacked
from isthmus._core.arrays import Array, Sparse, unit_rows
from isthmus._core.errors import Error
from isthmus._models.encoders.choice import languages_known
from isthmus._text.counts import inverse_frequency
from isthmus._text.language import main_languages

_NAME_VARIANCE = 0.015  # of texts' cosines with a label's own text
_USUAL_SKILL = 0.7  # where there are too few examples to measure it
_UNKNOWN_SHIFT = 2.0  # of labels that were learned in different ways, whose levels say nothing
_WORDS_CROSSING = 0.42  # of a likeness in words that is left in another language
_JUDGES = 1_000  # examples on which a lexicon is tried: time against noise


@dataclass(frozen=True)
class FirstScores:
    """`views` has what each head says, in the order of `Heads`."""

    heads: Heads
    views: list[Opinion]


class _Sides(NamedTuple):
    """One view of the target, of the first examples, and of the labels' texts and exclusions."""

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
    sides = map(
        _Sides, features.sentences, examples, features.encode(lessons.names + lessons.exclusions)
    )
    sentences = [_by_vectors(x, features, lessons, kind, params, is_encoder=True) for x in sides]

    # Negation turns a word around for tone, and leaves it as it is for a topic.
    signs = (1, -1) if kind != "one" and lessons.words.translations[1].counts.nnz else (1,)
    tries = [_by_words(features, lessons, kind, params, sign) for sign in signs]
    words = min(tries, key=lambda each: sum(view.error for view in each.views))
    if not sentences and not words.views:
        raise Error("Some label has no word that the lexicon knows. Give it a fuller example.")
    views = [*(view for _, view in sentences), *words.views]
    if not lessons.is_even:
        views = [view._replace(shift=_UNKNOWN_SHIFT) for view in views]
    return FirstScores(replace(words.heads, sentences=[head for head, _ in sentences]), views)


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
    names = sides.names[: len(lessons.names)]
    known = sides.examples if size else names
    if kind == "one":  # the target is the background
        total = sides.target.sum(axis=0)
        centres = _centres(total / (len(sides.target) + 1), sides.target, features.langs)
        centres |= dict.fromkeys({*langs.tolist()} - {*centres}, centres[ANY_LANGUAGE])
    else:
        both = np.vstack([sides.examples, sides.target]), np.r_[langs, features.langs]
        centres = _centres(known.mean(axis=0), *both)
    classes = unit_rows(targets.T) ** 2 @ known if size else names
    shift = shift_of(sides.target, features.langs, known, classes)

    rows = centred(sides.examples, langs, centres)
    prototypes = unit_rows(_prototypes(sides.names, lessons, params))
    locality = params.locality * size / (size + params.local_examples)
    locality *= is_encoder and kind != "one"
    penalty = params.word_penalty
    if is_encoder:  # the further the target has moved, the less of the examples' quirks holds there
        penalty = min(params.penalty, params.least_penalty + (2 * shift) ** 2)
    gram = local_kernel(rows @ rows.T, locality)
    fit = supervise(gram, rows @ prototypes.T, targets, kind, penalty, params.name_trust)
    kept = slice(size if locality else 0)
    weights = fit.trust * prototypes.T + (1 - locality) * rows.T @ fit.dual
    head = VectorHead(centres, weights, rows[kept], locality * fit.dual[kept], fit.intercept)

    leads, validity = is_encoder or not features.encoders, 0.0
    if leads:
        unknown = _unknown_share(features)
        own, crossing = skill(fit.held_out, targets), 1 - unknown * (1 - params.unknown_crossing)
        # Word vectors lie far apart in any two languages, so their shift says nothing of this.
        left = 1 / (1 + shift**3) if is_encoder else params.word_crossing
        validity = own * min(crossing, left) if own else _USUAL_SKILL * crossing
    scores, plain = (
        head(sides.target, x) for x in (features.langs, np.full_like(features.langs, ""))
    )
    held_out = fit.held_out * (_WORDS_CROSSING if kind == "one" and not is_encoder else 1)
    return head, Opinion(scores, plain, held_out, targets, _variance(fit), shift, validity, leads)


def _centres(mean: Array, rows: Array, langs: Array) -> dict[str, Array]:
    """Each language's mean. That of a language with few rows leans to `mean`."""
    centres = {ANY_LANGUAGE: mean}
    for lang in sorted(set(langs.tolist())):
        own = rows[langs == lang]
        centres[lang] = mean + (own - mean).sum(axis=0) / (len(own) + FEW)
    return centres


def _unknown_share(features: Features) -> float:
    """Of the target, in languages that none of the models was trained on."""
    models = filter(None, [*features.encoders, features.bridges.embedder])
    known = languages_known([each.spec for each in models])
    return float(np.mean(~np.isin(features.langs, [*known]))) if known and features.texts else 0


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
    if not (has_example | (np.diff(names.indptr) > 0)[: len(has_example)]).all():
        return None
    rows, prototypes = rows[reached], _prototypes(names.toarray(), lessons, params)
    targets = lessons.targets[reached]

    def learned(rows: Sparse) -> Supervised:
        gram, guesses = (rows @ rows.T).toarray().astype(np.float32), rows @ prototypes.T
        given = targets[: rows.shape[0]]
        return supervise(gram, guesses, given, kind, params.word_penalty, params.name_trust)

    fit = learned(rows)
    # The intercept is left out: it suits the examples, which share more of their words.
    head = replace(head, weights=fit.trust * prototypes.T + rows.T @ fit.dual)
    # A lexicon is worth what the examples' labels can be told by, of the terms that it gives here.
    tried = learned(rows[:_JUDGES].multiply(abs(target).sum(axis=0) > 0).tocsr())
    validity = params.word_crossing * (skill(tried.held_out, tried.targets) or _USUAL_SKILL)
    scores, shift = target @ head.weights, params.terms_shift if len(targets) else 1
    held_out = fit.held_out * (_WORDS_CROSSING if kind == "one" else 1)
    rest = _variance(fit), shift, validity, not features.encoders
    return head, Opinion(scores, scores, held_out, targets, *rest)


def _prototypes(rows: Array, lessons: Lessons, params: Params) -> Array:
    """Each label's own text, less their mean, and less what sets its exclusions apart from it."""
    labels, owners = len(lessons.names), lessons.excluders
    names, excluded = np.split(rows - (rows[:labels].mean(axis=0) if labels > 1 else 0), [labels])
    own = unit_rows(names)[owners]
    apart = unit_rows(excluded - own * (excluded * own).sum(axis=1, keepdims=True))
    against = unit_rows((np.arange(labels)[:, None] == owners).astype(rows.dtype) @ apart)
    return names - params.exclusion * np.linalg.norm(names, axis=1, keepdims=True) * against


def _variance(fit: Supervised) -> float:
    # Scores shrink to about half in another language.
    return float((fit.fitted**2).mean() / 4) if len(fit.fitted) else _NAME_VARIANCE
