from math import log

import numpy as np
import pytest
from scipy import sparse

from isthmus.estimators import LocalLSA
from isthmus.estimators._lsa import Okapi


def test_okapi_weights_keep_fractional_counts():
    counts = sparse.csr_array([[2, 0.5], [1.5, 0]])
    weights = Okapi.of(counts).weigh(counts).toarray()
    damping = 1.2 * (0.25 + 0.75 * 2.5 / 2)
    assert weights[0, 0] == pytest.approx(log(1 + 0.5 / 2.5) * 2 * 2.2 / (2 + damping))
    assert weights[0, 1] == pytest.approx(log(1 + 2 / 1) * 0.5 * 2.2 / (0.5 + damping))


def test_translated_document_frequencies_are_capped_by_the_collection():
    okapi = Okapi.of(sparse.csr_array([[1.0, 1], [1, 0]]))
    translated = okapi.translated(sparse.csr_array([[0.75, 0.25], [1, 0]]))
    assert list(translated.frequencies) == [2, 0.5]


def test_cosines_match_a_dense_svd():
    counts = sparse.csr_array(np.random.default_rng(0).poisson(1, (12, 20)).astype(float))
    left, values, _ = np.linalg.svd(Okapi.of(counts).weigh(counts).toarray())
    expected = left[:, :4] * values[:4]
    expected /= np.linalg.norm(expected, axis=1, keepdims=True)
    vectors = LocalLSA(n_components=4).fit(counts).transform(counts)
    assert vectors @ vectors.T == pytest.approx(expected @ expected.T)


def test_dimensions_are_capped_by_the_rank():
    model = LocalLSA().fit([[1, 2, 0], [1, 2, 0], [0, 0, 1]])
    assert list(model.get_feature_names_out()) == ["locallsa0", "locallsa1"]


def test_an_empty_passage_is_the_zero_vector():
    assert not LocalLSA().fit(np.eye(3)).transform([[0, 0, 0]]).any()
