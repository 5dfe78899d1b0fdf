"""From first scores to calibrated log odds: blend, level, correct, self-train, calibrate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from isthmus._classify.default.params import Params
from isthmus._classify.default.stages import correction, tagging
from isthmus._classify.default.stages.blending import Blend, Opinion, blend, view_weights
from isthmus._classify.default.stages.calibration import Signs, clear_misfit, sharpness, support
from isthmus._classify.default.stages.levelling import Level, absence, level
from isthmus._classify.default.stages.neighbourhood import Neighbourhood
from isthmus._classify.default.stages.self_training import Anchors, changed_answers, self_train
from isthmus._classify.task import Kind
from isthmus._core.arrays import Array, sigmoid, softmax

_USUAL_LIKENESS = 2.0  # stands in for that of examples, where one label has only its own text


@dataclass(frozen=True)
class Adapted:
    """`odds` has the target's log odds.

    A text fits no class where its `support` is negative, and clearly so under `clear_misfit`.
    A text that took no part is scored by the sum of each view's scores times its row of `gains`,
    plus `intercept`. Its support rises from `support_base`, by `support_slope` with its highest
    such score. `thresholds` is None if the labels exclude each other.
    """

    odds: Array
    gains: Array
    intercept: Array
    support: Array
    support_slope: float
    thresholds: Array | None
    changed_by_round: list[int]
    changed: int
    support_base: float = 0
    clear_misfit: float | None = None

    @property
    def probabilities(self) -> Array:
        return softmax(self.odds) if self.thresholds is None else sigmoid(self.odds)


@dataclass(frozen=True)
class _Target:
    """`weights` are those of the `views`. Only classes have a `level`."""

    views: Sequence[Opinion]
    weights: Array
    langs: Array
    near: Neighbourhood | None
    level: Level | None


def adapt(
    views: Sequence[Opinion],
    langs: Array,
    near: Neighbourhood | None,
    anchors: Anchors | None,
    kind: Kind,
    params: Params,
) -> Adapted:
    """`views` score the target, whose texts are in `langs`."""
    weights, found = view_weights(views, langs, params), None
    if kind == "classes":
        found = level(views, weights, blend(views, weights, langs, by_label=False), langs, params)
    first = blend(views, weights, langs, by_label=True)
    if found:
        first = first._replace(scores=first.scores + found.offsets)
    finish = {"classes": _classes, "tags": _tags, "one": _one_label}[kind]
    target = _Target(views, weights, langs, near, found)
    adapted = finish(first, target, None, params)
    if anchors is None or near is None:
        return adapted

    chances = adapted.probabilities
    spreading = correction.Interpolation.of(near.coordinates, chances, anchors.rows, params)
    if kind == "classes":
        anchors = anchors._replace(trust=correction.trust_in(chances, anchors))
    if kind != "one":
        scores, factor = correction.corrected_scores(
            first.scores, langs, anchors, spreading, params
        )
        first = first._replace(scores=scores, gains=first.gains * factor)
    return corrected_odds(finish(first, target, anchors, params), near, anchors, params, spreading)


def corrected_odds(
    adapted: Adapted,
    near: Neighbourhood,
    anchors: Anchors,
    params: Params,
    spreading: correction.Interpolation | None = None,
) -> Adapted:
    """Spread what is still wrong at the anchors."""
    chances = adapted.probabilities
    spreading = spreading or correction.Interpolation.of(
        near.coordinates, chances, anchors.rows, params
    )
    return replace(
        adapted,
        odds=adapted.odds + correction.odds_change(chances, anchors, spreading, params),
        support=adapted.support + correction.support_change(adapted.support, anchors, spreading),
    )


def _classes(first: Blend, target: _Target, anchors: Anchors | None, params: Params) -> Adapted:
    labels = first.scores.shape[1]
    trained = self_train(first.scores, target.near, target.langs, target.level, anchors, params)
    validity = max(x.validity for x in target.views if x.leads)
    assert target.level
    # Without examples, a label's low scores may as well be due to its wording.
    known = target.views[0].targets.sum(axis=0).min() >= 3
    absent = absence(target.level.peaks, trained.odds, validity * known, params)
    if anchors:
        absent *= ~anchors.targets.any(axis=0)
    odds = trained.odds - absent
    odds -= odds.mean(axis=1, keepdims=True)
    spread = float(odds.std()) if odds.size else 0
    changed = changed_answers(first.scores, odds)
    kept, has_examples = 1 - changed / (len(odds) + 1), len(target.views[0].targets) > 0
    slope = sharpness(Signs(labels, validity, first.agreement, kept, spread, has_examples), params)
    supports = support(first.scores, slope * odds, params.anchor * slope, target.near, params)
    clear = clear_misfit(len(odds), validity, first.topicality, params)
    # Words alone, with too few examples to try them on, miss many texts that do fit.
    is_tried = any(not view.leads or view.skill is not None for view in target.views)
    return Adapted(
        odds=slope * odds,
        gains=first.gains * params.anchor * slope,
        intercept=np.zeros(labels),
        support=supports.values,
        support_slope=supports.slope,
        support_base=supports.base,
        thresholds=None,
        changed_by_round=trained.changed,
        changed=changed,
        clear_misfit=clear if is_tried else None,
    )


def _tags(first: Blend, target: _Target, anchors: Anchors | None, params: Params) -> Adapted:
    scores = tagging.smoothed(first.scores, target.near, params)
    shares = tagging.tag_shares(target.views, target.weights, params)
    skills = tagging.tag_skills(target.views)
    slope, intercept = tagging.tag_calibration(scores, shares, skills)
    odds = slope * scores + intercept
    thresholds = tagging.best_thresholds(sigmoid(odds))
    plain_slope, plain_intercept = tagging.tag_calibration(first.scores, shares, skills)
    before, after = (
        sigmoid(x) >= thresholds for x in (plain_slope * first.scores + plain_intercept, odds)
    )
    changed = int((before != after).any(axis=1).sum())
    gains, no_support = first.gains * slope, np.zeros(len(odds))
    return Adapted(odds, gains, intercept, no_support, 0, thresholds, [changed], changed)


def _one_label(first: Blend, target: _Target, anchors: Anchors | None, params: Params) -> Adapted:
    """A text fits if it is enough like the examples, against how like each other those are."""
    own = [view.held_out.mean() if len(view.held_out) else 0 for view in target.views]
    bar = params.resemblance * (np.dot(own, first.gains[:, 0]) or _USUAL_LIKENESS)
    scores = first.scores - bar
    trained = self_train(scores, target.near, target.langs, None, anchors, params)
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
