"""Each stage on a made-up target that needs it: switched off, the answers get worse."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from isthmus._classify.default.adaptation import adapt
from isthmus._classify.default.params import DEFAULT
from isthmus._classify.default.stages.blending import Opinion, blend
from isthmus._classify.default.stages.calibration import Signs, sharpness
from isthmus._classify.default.stages.correction import trust_in
from isthmus._classify.default.stages.neighbourhood import Neighbourhood
from isthmus._classify.default.stages.self_training import Anchors
from isthmus._classify.default.stages.supervision import supervise
from isthmus._classify.default.stages.tagging import best_thresholds
from isthmus._core.arrays import unit_rows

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

    def adapted(self, anchors=None, **changes):
        params = replace(DEFAULT, **changes)
        return adapt([view(self.scores)], self.langs, self.near, anchors, "classes", params)

    def accuracy(self, anchors=None, **changes):
        return np.mean(self.adapted(anchors, **changes).odds.argmax(axis=1) == self.gold)

    def anchors(self, rows):
        return Anchors(np.array(rows), np.eye(3)[self.gold[rows]])


def view(scores, is_encoder=True):
    return Opinion(scores, np.zeros((0, 3)), np.zeros((0, 3)), 1, is_encoder)


def test_debiasing_takes_out_a_languages_leaning():
    target = Target(noise=0.3, bias=np.array([0.5, 0, -0.3]))
    assert target.accuracy(**NO_VOTES) > target.accuracy(debiasing=0, **NO_VOTES) + 0.05


def test_weighting_by_density_keeps_a_large_class_large():
    target = Target((210, 45, 45), noise=0.35)
    plain = NO_VOTES | {"debiasing": 1, "largest_bias": 99}
    assert target.accuracy(**plain) > target.accuracy(sparseness=0, **plain) + 0.01


def test_a_target_of_one_class_is_not_shared_out():
    target = Target((300, 0, 0), noise=0.25)
    assert target.accuracy() > 0.95 > target.accuracy(largest_bias=99) + 0.1


@pytest.mark.parametrize(("kept", "dropped"), [list(NO_VOTES), list(NO_VOTES)[::-1]])
def test_each_vote_of_self_training_mends_noisy_scores(kept, dropped):
    target = Target()
    assert target.accuracy(**{dropped: 0}) > target.accuracy(**{dropped: 0, kept: 0}) + 0.02


def test_shared_words_mend_what_the_vectors_cannot():
    target = Target(clusters=np.repeat(range(3), 100), by="words")
    target.near = replace(target.near, graph=Target().near.graph)
    assert target.accuracy(neighbours=0) > target.accuracy(neighbours=0, shared_words=0) + 0.03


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


def test_a_word_view_counts_as_far_as_it_agrees_with_the_encoder():
    target, noise = Target(noise=0.2), np.random.default_rng(1).normal(size=(300, 3))
    views = [view(target.scores), view(target.scores + noise / 5, False), view(noise, False)]
    gains = blend(views, target.langs, DEFAULT, has_level=True).gains[:, 0] * [
        x.scores.std() for x in views
    ]
    assert gains[0] > gains[1] > gains[0] / 10 > 100 * gains[2]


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
    good = Signs(labels=4, examples_a_label=100, agreement=0.85, spread=4)
    for poor in (good._replace(examples_a_label=2), good._replace(agreement=0.5)):
        assert sharpness(poor, DEFAULT) < 0.95 * sharpness(good, DEFAULT)


def test_a_tag_that_is_hard_to_tell_gets_a_lower_threshold():
    # Half the best F1: of 1 for a sure tag, and of 2 * 0.2 / 1.2 for one that is pure chance.
    chances = np.column_stack([np.arange(10_000) % 5 == 0, np.full(10_000, 0.2)])
    assert best_thresholds(chances) == pytest.approx([1 / 2, 1 / 6], abs=1e-3)
