import random
from collections import Counter
from pathlib import Path

import pytest

from isthmus import Error
from isthmus._models.lexicons import alignment
from isthmus._models.lexicons.lexicon import Lexicon

WORDS = {
    "股市": "market",
    "银行": "bank",
    "球队": "team",
    "医院": "hospital",
    "火车": "trains",
    "洪水": "flood",
}
TERMS = dict(zip(WORDS, ["market", "bank", "team", "hospit", "train", "flood"], strict=True))


@pytest.fixture
def sentences():
    draw = random.Random(0)
    return [draw.choices(list(WORDS), k=draw.randint(1, 5)) for _ in range(40)]


def train(sentences, **options):
    pairs = [("，".join(words), " ".join(map(WORDS.get, words[::-1]))) for words in sentences]
    return alignment.train(pairs, ("zh", "en"), "test", **options)


def model_one(pairs, rounds):
    """Brown and others' equations, word by word. None is the empty word."""
    table = {(s, t): 1 for sources, targets in pairs for s in [None, *sources] for t in targets}
    for _ in range(rounds):
        counts, totals = Counter(), Counter()
        for sources, targets in pairs:
            for t in targets:
                whole = sum(table[s, t] for s in [None, *sources])
                for s in [None, *sources]:
                    counts[s, t] += table[s, t] / whole
                    totals[s] += table[s, t] / whole
        table = {(s, t): count / totals[s] for (s, t), count in counts.items()}
    return table


@pytest.mark.parametrize("batch", [30, 1_000_000])
@pytest.mark.parametrize("combine", [False, True])
def test_probabilities_are_those_of_model_one(sentences, combine, batch, monkeypatch):
    monkeypatch.setattr(alignment, "_BATCH_LINKS", batch)
    monkeypatch.setattr(alignment, "_SLIGHT", 0)
    lexicon = train(sentences, rounds=2, combine=combine)
    pairs = [(words, list(map(TERMS.get, words))) for words in sentences]
    forward, backward = model_one(pairs, 2), model_one([pair[::-1] for pair in pairs], 2)
    for languages, own, other in (
        (("zh", "en"), forward, backward),
        (("en", "zh"), backward, forward),
    ):
        for source in lexicon.table(*languages).sources:
            row = {
                t: p * (other[t, s] if combine else 1) for (s, t), p in own.items() if s == source
            }
            expected = {term: p / sum(row.values()) for term, p in row.items()}
            assert dict(lexicon.table(*languages).translations(source)) == pytest.approx(expected)


def test_a_capped_table_keeps_the_true_pairs(sentences, monkeypatch):
    monkeypatch.setattr(alignment, "_TABLE_PAIRS", 20)
    lexicon = train(sentences)
    assert {word: next(iter(lexicon.senses(word, "zh", "en"))) for word in WORDS} == WORDS


def test_names_and_numbers_pass_through():
    lexicon = alignment.train([("IBM银行，股市，球队 2008", "bank")], ("zh", "en"), "test")
    for term in ("ibm", "2008"):
        assert lexicon.table("zh", "en").translations(term) == [(term, 1)]


def test_text_with_nothing_to_learn_from_is_refused():
    with pytest.raises(Error, match="1 with no words on a side, 1 of over 200"):
        alignment.train([("的", "bank"), ("银行", "bank " * 201)], ("zh", "en"), "test")


def test_a_lexicon_of_format_one_still_loads():
    lexicon = Lexicon.load(Path(__file__).parents[2] / "stored" / "lexicon-1.lexicon")
    assert lexicon.table("zh", "en").translations("银行") == [("bank", 0.75), ("treasuri", 0.25)]
    assert lexicon.senses("treasuri", "en", "zh") == {"银行": 1}
    assert lexicon.spelling("treasuri", "en") == "treasury"
