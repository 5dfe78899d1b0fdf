"""From first scores to calibrated log odds: blend, debias, correct, self-train, calibrate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from isthmus._classify.default.params import Params
from isthmus._classify.default.stages import correction, tagging
from isthmus._classify.default.stages.algebra import language_means
from isthmus._classify.default.stages.blending import Blend, Opinion, blend
from isthmus._classify.default.stages.calibration import Signs, sharpness, support
from isthmus._classify.default.stages.debiasing import debias, inverse_density
from isthmus._classify.default.stages.neighbourhood import Neighbourhood
from isthmus._classify.default.stages.self_training import Anchors, changed_answers, self_train
from isthmus._classify.task import Kind
from isthmus._core.arrays import Array, sigmoid, softmax

_WORDS_CROSSING = 0.42  # of a likeness in words that is left in another language
_USUAL_LIKENESS = 2.0  # stands in for that of examples, where one label has only its own text


@dataclass(frozen=True)
class Adapted:
    """`odds` has the target's log odds. A text fits no class where its `support` is negative.

    A text that took no part is scored by the sum of each view's scores times its row of `gains`,
    plus `intercept`. Its support rises by `support_slope` with its highest such score.
    `thresholds` is None if the labels exclude each other.
    """

    odds: Array
    gains: Array
    intercept: Array
    support: Array
    support_slope: float
    thresholds: Array | None
    changed_by_round: list[int]
    changed: int

    @property
    def probabilities(self) -> Array:
        return softmax(self.odds) if self.thresholds is None else sigmoid(self.odds)


@dataclass(frozen=True)
class _Target:
    """`weights` are each text's part in the bias of its language."""

    views: Sequence[Opinion]
    langs: Array
    near: Neighbourhood | None
    weights: Array | None
    hints: Array


def adapt(
    views: Sequence[Opinion],
    langs: Array,
    near: Neighbourhood | None,
    anchors: Anchors | None,
    kind: Kind,
    params: Params,
    hints: Array | None = None,
) -> Adapted:
    """`views` score the target, whose texts are in `langs`."""
    has_level = kind == "classes" and all(view.has_level for view in views)
    first, weights = blend(views, langs, params, has_level=has_level), None
    if kind == "classes":
        weights = inverse_density(first, langs, params)
        first = first._replace(scores=debias(first, langs, weights, params, has_level=has_level))
    else:  # each label stands alone, and only differences within the target mean anything
        first = first._replace(scores=first.scores - language_means(first.scores, langs))
    finish = {"classes": _classes, "tags": _tags, "one": _one_label}[kind]
    target = _Target(
        views, langs, near, weights, np.zeros_like(first.scores) if hints is None else hints
    )
    adapted = finish(first, target, None, params)
    if anchors is None or near is None:
        return adapted

    chances = adapted.probabilities
    spreading = correction.Interpolation.of(near.coordinates, chances, anchors.rows, params)
    if kind == "classes":
        anchors = anchors._replace(trust=anchors.trust * correction.trust_in(chances, anchors))
    if kind != "one":
        scores, factor = correction.corrected_scores(
            first.scores, langs, anchors, spreading, params
        )
        first = first._replace(scores=scores, gains=first.gains * factor)
    adapted = finish(first, target, anchors, params)
    return replace(
        adapted,
        odds=adapted.odds
        + correction.odds_change(adapted.probabilities, anchors, spreading, params),
        support=adapted.support + correction.support_change(adapted.support, anchors, spreading),
    )


def _classes(first: Blend, target: _Target, anchors: Anchors | None, params: Params) -> Adapted:
    labels = first.scores.shape[1]
    trained = self_train(
        first, target.near, target.langs, target.weights, anchors, target.hints, params
    )
    examples = max(len(view.targets) for view in target.views) + (
        len(anchors.rows) if anchors else 0
    )
    odds = trained.odds - trained.odds.mean(axis=1, keepdims=True)
    spread = float(odds.std()) if odds.size else 0
    slope = sharpness(Signs(labels, examples / labels, first.agreement, spread), params)
    supports, unit = support(first.scores, trained.odds.argmax(axis=1), target.near, params)
    return Adapted(
        odds=slope * odds,
        gains=first.gains * params.anchor * slope,
        intercept=np.zeros(labels),
        support=supports,
        support_slope=unit / (params.anchor * slope),
        thresholds=None,
        changed_by_round=trained.changed,
        changed=changed_answers(first.scores, trained.odds),
    )


def _tags(first: Blend, target: _Target, anchors: Anchors | None, params: Params) -> Adapted:
    scores = tagging.smoothed(first.scores, target.near, params)
    shares = tagging.tag_shares(target.views, params)
    slope, intercept = tagging.tag_calibration(scores, shares, target.views)
    odds = slope * scores + intercept + target.hints
    thresholds = tagging.best_thresholds(sigmoid(odds))
    plain_slope, plain_intercept = tagging.tag_calibration(first.scores, shares, target.views)
    before, after = (
        sigmoid(x) >= thresholds for x in (plain_slope * first.scores + plain_intercept, odds)
    )
    changed = int((before != after).any(axis=1).sum())
    gains, no_support = first.gains * slope, np.zeros(len(odds))
    return Adapted(odds, gains, intercept, no_support, 0, thresholds, [changed], changed)


def _one_label(first: Blend, target: _Target, anchors: Anchors | None, params: Params) -> Adapted:
    """A text fits if it is enough like the examples, against how like each other those are."""
    own = [
        view.held_out.mean() * (1 if view.is_encoder else _WORDS_CROSSING)
        if len(view.held_out)
        else 0
        for view in target.views
    ]
    bar = params.resemblance * (np.dot(own, first.gains[:, 0]) or _USUAL_LIKENESS)
    scores = first.scores - bar
    trained = self_train(
        first._replace(scores=scores),
        target.near,
        target.langs,
        None,
        anchors,
        target.hints,
        params,
    )
    slope = params.sharpness
    return Adapted(
        odds=slope * trained.odds,
        gains=first.gains * params.anchor * slope,
        intercept=np.array([-params.anchor * slope * bar]),
        support=np.zeros(len(scores)),
        support_slope=0,
        thresholds=np.array([0.5]),
        changed_by_round=trained.changed,
        changed=changed_answers(scores, trained.odds),
    )
