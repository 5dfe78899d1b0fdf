import pytest
from hypothesis import given
from hypothesis import strategies as st

from isthmus._passages.sentences import sentences


def split(text, lang="en"):
    return [text[start:end] for start, end in sentences(text, lang)]


@pytest.mark.parametrize(
    ("lang", "expected", "joint"),
    [
        ("en", ["Dr. Li paid $3.50 for it.", "Was it good?", "Yes!"], "  "),
        ("zh", ["😀股市上涨。", "是吗？", "是的！"], ""),
        ("en", ["A heading", "The text begins.", "- an item", "- another"], "\r\n"),
        ("en", ["no full stop here", "nor here"], "\n\n"),
    ],
)
def test_sentences_are_found_without_the_space_between_them(lang, expected, joint):
    assert split(f"\u3000{joint.join(expected)}\n", lang) == expected


def test_a_line_wrapped_for_the_screen_does_not_end_a_sentence():
    first = (
        "The committee met on Tuesday to hear the long-awaited report of\nMary Jones, its\nchair."
    )
    assert split(f"{first} It adjourned.") == [first, "It adjourned."]


def test_a_line_of_any_length_is_split_at_its_sentence_ends():
    expected = [f"This is sentence number {number} of many." for number in range(1_000)]
    assert split(" ".join(expected)) == expected


def test_text_with_no_sentence_ends_is_cut_between_words():
    pieces = split("สวัสดี " * 3_000, "th")
    assert {word for piece in pieces for word in piece.split()} == {"สวัสดี"}
    assert max(len(piece.encode()) for piece in pieces) <= 900


@given(
    st.text(st.sampled_from('aB股。.!?"“” \n\r\t\x1c\x85\u2028\u3000😀')),
    st.sampled_from(["en", "zh", None]),
)
def test_no_character_but_white_space_is_lost(text, lang):
    pieces = split(text, lang)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(piece and piece == piece.strip() for piece in pieces)
