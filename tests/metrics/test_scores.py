from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics

from isthmus._metrics.scores import (
    Estimate,
    Scores,
    average_precision,
    bootstrap,
    bootstrap_rows,
    confusion_matrix,
    proportion,
)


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


def test_resampling_kinds_of_document_gives_the_interval_of_resampling_documents_for_tags():
    random = np.random.default_rng(0)
    gold = random.random((100, 3)) < 0.3
    answers = gold ^ (random.random((100, 3)) < 0.2)
    draws = random.integers(100, size=(2000, 100))
    twin = [2 * (gold[d] & answers[d]).sum() / (gold[d].sum() + answers[d].sum()) for d in draws]
    resampled = bootstrap_rows(
        sparse.csr_array(gold * 1), sparse.csr_array(answers * 1), np.ones(100)
    )
    found = Estimate.around(0, resampled.pooled.f1)
    assert [found.low, found.high] == pytest.approx(np.quantile(twin, [0.025, 0.975]), abs=0.015)


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 5))))
def test_average_precision_matches_scikit_learn_with_tied_scores(pairs):
    fits, scores = np.array([(1, 2), (0, 2), *pairs]).T
    weights = 1.0 + np.arange(len(fits)) % 3
    expected = metrics.average_precision_score(fits, scores, sample_weight=weights)
    assert average_precision(fits, scores, weights).value == pytest.approx(expected)


def test_a_perfect_sample_still_leaves_doubt():
    assert astuple(proportion(100, 100)) == pytest.approx((1, 100 / (100 + 1.96**2), 1), abs=1e-4)
