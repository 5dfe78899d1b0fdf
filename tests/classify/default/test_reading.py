import pytest
from hypothesis import given
from hypothesis import strategies as st

from isthmus._classify.choices import Settings
from isthmus._classify.default.reading.bridges import Bridges
from isthmus._classify.default.reading.cleaning import boilerplate_of, cleaned
from isthmus._classify.default.reading.excerpts import excerpt
from isthmus._classify.default.reading.sentences import economised, share_out
from isthmus._classify.default.reading.words import Text
from isthmus._models.encoders import lookup
from isthmus._text.analyzer import words
from isthmus._text.negation import negated

NOTHING = boilerplate_of([])
NOTICE = "本网站所有内容均受版权保护未经许可不得转载违者必究"
STORY = "主队在比赛最后一分钟进球，夺得联赛冠军。"
HEADLINES = ["".join(chr(0x4E00 + 97 * n + 7 * i) for i in range(15)) for n in range(20)]


@pytest.mark.parametrize("loop", ["阳性", "首页 登录 ", "buy now! "])
def test_a_loop_is_read_once(loop):
    assert cleaned(STORY + loop * 200, NOTHING).strip() == (STORY + loop).strip()


def test_a_notice_goes_though_it_is_glued_to_the_text():
    texts = [NOTICE * (n % 2) + text for n, text in enumerate(HEADLINES)]
    shared = boilerplate_of(texts)
    assert all(NOTICE[:8] not in cleaned(text, shared) for text in texts)
    assert all(x[1:] in cleaned(y, shared) for x, y in zip(HEADLINES, texts, strict=True))
    assert cleaned(NOTICE, shared) == NOTICE


def test_a_few_copies_of_a_story_are_no_boilerplate():
    assert not len(boilerplate_of([STORY + text for text in HEADLINES[:4]] + HEADLINES))


@given(st.text(st.characters(exclude_categories=["Cs"]), max_size=40), st.integers(1, 9))
def test_cleaning_and_excerpts_bring_no_new_character(text, times):
    assert {*excerpt(cleaned(text * times**2, NOTHING), "zh")} <= {*text, " ", "\n"}


def test_an_excerpt_has_the_title_and_then_what_the_text_keeps_coming_back_to():
    asides = [f"Aside{chr(97 + n)} mentions{chr(97 + n)} matters{chr(97 + n)}." for n in range(24)]
    core = ["The vaccine protects patients.", "Doctors gave patients the vaccine."]
    found = excerpt(" ".join(["A title.", *asides, *core]), "en")
    assert found.startswith(" ".join(["A title.", *core]))


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("我不推荐", "zh", ["推荐"]),
        ("质量不错，不断进步", "zh", []),
        ("I don't recommend it. Not very good, but cheap", "en", ["recommend", "good"]),
        ("Nothing notable. No, thanks", "en", []),
        ("Ce n'est pas bon", "fr", ["bon"]),
    ],
)
def test_negation_falls_on_the_next_word_of_its_clause(text, lang, expected):
    assert negated(text, lang, words(text, lang)) == expected


def test_the_budget_bounds_what_is_encoded(build_encoder):
    encoders = lookup.find(build_encoder())
    texts = [Text("en", "abc" * n) for n in range(1, 9)]
    sizes = encoders[0].tokens([text for _, text in texts])
    assert share_out(texts, encoders, sum(sizes[:3]) + 1) == ({encoders[0]: 3}, 1)


@pytest.mark.parametrize(("windows", "expected"), [(2, [8]), (4, [10]), (8, [5, 10])])
def test_a_slower_encoder_reads_with_what_the_quickest_leaves(build_encoder, windows, expected):
    encoders = lookup.find([build_encoder(width=64), build_encoder(width=32)])
    texts = [Text("en", "abcdefghijklmnopqrstuvwxyz"[n:] * 20) for n in range(10)]
    assert list(share_out(texts, encoders, windows * 128)[0].values()) == expected


@pytest.mark.parametrize(
    ("repeats", "examples", "settings", "kept"),
    [
        (99, 200, Settings(), 1),
        (2, 200, Settings(), 2),
        (99, 40, Settings(), 2),
        (99, 200, Settings(budget=90_000), 2),
        (99, 200, Settings(encoders=["a", "b"]), 2),
    ],
)
def test_long_texts_with_many_examples_get_the_quickest_encoder_alone(
    build_encoder, monkeypatch, repeats, examples, settings, kept
):
    encoders = lookup.find([build_encoder(width=64), build_encoder(width=32)])
    monkeypatch.delenv("ISTHMUS_ENCODER")
    given, texts = Bridges(encoders, encoders[0], None, "en"), [Text("en", "abc" * repeats)]
    assert economised(given, settings, texts, examples)[0].encoders == encoders[-kept:]
