import pytest

from isthmus._models.lexicons.senses import (
    USUAL_SENSES,
    ranked_senses,
    reversed_senses,
    usual_senses,
)
from isthmus._text.analyzer import terms


def senses_of(word, *entries):
    return ranked_senses((head, "a", line) for head, line in entries)[word]


def test_compounds_outweigh_the_order_of_senses():
    entry = ("矛头", "spearhead/criticism")
    assert senses_of("矛头", entry)[0] == "spearhead"
    compounds = [("矛头指向", "to aim criticism at"), ("掉转矛头", "to turn criticism around")]
    assert senses_of("矛头", entry, *compounds)[0] == "criticism"


@pytest.mark.parametrize(
    ("line", "gloss"),
    [
        ("(literary) chariot/wagon", "wagon"),
        ("to be an envoy (of sb)/CL:個|个[ge4]", "envoy"),
        ("Anshan prefecture-level city in Liaoning", "Anshan"),
        ("abbr. for 瑞士[Rui4 shi4], Switzerland", "Switzerland"),
        ("Yao Bin, champion ice skater", "Yao Bin"),
        ("very/utmost", "-"),
        ("a long account of what the saying once meant to people", "-"),
    ],
)
def test_a_gloss_is_the_sense_without_its_notes(line, gloss):
    assert senses_of("甲乙", ("甲乙", line))[0] == gloss


def test_a_lone_character_of_many_senses_has_no_gloss():
    assert senses_of("铀", ("铀", "uranium")) == ["uranium"]
    assert senses_of("勒", ("勒", "bridle/to force/to carve/to command")) == ["-"]


def test_an_english_word_gets_the_headword_that_is_in_most_compounds():
    senses = {"庠序": ["school"], "学堂": ["school"], "大学堂": ["imperial university"]}
    assert reversed_senses(senses) == {"school": ["学堂", "庠序"]}


def test_the_usual_senses_name_each_word_once_in_simplified_characters():
    lines = [x for x in USUAL_SENSES.read_text("utf-8").splitlines() if not x.startswith("#")]
    words = [word for line in lines for word in line.partition(": ")[0].split()]
    assert len(words) == len(usual_senses())
    assert all(term in word for word in words for term in terms(word, "zh"))
