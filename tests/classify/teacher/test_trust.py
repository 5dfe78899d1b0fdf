"""Trust, on teachers and local models whose skill is known because it is simulated."""

import numpy as np
import pytest
from scipy.special import softmax

from isthmus._classify.default.stages.teaching import lessons, reliabilities
from isthmus._classify.default.stages.trust import Reliability, Trial
from isthmus._classify.teacher import choose

NOTHING = np.zeros((0, 1, 4))


def trial(trust, *, size=300, spread=2.0, boast=1, checked=0, seed=0):
    """Labels are drawn from the local model's chances, which it then overstates by `boast`."""
    draw = np.random.default_rng(seed)
    odds = draw.normal(0, spread, (size, 1, 4))
    truth = (odds + draw.gumbel(size=odds.shape)).argmax(axis=-1)
    said = np.eye(4)[
        np.where(draw.random((size, 1)) < trust, truth, draw.integers(4, size=(size, 1)))
    ]
    labels = np.eye(4)[truth[:checked]]
    return Trial(boast * odds[checked:], said[checked:], labels, said[:checked], levelled=4)


def trust_in(each):
    return each.reliability(each.evidence()).trust


def test_the_likelihood_of_an_answer_by_hand():
    reliability = Reliability(0.6, 1, np.zeros((1, 2)), np.array([[0.25, 0.75]]))
    hints = reliability.hints(np.array([[1, 0]]))
    assert np.exp(hints) == pytest.approx(np.array([[0.6 + 0.4 * 0.25, 0.4 * 0.25]]))


@pytest.mark.parametrize("trust", [0, 0.5, 0.9])
def test_agreement_with_a_calibrated_model_shows_the_trust(trust):
    assert trust_in(trial(trust)) == pytest.approx(trust, abs=0.12 * bool(trust))


def test_a_weak_and_boastful_local_model_does_not_sink_a_good_teacher():
    assert trust_in(trial(0.9, spread=0.7, boast=2)) > 0.6


def test_a_weak_local_model_does_not_let_a_teacher_pass_that_guesses():
    assert [trust_in(trial(0, spread=0.7, boast=2, seed=x)) for x in range(20)] == [0] * 20


def test_a_persons_labels_decide_where_the_local_model_knows_nothing():
    assert trust_in(trial(0.9, spread=0.01, boast=200)) == 0
    assert trust_in(trial(0.9, spread=0.01, boast=200, checked=40)) > 0.75


def test_a_persons_labels_lower_the_trust_in_a_teacher_that_only_echoes_the_local_model():
    echo, checks = trial(0.95), trial(0.4, checked=150, seed=1)
    assert (
        trust_in(echo._replace(labels=checks.labels, said_too=checks.said_too))
        < 0.55
        < 0.9
        < trust_in(echo)
    )


def test_corrections_of_nothing_but_errors_do_not_sink_it():
    good = trial(0.9)
    wrong = good._replace(labels=np.roll(good.said[:25], 1, axis=-1), said_too=good.said[:25])
    assert trust_in(wrong) == pytest.approx(trust_in(good), abs=0.02)


def test_each_language_earns_its_own_and_a_stray_one_gets_the_common_trust():
    trials = {"zh": trial(0.9), "ha": trial(0, seed=1), "yo": trial(0, size=2)}
    odds, said = (np.vstack([x[k] for x in trials.values()]) for k in (0, 1))
    found = reliabilities(trials, Trial(odds, said, NOTHING, NOTHING, levelled=4))
    assert found["zh"].trust > 0.75 and found["ha"].trust == 0 and 0.3 < found["yo"].trust < 0.7


def test_answers_teach_the_texts_like_them_and_noise_teaches_nothing():
    draw = np.random.default_rng(0)
    truth, rows = np.arange(200) % 4, np.arange(100)
    places = np.eye(4)[truth] + draw.normal(0, 0.2, (200, 4))

    def learned(said):
        hints = np.log(0.8 * np.eye(4)[said] + 0.05)[:, None]
        return lessons(np.zeros((200, 1, 4)), rows, hints, lambda x: places @ places[x].T)[0]

    assert (learned(truth[rows])[100:, 0].argmax(axis=1) == truth[100:]).mean() > 0.95
    assert softmax(learned(draw.integers(4, size=100)), axis=-1).max() < 0.4


def test_a_small_language_gets_its_part_and_sure_documents_are_not_all_left_out():
    chances = np.tile([[0.5, 0.5], [1, 0]], (500, 1))
    rows = np.array(choose(chances, ["zh"] * 900 + ["ha"] * 100, 100))
    assert len(set(rows)) == 100 and (rows >= 900).sum() == 25
    assert 10 <= (rows % 2).sum() <= 25
