import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from isthmus._metrics.scores import Estimate, Scores, bootstrap, confusion_matrix


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_scores_match_scikit_learn(pairs):
    gold, answers = np.array(pairs).T
    scores = Scores.of(confusion_matrix(gold, answers, 4))
    *expected, _ = metrics.precision_recall_fscore_support(
        gold, answers, labels=np.unique(gold), average="macro", zero_division=0
    )
    assert [scores.macro_precision, scores.macro_recall, scores.macro_f1] == pytest.approx(expected)


def test_the_two_papers_f1_differ():
    scores = Scores.of(np.array([[1, 3], [0, 4]]))
    precision, recall = (1 + 4 / 7) / 2, (1 / 4 + 1) / 2
    assert scores.macro_f1 == pytest.approx((2 / 5 + 8 / 11) / 2)
    assert scores.harmonic_f1 == pytest.approx(2 * precision * recall / (precision + recall))


def test_resampling_cells_gives_the_interval_of_resampling_documents():
    random = np.random.default_rng(0)
    gold = random.integers(3, size=200)
    answers = np.where(random.random(200) < 0.7, gold, random.integers(3, size=200))
    draws = random.integers(200, size=(2000, 200))
    twin = [Scores.of(confusion_matrix(gold[d], answers[d], 3)).macro_f1 for d in draws]
    found = Estimate.around(0, bootstrap(confusion_matrix(gold, answers, 3)).macro_f1)
    assert [found.low, found.high] == pytest.approx(np.quantile(twin, [0.025, 0.975]), abs=0.01)
