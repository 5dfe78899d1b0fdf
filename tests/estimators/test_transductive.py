import numpy as np
import pytest
from sklearn.svm import LinearSVC

from isthmus.estimators import TransductiveSVC


def bands():
    """Two long bands. The two labelled points lie at opposite ends, which tilts a plain SVM."""
    points = [(x, 1) for x in np.linspace(-2, 2, 30)]
    points += [(x, -1) for x in np.linspace(-2, 2, 30)]
    X = np.array([(0.8, 1), (-0.8, -1), *points])
    return X, np.array([1, 0] + [-1] * len(points)), (X[:, 1] > 0).astype(int)


def test_the_margin_moves_into_the_gap_between_unlabelled_rows():
    X, y, truth = bands()
    assert LinearSVC(loss="hinge").fit(X[:2], y[:2]).score(X, truth) < 0.85
    assert list(TransductiveSVC().fit(X, y).transduction_) == list(truth)


def test_the_class_prior_sets_how_many_rows_are_guessed_positive():
    X = np.array([-3, 3, *np.linspace(-3, 3, 100)])[:, None]
    y = [0, 1] + [-1] * 100
    shares = [
        TransductiveSVC(class_prior=prior).fit(X, y).predict(X[2:]).mean()
        for prior in (None, [3, 1])
    ]
    assert shares == pytest.approx([0.5, 0.25], abs=0.06)


def test_with_nothing_unlabelled_it_is_a_plain_svm():
    X, _, truth = bands()
    plain = LinearSVC(loss="hinge", random_state=0).fit(X, truth)
    margins = TransductiveSVC().fit(X, truth).decision_function(X)
    assert margins == pytest.approx(plain.decision_function(X), abs=0.02)


def test_three_classes_are_each_set_against_the_rest():
    truth = np.tile([0, 1, 2], 10)
    X = np.eye(3)[truth] + np.random.default_rng(0).normal(0, 0.1, (30, 3))
    model = TransductiveSVC().fit(X, np.where(np.arange(30) < 3, truth, -1))
    assert model.coef_.shape == (3, 3)
    assert list(model.predict(X)) == list(truth)
