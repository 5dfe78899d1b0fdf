import random

import pytest

from isthmus import Classifier, Document
from isthmus._classify.default.reading.passages import Cutter
from isthmus._models.lexicons.pairs import from_pairs

WORDS = {
    "food": ("noodle soup rice", "面条 汤 米饭"),
    "staff": ("waiter manager cook", "服务员 经理 厨师"),
    "price": ("bill discount fee", "账单 折扣 费用"),
    None: ("weather friend weekend street", "天气 朋友 周末 街道"),
}
DRAW = random.Random(0)


def sentence(tag, side):
    words = DRAW.choices(WORDS[tag][side].split(), k=3) + DRAW.choices(
        WORDS[None][side].split(), k=2
    )
    return " ".join(words) + ".。"[side]


def review(tags):
    return Document("".join(sentence(x, 1) for x in [None] * 9 + [*tags]), lang="zh")


EXAMPLES = [(sentence(tag, 0), [tag] * bool(tag)) for tag in WORDS for _ in range(12)]
# Nine reviews in ten speak of the food, each in one sentence of its last three.
GOLD = [{"food"} if n % 10 else set() for n in range(40)]
GOLD = [x | {y for y in ("staff", "price") if DRAW.random() < 0.4} for x in GOLD]
REVIEWS = [review(sorted(tags)) for tags in GOLD]


@pytest.fixture(scope="module")
def lexicon(tmp_path_factory):
    pairs = [x for en, zh in WORDS.values() for x in zip(zh.split(), en.split(), strict=True)]
    path = tmp_path_factory.mktemp("lexicon") / "reviews.lexicon"
    from_pairs("zh", "en", [(*pair, 1) for pair in pairs], "reviews").save(path)
    return path


@pytest.fixture(scope="module")
def fitted(lexicon):
    return Classifier(lexicon=lexicon, multi_label=True).fit(EXAMPLES, REVIEWS)


def test_one_passage_earns_a_tag_however_many_documents_have_it(fitted):
    found = [{*each.labels} for each in fitted.predict(REVIEWS)]
    assert all(gold <= tags for gold, tags in zip(GOLD, found, strict=True))
    assert sum(map(len, found)) <= sum(map(len, GOLD)) + 2


def test_a_saved_model_reads_new_documents_as_passages_in_any_batch(fitted, tmp_path):
    fitted.save(tmp_path / "model")
    new = [
        review(["food"] + [None] * 20 + ["staff"] * 2),
        Document("的了", lang="zh"),
        Document("账单 折扣"),
    ]
    answers = Classifier.load(tmp_path / "model").predict(new, explain=True)
    assert answers == [fitted.predict([each], explain=True)[0] for each in new]
    assert [{*each.labels} for each in answers] == [{"staff", "food"}, set(), {"price"}]
    assert answers[0].words[0]["gloss"] in WORDS[answers[0].label][0].split()


def test_corrections_of_whole_documents_move_their_like(lexicon):
    odd = [
        Document(x.text + "停车场 车位 拥挤。", id=n, lang="zh") for n, x in enumerate(REVIEWS[:12])
    ]
    chances = [
        Classifier(lexicon=lexicon, multi_label=True)
        .fit(EXAMPLES, odd + REVIEWS[12:], corrections=corrections)
        .predict([odd[10]])[0]
        .scores["food"]
        for corrections in (None, {n: ["food", *GOLD[n]] for n in range(10)})
    ]
    assert chances[1] > chances[0]


def test_long_sentences_are_cut_at_commas_and_nothing_is_lost():
    text = "这家店的环境很安静很舒服，" * 12 + "好。服务员的态度非常热情周到。"
    passages = Cutter(40, 120)(text, "zh")
    assert "".join(passages).replace(" ", "") == text
    assert max(map(len, passages)) < 20


def test_texts_as_long_as_the_examples_stay_whole():
    assert Cutter.of(["word " * 90] * 5, ["word " * 120] * 5) is None
    assert Cutter.of(["word " * 9] * 5, ["word " * 120] * 5) == (80, 240)
