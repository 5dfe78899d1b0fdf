from pathlib import Path

import numpy as np
import pytest

from isthmus._models.lexicons.cedict import dictionary, read_cedict
from isthmus._models.lexicons.lexicon import Lexicon, blend
from isthmus._models.lexicons.pairs import from_pairs

PAIRS = [("股市", "stock markets", 1.0), ("市场", "market", 1.0), ("足球", "football", 1.0)]


@pytest.fixture(scope="module")
def lexicon():
    return from_pairs("zh", "en", PAIRS, "test")


def test_each_direction_is_normalised_over_its_own_sources(lexicon):
    assert dict(lexicon.table("zh", "en").translations("股市")) == {"stock": 0.5, "market": 0.5}
    backwards = dict(lexicon.table("en", "zh").translations("market"))
    assert backwards == pytest.approx({"市场": 2 / 3, "股市": 1 / 3})


def test_names_pass_through_and_a_missing_word_is_tried_as_its_parts(lexicon):
    vocabulary = ["nba", "足球市场", "熊猫", "market"]
    table = lexicon.table("zh", "en")
    targets, matrix = table.matrix(vocabulary)
    translated = dict(zip(targets, np.array([1, 2, 5, 3]) @ matrix, strict=True))
    assert translated == {"nba": 1, "footbal": 1, "market": 4}
    assert table.known(vocabulary).tolist() == [True, True, False, True]


def test_an_untranslated_english_word_is_not_covered(lexicon):
    known = lexicon.table("en", "zh").known(["market", "panda", "2008"])
    assert known.tolist() == [True, False, True]


def test_a_phrase_does_not_pollute_a_word_with_its_own_entry():
    pairs = [("经济", "economy", 1.0), ("她经济", "women's spending", 1.0)]
    table = from_pairs("zh", "en", pairs, "test").table("zh", "en")
    assert table.translations("经济") == [("economi", 1.0)]


def test_glosses_are_whole_words(lexicon):
    assert [*lexicon.senses("股市", "zh", "en")] == ["stock markets"]
    assert lexicon.senses("market", "en", "zh") == pytest.approx({"市场": 2 / 3, "股市": 1 / 3})
    assert lexicon.senses("熊猫", "zh", "en") == {}


def test_a_blend_averages_the_lexicons_that_know_a_word(lexicon):
    other = from_pairs("zh", "en", [("足球", "soccer", 1.0)], "other")
    table = blend([lexicon, other]).table("zh", "en")
    assert dict(table.translations("足球")) == {"footbal": 0.5, "soccer": 0.5}
    assert table.translations("市场") == [("market", 1.0)]


def test_a_saved_lexicon_translates_alike(lexicon, tmp_path):
    lexicon.save(tmp_path / "own.lexicon")
    loaded = Lexicon.load(tmp_path / "own.lexicon")
    assert loaded.table("zh", "en").translations("足球") == [("footbal", 1.0)]
    assert loaded.spelling("footbal", "en") == "football"


def test_notes_in_a_cedict_entry_are_no_translations():
    lines = ["# a comment", "銀行 银行 [yin2 hang2] /(finance) bank/CL:家[jia1]/see 钱庄[qian2]/"]
    assert read_cedict(lines).table("zh", "en").translations("银行") == [("bank", 1.0)]


def test_the_installed_dictionary_works_both_ways():
    assert [*dictionary().senses("基金", "zh", "en")] == ["fund"]
    assert "疫苗" in dict(dictionary().table("en", "zh").translations("vaccin"))


def test_a_lexicon_of_format_two_still_loads():
    lexicon = Lexicon.load(Path(__file__).parents[2] / "stored" / "lexicon-2.lexicon")
    assert lexicon.table("zh", "en").translations("银行") == [("bank", 0.75), ("treasuri", 0.25)]
    assert [*lexicon.senses("银行", "zh", "en")] == ["bank", "treasury"]
    assert lexicon.spelling("treasuri", "en") == "treasury"
