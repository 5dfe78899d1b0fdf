import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from isthmus.estimators import NeighborsClassifier

QUERY = [[1, 0]]


def at(*cosines):
    """Vectors with these cosines to QUERY."""
    return [[cosine, np.sqrt(1 - cosine**2)] for cosine in cosines]


def test_the_classical_rule_counts_votes_and_franz_sums_cosines():
    X, y = at(0.9, 0.3, 0.2, 0.1), ["near", "far", "far", "near"]
    assert NeighborsClassifier(rule="classical", n_neighbors=3).fit(X, y).predict(QUERY) == ["far"]
    franz = NeighborsClassifier(n_neighbors=3).fit(X, y)
    assert franz.decision_function(QUERY) == pytest.approx([0.9 - (0.3 + 0.2)])


def test_a_tied_vote_goes_to_summed_similarity():
    model = NeighborsClassifier(rule="classical", n_neighbors=4)
    assert model.fit(at(0.9, 0.1, 0.6, 0.5), ["a", "a", "b", "b"]).predict(QUERY) == ["b"]


def test_yang_sets_the_nearest_positives_against_the_nearest_negatives():
    model = NeighborsClassifier(rule="yang", n_neighbors=2)
    model.fit(at(0.9, 0.1, 0.0, 0.6, 0.5, 0.4), list("aaabbc"))
    assert model.decision_function(QUERY)[0] == pytest.approx([0.5 - 0.55, 0.55 - 0.65, 0.4 - 0.75])
    assert model.predict(QUERY) == ["a"]


@pytest.mark.parametrize(("each", "classes", "k"), [(1, 3, 1), (2, 3, 2), (3, 3, 7), (4, 2, 5)])
def test_k_follows_the_number_of_classes_and_examples(each, classes, k):
    y = np.repeat(np.arange(classes), each)
    assert NeighborsClassifier().fit(np.eye(len(y)), y).n_neighbors_ == k


def test_k_is_capped_by_the_labelled_rows():
    assert NeighborsClassifier(n_neighbors=9).fit(np.eye(3), [0, 1, -1]).n_neighbors_ == 2


def test_franz_agrees_with_scikit_learn_weighted_by_cosine():
    random = np.random.default_rng(0)
    X, y, queries = random.random((30, 5)), random.integers(3, size=30), random.random((50, 5))
    twin = KNeighborsClassifier(7, metric="cosine", weights=lambda distances: 1 - distances)
    expected = twin.fit(X, y).predict(queries)
    assert list(NeighborsClassifier().fit(X, y).predict(queries)) == list(expected)
