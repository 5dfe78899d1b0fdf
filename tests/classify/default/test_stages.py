"""Each stage on a made-up target that needs it: switched off, the answers get worse."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy import sparse
from scipy.special import logit

from isthmus._classify.default.adaptation import adapt
from isthmus._classify.default.params import DEFAULT
from isthmus._classify.default.stages.blending import Opinion, view_weights
from isthmus._classify.default.stages.calibration import Signs, sharpness
from isthmus._classify.default.stages.correction import trust_in
from isthmus._classify.default.stages.levelling import shift_of
from isthmus._classify.default.stages.neighbourhood import Neighbourhood
from isthmus._classify.default.stages.pooling import likeliest_reach, pooled
from isthmus._classify.default.stages.self_training import Anchors
from isthmus._classify.default.stages.supervision import supervise
from isthmus._classify.default.stages.tagging import best_thresholds
from isthmus._core.arrays import sigmoid, unit_rows

NO_VOTES = {"regression": 0, "neighbours": 0}


class Target:
    """Three classes in `clusters`, whose first scores are the truth plus `bias` and noise."""

    def __init__(self, sizes=(100, 100, 100), *, noise=0.6, bias=0, clusters=None, by="vectors"):
        draw = np.random.default_rng(0)
        self.gold = np.repeat(range(3), sizes)
        size, clusters = len(self.gold), self.gold if clusters is None else clusters
        self.langs = np.full(size, "zh")
        self.scores = np.eye(3)[self.gold] - 1 / 3 + bias + draw.normal(0, noise, (size, 3))
        self.scores -= self.scores.mean(axis=1, keepdims=True)
        vectors = np.eye(40)[clusters] * (by == "vectors") + draw.normal(0, 0.15, (size, 40))
        columns = np.arange(size) if by == "vectors" else clusters
        words = sparse.csr_array(np.eye(size, dtype="f4")[columns])
        self.near = Neighbourhood.of(vectors.astype("f4"), words, DEFAULT)

    def adapted(self, anchors=None, shift=0.3, kind="classes", **changes):
        views, params = [view(self.scores, shift=shift)], replace(DEFAULT, **changes)
        return adapt(views, self.langs, self.near, anchors, kind, params)

    def accuracy(self, anchors=None, **changes):
        return np.mean(self.adapted(anchors, **changes).odds.argmax(axis=1) == self.gold)

    def anchors(self, rows):
        return Anchors(np.array(rows), np.eye(3)[self.gold[rows]])


def view(scores, *, shift=0.3, validity=0.7, leads=True):
    nothing = np.zeros((0, scores.shape[1]))
    return Opinion(scores, scores, nothing, nothing, 1, shift, validity, leads)


def test_a_languages_leaning_is_taken_out_where_the_target_has_moved():
    target = Target(noise=0.3, bias=np.array([0.5, 0, -0.3]))
    assert target.accuracy(shift=0.8, **NO_VOTES) > target.accuracy(shift=0, **NO_VOTES) + 0.05


def test_uneven_shares_are_kept_where_the_target_has_not_moved():
    target, blind = Target((240, 30, 30), noise=0.5), NO_VOTES | {"sparseness": 0}
    assert target.accuracy(shift=0.1, **blind) > target.accuracy(shift=2, **blind) + 0.1


def test_weighting_by_density_keeps_a_large_class_large():
    target, plain = Target((210, 45, 45), noise=0.35), NO_VOTES | {"shift": 2}
    assert target.accuracy(**plain) > target.accuracy(sparseness=0, **plain) + 0.01


def test_the_votes_do_not_hand_the_texts_of_a_large_class_to_small_ones():
    target = Target((260, 20, 20), noise=0.4)
    assert target.accuracy(shift=0.8) > target.accuracy(shift=0.8, vote_level=0) + 0.02


def test_a_target_of_one_class_is_not_shared_out():
    target = Target((300, 0, 0), noise=0.35)
    assert target.accuracy() > 0.9 > target.accuracy(shift=9)


@pytest.mark.parametrize(("move", "expected"), [(0, 0), (1, 1 / 3)])
def test_the_shift_ignores_shares_and_measures_the_rest(move, expected):
    # Noise of unit variance in 9 directions: d' C d / trace(C C) = move^2 / 9.
    draw, classes = np.random.default_rng(0), np.eye(11)[:2] * 5
    known = classes[[0, 1] * 2_000] + draw.normal(size=(4_000, 11))
    target = classes[[0] * 9_000] + draw.normal(size=(9_000, 11)) + move * np.eye(11)[5]
    found = shift_of(target, np.full(9_000, "zh"), known, classes)
    assert found == pytest.approx(expected, abs=0.04)


def test_a_label_that_the_target_lacks_draws_fewer_texts():
    target = Target((150, 150, 0), noise=0.4)
    known = np.eye(3)[[0, 1, 2] * 3]
    views = [view(target.scores, validity=0.9)._replace(held_out=known, targets=known)]
    drawn = [
        np.sum(adapt(views, target.langs, None, None, "classes", x).odds.argmax(axis=1) == 2)
        for x in (DEFAULT, replace(DEFAULT, absence=0))
    ]
    assert drawn[0] < 0.8 * drawn[1]


def test_a_cluster_that_fits_no_class_is_a_clear_misfit_and_a_hard_text_is_not():
    target = Target(
        (160, 100, 100), noise=0.3, clusters=np.repeat([3, 0, 1, 2], [60, 100, 100, 100])
    )
    target.scores[:61] = (target.scores[:61] - target.scores[:61].mean(axis=0)) / 3
    views = [view(target.scores), view(target.scores, leads=False)]
    found = adapt(views, target.langs, target.near, None, "classes", DEFAULT)
    assert np.flatnonzero(found.support < found.clear_misfit).tolist() == [*range(60)]


def test_untried_words_alone_turn_no_text_away():
    assert Target().adapted().clear_misfit is None


def test_texts_that_fit_no_class_do_not_draw_their_neighbours():
    clusters = np.repeat([1, 0, 1, 2], [200, 60, 40, 40])
    target = Target((260, 40, 40), noise=0.3, clusters=clusters)
    target.scores[:200] = target.scores[:200] / 10 + [-0.07, -0.2, 0.27]
    muted, moved, loud = (
        np.mean(target.adapted(shift=0.4, bias=0.01, **x).odds[260:300].argmax(axis=1) == 1)
        for x in ({"moved_voice": 0}, {}, {"half_voice": -9})
    )
    assert muted == 1 > moved >= loud


@pytest.mark.parametrize(("kept", "dropped"), [list(NO_VOTES), list(NO_VOTES)[::-1]])
def test_each_vote_of_self_training_mends_noisy_scores(kept, dropped):
    target = Target()
    assert target.accuracy(**{dropped: 0}) > target.accuracy(**{dropped: 0, kept: 0}) + 0.02


def test_shared_words_mend_what_the_vectors_cannot():
    target = Target(clusters=np.repeat(range(3), 100), by="words")
    target.near = replace(target.near, graph=Target().near.graph)
    assert target.accuracy(neighbours=0) > target.accuracy(neighbours=0, shared_words=0) + 0.03


def test_a_target_that_lies_where_the_examples_do_is_changed_less():
    near, far = (Target().adapted(full_shift=x, regression=3) for x in (3, 0.3))
    assert near.changed < 0.9 * far.changed


def test_a_large_target_teaches_in_full_wherever_it_lies():
    near, far = (Target((700, 700, 700)).adapted(full_shift=x) for x in (3, 0.3))
    assert near.odds == pytest.approx(far.odds)


def test_labels_that_cut_across_the_clusters_are_left_alone():
    assert Target(clusters=np.arange(300) % 10).adapted().changed <= 2


def test_corrections_mend_a_cluster_that_the_first_scores_got_wrong():
    clusters = np.repeat([0, 3, 1, 2], [60, 40, 100, 100])
    target = Target(noise=0.2, clusters=clusters)
    target.scores[clusters == 3] += [-0.8, 0.8, 0]
    anchors = target.anchors(list(range(0, 300, 12)))
    assert target.accuracy(anchors) > 0.97 > target.accuracy(anchors, correction=0) + 0.05


def test_corrections_of_one_label_do_not_draw_the_others_texts():
    target = Target()
    assert target.accuracy(target.anchors(list(range(30)))) >= target.accuracy() - 0.01


def test_errors_alone_count_for_less_than_a_fair_sample():
    chances, rows = np.tile([0.8, 0.2], (200, 1)), np.arange(30)
    assert trust_in(chances, Anchors(rows, np.eye(2)[(rows % 5 == 0) * 1])) == 1
    assert trust_in(chances, Anchors(rows, np.eye(2)[[1] * 30])) < 0.1


def weights(*views):
    return view_weights(views, np.full(300, "zh"), DEFAULT)


def test_a_word_view_counts_as_far_as_it_agrees_with_the_encoder():
    scores, noise = Target(noise=0.2).scores, np.random.default_rng(1).normal(size=(300, 3))
    words = (view(x, validity=0, leads=False) for x in (scores + noise / 5, noise))
    found = weights(view(scores), *words)
    assert found[0] > found[1] > found[0] / 10 > 100 * found[2]


def test_what_is_more_valid_weighs_more():
    scores, noise = Target().scores, np.random.default_rng(1).normal(size=(300, 3))
    assert weights(view(scores, validity=0.8), view(noise, validity=0.4)) == pytest.approx(
        [8 / 9, 1 / 9]
    )
    assert weights(view(noise, validity=0.3), view(scores, validity=0.6, leads=False))[1] > 2


def test_new_texts_do_not_lean_to_the_class_with_more_examples():
    draw, targets = np.random.default_rng(0), np.eye(2)[[0] * 160 + [1] * 40]
    rows, new = (unit_rows(draw.normal(size=(200, 400))) for _ in range(2))
    fit = supervise(rows @ rows.T, 0 * targets, targets, "classes", 0.1, 0)
    assert np.mean((new @ rows.T @ fit.dual + fit.intercept).argmax(axis=1)) > 0.35


def test_names_count_as_far_as_they_predict_the_examples():
    targets = np.eye(2, dtype="f4")[[0, 0, 1, 1]]
    guesses = {"apt": targets - 0.5, "unrelated": targets[[0, 2, 0, 2]] - 0.5}
    trust = {
        x: supervise(np.eye(4), y, targets, "classes", 1, 0.4).trust for x, y in guesses.items()
    }
    assert trust == {"apt": pytest.approx(0.4), "unrelated": 0}


def test_a_class_with_few_examples_weighs_as_much_as_one_with_many():
    rows = unit_rows(np.array([[1.0, 1, 0]] * 20 + [[1.0, 0, 1]]))
    targets = np.eye(2)[[0] * 20 + [1]]
    fit = supervise(rows @ rows.T, 0 * targets, targets, "classes", 5, 0)
    assert rows[:, 0] @ fit.dual + fit.intercept == pytest.approx(0, abs=1e-6)


def test_confidence_falls_with_the_evidence():
    good = Signs(labels=4, validity=0.8, agreement=0.85, kept=0.95, spread=4, has_examples=True)
    for poor in ({"validity": 0.4}, {"agreement": 0.5}, {"kept": 0.7}, {"has_examples": False}):
        assert sharpness(good._replace(**poor), DEFAULT) < 0.8 * sharpness(good, DEFAULT)


def test_confidence_is_about_the_share_of_right_answers():
    target = Target(noise=0.8, clusters=np.arange(300) % 10)
    confidence = target.adapted().probabilities.max(axis=1).mean()
    assert confidence == pytest.approx(target.accuracy(), abs=0.12)


def test_smoothing_mends_the_noisy_scores_of_tags():
    target = Target()
    right = [
        np.mean((x.probabilities >= x.thresholds) == np.eye(3)[target.gold])
        for x in (target.adapted(kind="tags"), target.adapted(kind="tags", tag_smoothing=0))
    ]
    assert right[0] > right[1] + 0.05


@pytest.mark.parametrize("examples", [0, 400])
def test_a_tag_that_most_texts_have_is_not_taken_for_a_rare_one(examples):
    draw = np.random.default_rng(0)
    known, new = draw.random((examples, 4)) < 0.2, draw.random((600, 4)) < [0.85, 0.2, 0.2, 0.2]
    held_out, scores = (x + draw.normal(0, 0.2, x.shape) for x in (known, new))
    opinion = Opinion(scores, scores, held_out, known * 1.0, 0.2, 0.1, 0.8, True)
    found = adapt([opinion], np.full(600, "zh"), None, None, "tags", DEFAULT)
    assert np.mean((found.probabilities >= found.thresholds) == new, axis=0).min() > 0.85


def test_a_tag_that_is_hard_to_tell_gets_a_lower_threshold():
    # Half the best F1: of 1 for a sure tag, and of 2 * 0.2 / 1.2 for one that is pure chance.
    chances = np.column_stack([np.arange(10_000) % 5 == 0, np.full(10_000, 0.2)])
    assert best_thresholds(chances) == pytest.approx([1 / 2, 1 / 6], abs=1e-3)


@pytest.mark.parametrize("reach", [0.25, 0.6, 1])
def test_pooling_matches_a_sum_over_every_case(reach):
    share, chances = 0.2, np.array([0.7, 0.1, 0.3])
    ratios, within = chances / (1 - chances) * (1 - share) / share, share / reach
    cases = [
        reach * np.prod(np.where(held, within * ratios, 1 - within))
        for held in product([0, 1], repeat=3)
    ]
    found = pooled(logit(chances)[:, None], np.array([3]), np.array([share]), np.array([reach]))
    assert sigmoid(found) == pytest.approx(sum(cases[1:]) / (1 - reach + sum(cases)))


def test_reach_tells_scattered_remarks_from_documents_on_one_subject():
    draw = np.random.default_rng(0)
    held = np.c_[draw.random(3_000) < 0.2, np.repeat(draw.random(300) < 0.2, 10)]
    odds = logit(0.2) + draw.normal(4 * held - 2, 2)
    found = likeliest_reach(odds, np.full(300, 10), np.array([0.2, 0.2]))
    assert found == pytest.approx([1, 0.2], abs=0.05)
