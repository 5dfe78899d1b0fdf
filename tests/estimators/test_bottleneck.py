from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import rel_entr
from sklearn.naive_bayes import MultinomialNB

from isthmus.estimators import InformationBottleneckClassifier, _bottleneck

seeds = st.integers(0, 10_000)


def corpus(seed):
    """Fractional counts with no empty row; the first eight rows are labelled, in three classes."""
    random = np.random.default_rng(seed)
    X = random.poisson(0.8, (40, 12)) * random.uniform(0.2, 2, (40, 12))
    X[np.arange(40), random.integers(12, size=40)] += 1
    return X, np.array([0, 0, 0, 0, 1, 1, 1, 2] + [-1] * 32)


def information(joint):
    return rel_entr(joint, np.outer(joint.sum(axis=1), joint.sum(axis=0))).sum()


def by_class(rows, labels):
    return np.array([rows[labels == c].sum(axis=0) for c in range(3)])


@given(seeds, st.sampled_from([0.25, 1, 3]))
def test_the_loss_in_information_obeys_both_lemmas(seed, weight):
    X, y = corpus(seed)
    model = InformationBottleneckClassifier(unlabelled_weight=weight).fit(X, y)
    h = model.transduction_
    joint = X * np.where(y < 0, weight, 1)[:, None]
    joint /= joint.sum()
    pooled, p_x = by_class(joint, h), joint.sum(axis=1)
    approximation = pooled[h] * (p_x / pooled.sum(axis=1)[h])[:, None]  # equation 6

    definition = information(joint) - information(pooled)
    lemma_1 = rel_entr(joint, approximation).sum()
    lemma_2 = sum(
        p_x[x] * rel_entr(joint[x] / p_x[x], pooled[h[x]] / pooled[h[x]].sum()).sum()
        for x in range(len(X))
    )
    assert [definition, lemma_1, lemma_2] == pytest.approx([model.information_loss_[-1]] * 3)


@given(seeds, st.floats(0.01, 5), st.floats(0, 5))
def test_the_objective_never_rises(seed, alpha, weight):
    model = InformationBottleneckClassifier(alpha=alpha, unlabelled_weight=weight)
    objective = model.fit(*corpus(seed)).objective_
    assert len(objective) == model.n_iter_ + 1
    assert (np.diff(objective) <= 1e-9).all()


@given(seeds, st.integers(1, 4))
def test_matches_the_algorithm_done_one_document_at_a_time(seed, rounds):
    X, y = corpus(seed)
    h = np.where(y < 0, MultinomialNB().fit(X[:8], y[:8]).predict(X), y)
    for _ in range(rounds):
        theta = by_class(X, h) + 1
        theta /= theta.sum(axis=1, keepdims=True)
        for x in range(8, len(X)):
            h[x] = np.argmin([rel_entr(X[x] / X[x].sum(), q).sum() for q in theta])
    smoothed = by_class(X, h) + 1
    objective = -(smoothed * np.log(smoothed / smoothed.sum(axis=1, keepdims=True))).sum()

    model = InformationBottleneckClassifier(max_iter=rounds).fit(sparse.csr_matrix(X), y)
    assert list(model.transduction_) == list(h)
    assert model.objective_[-1] == pytest.approx(objective)


def test_a_tie_keeps_the_current_label():
    # The empty row starts in the larger class, and is then equally near to both.
    model = InformationBottleneckClassifier().fit([[1, 0], [0, 1], [0, 1], [0, 0]], [0, 1, 1, -1])
    assert (model.transduction_[-1], model.n_iter_) == (1, 1)


def test_learns_words_that_only_unlabelled_documents_hold():
    X = [[3, 0, 0, 0], [0, 3, 0, 0], [2, 0, 4, 0], [0, 2, 0, 4]]
    model = InformationBottleneckClassifier().fit(X, ["a", "b", -1, -1])
    assert list(model.predict([[0, 0, 0, 1], [0, 0, 1, 0]])) == ["b", "a"]


def test_rounds_are_identical_whatever_the_map(monkeypatch):
    X, y = corpus(1)
    arguments = by_class(X, y), np.bincount(y[:8]), sparse.csr_array(X[8:])
    whole = list(_bottleneck.bottleneck_rounds(*arguments))
    monkeypatch.setattr(_bottleneck, "SHARD_ROWS", 5)
    serial = list(_bottleneck.bottleneck_rounds(*arguments))
    with ThreadPoolExecutor(3) as threads:
        parallel = list(_bottleneck.bottleneck_rounds(*arguments, map=threads.map))
    assert len(whole) > 2
    for one, sharded, mapped in zip(whole, serial, parallel, strict=True):
        assert list(one.labels) == list(sharded.labels) == list(mapped.labels)
        assert np.array_equal(sharded.log_theta, mapped.log_theta)
