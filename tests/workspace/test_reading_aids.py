"""The queue before there is a model, the nearest labelled passage, and the coverage."""

import numpy as np
import pytest

from isthmus._core.labels import NONE
from isthmus._jobs.topics.coverage import Share, coverage
from isthmus._jobs.topics.label_next import most_typical, nearest


def test_the_queue_visits_each_unlabelled_cluster_the_largest_first():
    clusters = [0, 0, 0, 0, 1, 1, 2, 2, 2]
    rows, languages = np.eye(3)[clusters], ["en"] * 9
    assert [clusters[at] for at in most_typical(rows, languages, [0], range(1, 9), 2)] == [2, 1]
    assert [clusters[at] for at in most_typical(rows, languages, [0, 6], [1, 4, 7, 8], 1)] == [1]


def test_the_queue_starts_with_the_language_that_has_fewer_labels_and_ends_with_the_passages():
    assert most_typical(np.eye(4), ["en", "en", "en", "zh"], [0], [1, 2, 3], 9) == [3, 1, 2]
    assert most_typical(np.eye(1), ["en"], [0], [], 9) == []


def test_a_stray_language_waits_until_the_others_are_done():
    languages = ["de", *["en"] * 30, "zh", "zh"]
    order = [languages[at] for at in most_typical(np.eye(33), languages, [], range(33), 33)]
    assert (order[:4], order[-1]) == (["en", "zh", "en", "zh"], "de")


def test_a_passage_that_is_like_no_labelled_one_has_no_nearest():
    assert nearest(np.eye(3)[[0, 1, 1, 2]], [2, 3], [0, 1]) == {2: 1}


def test_coverage_leaves_out_what_is_on_no_aspect():
    passages = [
        ("en", ("a",), "person"),
        ("en", ("a", "b"), "model"),
        ("en", ("b",), "model"),
        ("en", (NONE,), "person"),
        ("zh", (), None),
    ]
    found = coverage(passages, ["a", "b", NONE])
    assert found["a"] == {"en": Share(1, 1, pytest.approx(2 / 3)), "zh": Share(0, 0, None)}
    assert found[NONE]["en"] == Share(1, 0, None)
