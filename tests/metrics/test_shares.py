from dataclasses import astuple

import numpy as np
import pytest

from isthmus._metrics.scores import confusion_matrix
from isthmus._metrics.shares import corrected_shares, proportion


def test_a_perfect_sample_still_leaves_doubt():
    assert astuple(proportion(100, 100)) == pytest.approx((1, 100 / (100 + 1.96**2), 1), abs=1e-4)


def test_unchecked_answers_are_shared_out_like_the_checked_ones():
    first, second = corrected_shares(np.array([[8, 0], [2, 10]]), np.array([700, 300]))
    assert (first.value, second.value) == pytest.approx((0.56, 0.44))
    assert first.low < 0.56 < first.high


def test_an_answer_that_the_sample_missed_is_kept_but_doubted():
    rare = corrected_shares(np.array([[50, 0], [0, 0]]), np.array([980, 20]))[1]
    assert rare.value == pytest.approx(0.02)
    assert rare.low < 0.01 and rare.high > 0.03


@pytest.mark.parametrize("unchecked", [0, 1, 2])
def test_checking_nearly_everything_leaves_only_the_rest_in_doubt(unchecked):
    share = corrected_shares(np.array([[3, 1], [2, 4]]), np.array([5 + unchecked, 5]))[0]
    total = 10 + unchecked
    assert 4 / total <= share.low <= share.value <= share.high <= (4 + unchecked) / total


@pytest.mark.parametrize("reliability", [0.6, 0.95])
def test_intervals_cover_the_truth_and_are_narrower_than_the_samples(reliability):
    random = np.random.default_rng(0)
    gold = random.choice(4, 5000, p=[0.6, 0.25, 0.1, 0.05])
    answers = np.where(random.random(5000) < reliability, gold, random.integers(4, size=5000))
    truth, covered, widths = np.bincount(gold) / 5000, [], []
    for _ in range(200):
        sample = random.choice(5000, 100, replace=False)
        confusion = confusion_matrix(gold[sample], answers[sample], 4)
        for true, share in zip(
            truth, corrected_shares(confusion, np.bincount(answers)), strict=True
        ):
            covered.append(share.low <= true <= share.high)
            widths.append(share.high - share.low)
    assert np.mean(covered) >= 0.9
    assert np.mean(widths) < np.mean(2 * 1.96 * np.sqrt(truth * (1 - truth) / 100))
