from itertools import permutations

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from isthmus._core.labels import Author, Label
from isthmus._core.records import Document
from isthmus._metrics.agreement import agreement, majority

# Worked examples from Krippendorff's "Computing Krippendorff's Alpha-Reliability". A dot is a gap.
FOUR_CODERS = ("123321412...", "1233224125.3", ".3332342251.", "12332441251.")


def labels(*coders):
    return [
        Label(Document("", id=str(id)), "", tuple(value), Author(name=f"coder {number}"))
        for number, values in enumerate(coders)
        for id, value in enumerate(values)
        if value != "."
    ]


def by_definition(coders, distance):
    """Over every ordered pair of values, within the items and among them all."""
    units = [[x for x in unit if x != "."] for unit in zip(*coders, strict=True)]
    units = [unit for unit in units if len(unit) > 1]
    pooled = [value for unit in units for value in unit]
    within = sum(distance(*x) / (len(unit) - 1) for unit in units for x in permutations(unit, 2))
    return 1 - within / (sum(distance(*x) for x in permutations(pooled, 2)) / (len(pooled) - 1))


@pytest.mark.parametrize(
    ("coders", "scale", "published"),
    [
        (("0100000010", "1110010000"), "nominal", 0.095),
        (("aabbdcccedda", "babbbccceddd"), "nominal", 0.692),
        (FOUR_CODERS, "nominal", 0.743),
        (FOUR_CODERS, "ordinal", 0.815),
    ],
)
def test_alpha_is_that_of_the_published_examples(coders, scale, published):
    alpha = agreement(labels(*coders), scale, "12345").alpha
    assert alpha.value == pytest.approx(published, abs=5e-4)
    assert alpha.low < alpha.value < alpha.high


def test_each_tags_alpha_and_their_pooled_one_follow_the_definition():
    random = np.random.default_rng(0)
    coders = random.choice(["a", "ab", "bc", "", "abc", "."], (3, 30)).tolist()
    found = agreement(labels(*coders), "tags")
    assert found.alpha.value == pytest.approx(by_definition(coders, lambda a, b: len({*a} ^ {*b})))
    assert [x.alpha.value for x in found.labels] == pytest.approx(
        [by_definition(coders, lambda a, b, x=x: (x in a) != (x in b)) for x in "abc"]
    )


def test_each_pairs_kappa_is_scikit_learns_on_the_items_that_both_labelled():
    pair = agreement(labels(*FOUR_CODERS)).pairs[0]
    assert (pair.items, pair.agreed) == (9, 8)
    assert pair.kappa == pytest.approx(cohen_kappa_score(*(list(x[:9]) for x in FOUR_CODERS[:2])))


def test_full_agreement_on_few_items_leaves_doubt_and_one_value_leaves_no_alpha():
    few, many = (agreement(labels("ab" * n, "ab" * n)).alpha for n in (5, 500))
    assert few.value == 1 and few.low < 0.5 and many.low > 0.99
    assert agreement(labels("aaa", "aaa")).alpha is None


def test_the_interval_holds_the_alpha_of_the_coders_themselves():
    """Each coder gives the truth or else a guess, so alpha is the square of that chance."""
    random, held = np.random.default_rng(0), []
    for _ in range(60):
        truth, guesses = random.choice([*"abc"], 100), random.choice([*"abc"], (2, 100))
        alpha = agreement(labels(*np.where(random.random((2, 100)) < 0.8, truth, guesses))).alpha
        held.append(alpha.low < 0.64 < alpha.high)
    assert np.mean(held) >= 0.88


def test_the_majority_counts_and_each_tag_has_its_own():
    assert majority([("a",), ("b",), ("a",)]) == ("a",)
    assert majority([(), (), ("a",)]) == ()
    assert majority([("a",), ("b",)]) is majority([]) is None
    assert majority([("a", "b"), ("a",), ("b", "c")], tags=True) == ("a", "b")
    assert majority([("a", "b"), ("a",)], tags=True) is None
