import pytest

from isthmus._classify.glossary import Glossary
from isthmus._classify.main_words import main_words
from isthmus._models.encoders import lookup
from isthmus._models.lexicons.cedict import dictionary
from isthmus._models.lexicons.lexicon import blend
from isthmus._models.lexicons.pairs import from_pairs


def gloss(word, own=None, lexicon=None):
    return Glossary("en", own or {}, lexicon or dictionary()).glosses([(word, word)], "zh", None)[0]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        *[("股", "stock"), ("月", "month"), ("粉丝", "fan"), ("俄", "Russia"), ("出口", "export")],
        *[("密码", "password"), ("前台", "front desk"), ("房企", "property developer")],
        *[("一分钟", "minute"), ("网络服务", "network service"), ("陕西省", "Shaanxi")],
    ],
)
def test_the_usual_sense_is_shown(word, expected):
    assert gloss(word) == expected


@pytest.mark.parametrize("word", ["药企", "卢卡库", "不环保", "进行", "2020"])
def test_scraps_and_words_of_grammar_get_no_gloss(word):
    assert gloss(word) is None


def test_a_collection_that_uses_another_sense_gets_it():
    assert gloss("粉丝", {"noodl": ("noodles", 30), "fan": ("fans", 1)}) == "noodles"
    assert gloss("粉丝", {"noodl": ("noodles", 2)}) == "fan"


def test_the_first_lexicon_of_a_blend_gives_the_gloss():
    own = from_pairs("zh", "en", [("进行", "conduct", 1.0)], "own")
    assert gloss("进行", lexicon=blend([own, dictionary()])) == "conduct"


def test_by_vector_only_a_near_word_is_a_gloss(build_encoder):
    groups = ["goal but", "bank banque", "team", "match", "loan", "neige"]
    vectors = lookup.first(build_encoder(groups)).vectors
    own = {word: (word, 1) for word in ("goal", "bank", "team", "match", "loan")}
    words = [(word, word) for word in ("banque", "ไทย")]
    assert Glossary("en", own, None).glosses(words, "fr", vectors) == ["bank", None]


def test_main_words_are_the_rarer_ones_in_reading_order():
    texts = ["@张三 政府 醫生 疫苗", "政府 银行", "政府", "The bank", "La banque", "😂"]
    found = main_words(texts, ["zh", "zh", "zh", "en", "fr", None], most=2)
    assert found[0] == [("醫生", "doctor"), ("疫苗", "vaccine")]
    assert found[1] == [("政府", "government"), ("银行", "bank")]
    assert found[3:] == [[], [], []]
