from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from isthmus._metrics.comparison import Comparison, Sample, indicators
from isthmus._metrics.crossed_shares import crossed_shares
from isthmus._metrics.shares import corrected_shares


def compared(answers, truth, sample, labels=2):
    sampled = np.isin(np.arange(len(answers)), sample)
    return Comparison(
        "classes",
        list("abcdefgh"[:labels]),
        {},
        indicators(np.array(answers), labels),
        indicators(np.array(truth), labels).multiply(sampled[:, None]).tocsr(),
        np.empty((len(answers), 0)),
        Sample.simple(sampled),
        {},
    )


def whole(comparison, label=0):
    return corrected_shares(comparison, np.zeros(comparison.answers.shape[0], int)).at(0, label)


def test_unchecked_answers_are_shared_out_like_the_checked_ones():
    answers, truth = [0] * 700 + [1] * 300, [0] * 8 + [1] * 992
    share = whole(compared(answers, truth, [*range(10), *range(700, 710)]))
    assert share.value == pytest.approx(0.7 * 8 / 10)
    assert share.low < 0.56 < share.high


def test_with_one_answer_for_all_the_interval_is_the_beta_binomials():
    share = whole(compared([0] * 5000, [0] * 12 + [1] * 4988, range(40)))
    expected = (12 + stats.betabinom(4960, [12.1, 12.4], [28.4, 28.1]).ppf([0.025, 0.975])) / 5000
    assert [share.low, share.high] == pytest.approx(expected, abs=1e-3)


def test_an_answer_that_the_sample_missed_is_kept_but_doubted():
    answers = [0] * 980 + [1] * 20
    rare = whole(compared(answers, answers, range(50)), 1)
    assert rare.value == pytest.approx(0.02)
    assert rare.low < 0.005 and rare.high > 0.03


@pytest.mark.parametrize("unchecked", [0, 1, 2])
def test_checking_nearly_everything_leaves_only_the_rest_in_doubt(unchecked):
    answers, truth = [0] * 5 + [1] * 5 + [0] * unchecked, [0, 0, 0, 1, 1, 0] + [1] * (4 + unchecked)
    share, total = whole(compared(answers, truth, range(10))), 10 + unchecked
    assert 4 / total <= share.low <= share.value <= share.high <= (4 + unchecked) / total


def test_a_group_with_no_checked_document_borrows_the_others_errors_and_may_be_anything():
    answers, truth = [0, 0, 1, 1] * 200, [0, 1, 1, 1] * 200
    found = corrected_shares(compared(answers, truth, range(200)), np.repeat([0, 1], 400))
    assert found.value[:, 0] == pytest.approx([0.25, 0.25])
    assert (found.low[1, 0], found.high[1, 0]) == (0, 1)


def test_a_rare_label_that_is_only_ever_given_wrongly_may_be_absent():
    answers = ([1] + [0] * 9) * 100
    found = corrected_shares(compared(answers, [0] * 1000, range(200)), np.arange(1000) // 100)
    assert found.value[:, 1].max() == found.low[:, 1].max() == 0


def audits(random, size=150):
    """Four unequal groups, each with its own mix of labels, and the second badly classified."""
    for _ in range(80):
        groups = random.choice(4, 3000, p=[0.55, 0.25, 0.19, 0.01])
        mixes = random.dirichlet([5, 3, 2, 0.3], 4).cumsum(axis=1)
        truth = (random.random(3000)[:, None] > mixes[groups][:, :-1]).sum(axis=1)
        answers = np.where(random.random(3000) < np.where(groups == 1, 0.5, 0.9), truth, 2)
        counts = np.bincount(4 * groups + truth, minlength=16).reshape(4, 4)
        sample = random.choice(3000, size, replace=False)
        yield groups, truth, answers, sample, counts / counts.sum(axis=1, keepdims=True)


def test_intervals_hold_the_truth_where_errors_differ_by_group_and_beat_the_samples_own():
    held, widths, own = [], [], []
    for groups, truth, answers, sample, true in audits(np.random.default_rng(0)):
        found = corrected_shares(compared(answers, truth, sample, 4), groups)
        assert found.value.sum(axis=1) == pytest.approx(1)
        held.append((found.low <= true) & (true <= found.high))
        widths.append((found.high - found.low)[:3])
        checked = np.bincount(groups[sample])[:3, None]
        own.append(2 * 1.96 * np.sqrt(true[:3] * (1 - true[:3]) / checked))
    assert np.mean(held) >= 0.93
    assert np.mean(held, axis=(0, 2)).min() >= 0.92
    assert np.mean(widths) < 0.85 * np.mean(own)


@pytest.mark.parametrize("is_audit", [True, False])
def test_intervals_still_hold_after_the_samples_errors_were_used_as_corrections(is_audit):
    held = []
    for groups, truth, answers, sample, true in audits(np.random.default_rng(1)):
        by_person = np.isin(np.arange(3000), sample) & (answers != truth)
        comparison = compared(np.where(by_person, truth, answers), truth, sample, 4)
        found = corrected_shares(
            replace(
                comparison,
                sample=replace(comparison.sample, by_person=by_person),
                is_audit=is_audit,
            ),
            groups,
        )
        held.append((found.low <= true) & (true <= found.high))
    assert np.mean(held) >= 0.93


def test_each_stratum_of_the_sample_stands_for_its_own_documents():
    """Half of the first 100 are checked and all right; a fiftieth of the rest, and all wrong."""
    found = compared([0] * 1100, [0] * 100 + [1] * 1000, [*range(50), *range(100, 120)])
    strata = np.repeat([0, 1], [100, 1000])
    by_stratum = whole(replace(found, sample=replace(found.sample, strata=strata)))
    assert by_stratum.value == pytest.approx(100 / 1100) and by_stratum.high < 0.25
    by_chance = replace(found.sample, chances=np.where(strata, 0.02, 0.5))
    assert whole(replace(found, sample=by_chance)).value == pytest.approx(100 / 1100)


def test_shares_within_a_coded_group_are_corrected_for_both_errors():
    random, held, errors = np.random.default_rng(0), [], []
    for _ in range(20):
        aspect = random.choice(3, 2000, p=[0.5, 0.3, 0.2])
        tone = 1 * (random.random(2000) < np.array([0.2, 0.5, 0.9])[aspect])
        sample = random.choice(2000, 200, replace=False)
        by, counted = (
            compared(np.where(random.random(2000) < 0.8, x, 0), x, sample, 3)
            for x in (aspect, tone)
        )
        share = crossed_shares(counted, by, 0, np.zeros(2000, int), by.sample).at(0, 1)
        held.append(share.low <= tone[aspect == 0].mean() <= share.high)
        errors.append(share.value - tone[aspect == 0].mean())
    assert np.mean(held) >= 0.9
    assert abs(np.mean(errors)) < 0.02
