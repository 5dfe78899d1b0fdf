import numpy as np
import pytest
from scipy import sparse

from isthmus._metrics.doubt import most_useful

# Like documents: 30 that the model is sure of, then doubtful groups of 20, 10 and 5, and 5 strays.
GROUPS = np.r_[np.repeat([0, 1, 2, 3], [30, 20, 10, 5]), 4:9]
ROWS = np.eye(9)[GROUPS]
SCORES = np.where(GROUPS[:, None] == 0, [0.99, 0.01], [0.55, 0.45])


@pytest.mark.parametrize("rows", [ROWS, sparse.csr_array(ROWS)])
def test_each_large_doubtful_group_is_asked_about_before_any_is_asked_again(rows):
    assert GROUPS[most_useful(SCORES, 3, rows=rows)].tolist() == [1, 2, 3]


def test_a_group_that_has_a_label_waits():
    assert GROUPS[most_useful(SCORES, 2, rows=ROWS, done=[30])].tolist() == [2, 3]


@pytest.mark.parametrize("rows", [ROWS, None])
def test_the_order_has_every_open_document_once_and_does_not_depend_on_the_count(rows):
    order = most_useful(SCORES, 100, rows=rows, done=[3])
    assert sorted(order) == [x for x in range(70) if x != 3]
    assert most_useful(SCORES, 7, rows=rows, done=[3]) == order[:7]


def test_without_rows_the_doubtful_come_first():
    assert GROUPS[most_useful(SCORES, 20)].all()
