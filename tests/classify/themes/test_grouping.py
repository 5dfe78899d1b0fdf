import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from isthmus._classify.themes.grouping import group


@pytest.mark.parametrize("sizes", [[60, 40, 20], [30] * 6])
def test_the_number_of_plain_groups_is_found_and_the_largest_comes_first(sizes):
    rows, truth = make_blobs(sizes, n_features=30, random_state=0)
    numbers = group(rows, None).numbers
    assert adjusted_rand_score(truth, numbers) == 1
    assert np.bincount(numbers).tolist() == sizes


def test_texts_that_are_all_alike_make_one_group():
    assert group(np.ones((6, 3)), 3).numbers.tolist() == [0] * 6
