import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge

from isthmus._classify.default.params import DEFAULT
from isthmus._classify.default.stages.algebra import kernel_ridge, lsa, ridge, sparse_ridge
from isthmus._classify.default.stages.neighbourhood import Neighbourhood

DRAW = np.random.default_rng(0)
FEATURES = sparse.csr_array(DRAW.random((30, 50)) * (DRAW.random((30, 50)) < 0.1), dtype="f4")
DENSE = FEATURES.toarray()
TARGETS = DRAW.normal(size=(30, 3))
WEIGHTS = DRAW.uniform(0.5, 2, 30)


def without(row):
    return np.arange(30) != row


@pytest.mark.parametrize("penalty", [0.5, 50])
def test_the_sparse_solver_matches_scikit_learn(penalty):
    expected = Ridge(alpha=penalty, fit_intercept=False).fit(DENSE, TARGETS).coef_.T
    assert sparse_ridge(FEATURES, TARGETS, penalty) == pytest.approx(expected, abs=5e-3)


@pytest.mark.parametrize("columns", [10, 50])
def test_the_dense_solver_matches_scikit_learn(columns):
    expected = Ridge(alpha=2, fit_intercept=False).fit(DENSE[:, :columns], TARGETS).coef_.T
    assert ridge(DENSE[:, :columns], TARGETS, 2) == pytest.approx(expected, abs=1e-4)


def test_kernel_ridge_matches_scikit_learn_on_all_rows_and_with_each_left_out():
    found = kernel_ridge(DENSE @ DENSE.T, TARGETS, 2 / WEIGHTS)
    expected = Ridge(alpha=2).fit(DENSE, TARGETS, WEIGHTS)
    assert DENSE.T @ found.dual == pytest.approx(expected.coef_.T, abs=1e-4)
    assert found.intercept == pytest.approx(expected.intercept_, abs=1e-4)
    for row in (0, 17):
        rest = Ridge(alpha=2).fit(*(x[without(row)] for x in (DENSE, TARGETS, WEIGHTS)))
        assert found.held_out[row] == pytest.approx(rest.predict(DENSE[[row]])[0], abs=1e-4)


@pytest.mark.parametrize("columns", [10, 50])
def test_a_text_has_no_part_in_its_own_regression(columns):
    near = Neighbourhood.of(DENSE[:, :columns], FEATURES, DEFAULT)
    rest = Ridge(alpha=3, fit_intercept=False).fit(near.coordinates[1:], TARGETS[1:])
    expected = rest.predict(near.coordinates[:1])[0]
    assert near.regressed(TARGETS)[0] == pytest.approx(expected, abs=1e-4)


def test_lsa_finds_the_leading_singular_values():
    expected = np.linalg.svd(DENSE, compute_uv=False)[:3]
    assert np.linalg.norm(lsa(FEATURES, 3), axis=0) == pytest.approx(expected, rel=1e-2)
