import math
import random
from collections import Counter
from itertools import accumulate, combinations, pairwise

import numpy as np
import pytest

from isthmus import Error
from isthmus._models.encoders import lookup, vectors
from isthmus._passages import segmentation
from isthmus._passages.cohesion import best_cuts, repetition
from isthmus._passages.segmentation import METHODS, segment
from isthmus._passages.texttiling import gap_scores, split_long, valleys
from isthmus._text.counts import count

SUBJECTS = [
    "bank loan interest rate credit market investor share bond profit",
    "goal striker match coach league stadium referee penalty keeper season",
    "doctor patient vaccine hospital virus fever nurse clinic dose symptom",
    "river flood rain storm dam bridge boat rescue village water",
]


def parts(total, length=8):
    draw = random.Random(0)
    return [
        " ".join(
            f"The {' and '.join(draw.sample(SUBJECTS[number % 4].split(), 5))}."
            for _ in range(length)
        )
        for number in range(total)
    ]


def passages(text, lang="en", **options):
    return [text[start:end] for start, end in segment(text, lang, **options)]


@pytest.mark.parametrize("joint", [" ", "\n", "\n\n"])
@pytest.mark.parametrize("method", METHODS)
def test_cuts_fall_where_the_subject_changes(method, joint):
    assert passages(joint.join(parts(4)), method=method) == parts(4)


def test_a_document_of_many_windows_is_cut_as_a_short_one_is():
    assert passages(" ".join(parts(90, length=7))) == parts(90, length=7)


def test_chinese_without_blank_lines_is_cut_at_the_change():
    assert segment("股市上涨。" * 40 + "球队夺冠。" * 40, "zh") == [(0, 200), (200, 400)]


def test_word_vectors_find_a_change_that_no_repeated_word_shows(encoder_name):

    food = "apple pear peach banana mango lemon bread cheese butter soup rice noodle onion garlic "
    food += "tomato potato carrot salad beef pork chicken sugar honey cake"
    music = "piano violin guitar drum flute trumpet opera jazz melody rhythm singer choir concert "
    music += "orchestra symphony song album tune harmony composer cello band chord lyrics"
    halves = [
        " ".join(
            f"There was some {a} with the {b}, and after that there was more of the {c}."
            for a, b, c in zip(*[iter(words.split())] * 3, strict=True)
        )
        for words in (food, music)
    ]
    text = " ".join(halves)
    assert passages(text) == [text]
    assert passages(text, vectors=lookup.locate(encoder_name).vectors) == halves


def test_a_heading_stays_with_the_text_below_it():
    first, second = parts(2)
    assert passages(f"{first}\n\nPart two\n\n{second}") == [first, f"Part two\n\n{second}"]


@pytest.mark.parametrize("method", METHODS)
def test_a_short_document_is_one_passage_and_a_blank_one_none(method):
    assert segment(" Shares rose.\n\nThe team won. ", "en", method=method) == [(1, 28)]
    assert segment(" " * 200_000, None, method=method) == []


@pytest.mark.parametrize("unit", ["Shares rose again. ", "x", ".", "的", "the ", "1\n", "😀 "])
@pytest.mark.parametrize("method", METHODS)
def test_monotonous_text_is_kept_whole(method, unit):
    found = passages(unit * 3_000, method=method)
    assert "".join("".join(found).split()) == "".join(unit.split()) * 3_000
    if method == "cohesion":
        assert max(len(passage.encode()) for passage in found) < 2_600


def test_an_unknown_method_is_refused():
    with pytest.raises(Error, match="cohesion or texttiling"):
        segment("Text.", "en", method="c99")


@pytest.mark.parametrize("seed", range(5))
def test_dynamic_programming_finds_the_best_of_all_partitions(seed):
    scores = np.random.default_rng(seed).normal(size=(9, 9))
    every = (cuts for size in range(8) for cuts in combinations(range(1, 8), size))
    best = max(every, key=lambda cuts: sum(scores[i, j] for i, j in pairwise([0, *cuts, 8])))
    assert best_cuts(scores) == list(best)


def test_repetition_is_the_likelihood_of_drawing_from_an_urn():
    bags = [["a", "b", "a"], [], ["b", "c"], ["a", "b", "d"], ["d"]]
    scores = repetition(count(bags)[1].toarray() > 0, 10)
    for first, stop in combinations(range(6), 2):
        urn, expected = Counter(), 0
        for term in (term for bag in bags[first:stop] for term in set(bag)):
            expected += math.log(10 * (urn[term] + 0.5) / (urn.total() + 5))
            urn[term] += 1
        assert scores[first, stop] == pytest.approx(expected)


@pytest.mark.parametrize("length", [8, 40, 200])
def test_texttiling_compares_blocks_of_ten_pseudo_sentences_of_seven_words(length):
    terms = random.Random(length).choices(["", *"abcdefghij"], k=length)
    expected = []
    for gap in range(7, length, 7):
        sides = terms[max(gap - 70, 0) : gap], terms[gap : gap + 70]
        left, right = (Counter(filter(None, side)) for side in sides)
        lengths = math.hypot(*left.values()) * math.hypot(*right.values())
        expected.append(sum(left[term] * right[term] for term in left) / (lengths or 1))
    assert gap_scores(terms) == pytest.approx(expected)


def test_texttiling_keeps_the_deep_valleys():
    scores = np.ones(30)
    for centre, depth in ((5, 0.9), (14, 0.01), (23, 0.8)):
        scores[centre - 1 : centre + 2] -= depth
    assert valleys(scores).tolist() == [5, 23]


@pytest.mark.parametrize(
    ("lengths", "pieces"),
    [
        ([150, 150], [300]),
        ([70, 70, 59], [199]),
        ([70, 70, 60], [140, 60]),
        ([25] * 6, [150]),
        ([20] * 7, [140]),
        ([21] * 7, [126, 21]),
        ([150, 30, 30], [150, 60]),
    ],
)
def test_long_tiles_are_split_by_the_rule_of_wu_and_oard(lengths, pieces):
    starts = [0, *accumulate(lengths)]
    bounds = pairwise([0, *split_long(lengths), len(lengths)])
    assert [starts[stop] - starts[first] for first, stop in bounds] == pieces


def test_a_text_is_cut_the_same_in_any_batch(build_encoder, monkeypatch):

    subjects = [
        "The river flooded the valley. ",
        "A striker scored twice. ",
        "银行降低了贷款利率。",
    ]
    texts = [("", None), ("Short.", "en")]
    texts += [(a * 20 + b * 20, "en") for a in subjects for b in subjects]
    alone = lookup.locate(str(build_encoder())).vectors
    expected = [segment(text, lang, vectors=alone) for text, lang in texts]
    assert any(len(spans) > 1 for spans in expected)
    monkeypatch.setattr(segmentation, "_BATCH", 3_000)
    monkeypatch.setattr(vectors, "_REMEMBERED", 0)  # so that it forgets along the way
    together = lookup.locate(str(build_encoder())).vectors
    assert list(segmentation.segment_each(texts, vectors=together)) == expected
