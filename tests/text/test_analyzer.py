import pytest
from hypothesis import given
from hypothesis import strategies as st

from isthmus._text.analyzer import terms, tokens


@pytest.mark.parametrize(
    ("text", "lang", "expected"),
    [
        ("The dogs were RUNNING, weren't they?", "en", ["dog", "run"]),
        ("computer web research world", "en", ["comput", "web", "research", "world"]),
        ("臺北股市的經濟", "zh", ["台北", "股市", "经济"]),
        ("ＧＤＰ增长５％", "zh", ["gdp", "增长", "5"]),
        ("使用Windows 10", "zh", ["使用", "window", "10"]),
        ("⼈⼝", "zh", ["人口"]),
        ("L'e\u0301conomie et les économies", "fr", ["économ", "économ"]),
        ("株式市場", "ja", ["株式", "市場"]),
        ("กีฬาฟุตบอล", "th", ["กีฬา", "ฟุตบอล"]),
        ("भारत", "hi", ["भारत"]),
        ("habari njema", "sw", ["habari", "njema"]),
        ("\u3000 " * 100_000 + "x" * 41, "zh", []),
    ],
    ids=lambda value: str(value)[:12],
)
def test_terms(text, lang, expected):
    assert [token.term for token in tokens(text, lang)] == expected
    assert sorted(terms(text, lang)) == sorted(expected)


def test_offsets_index_the_original_text():
    text = "😀ＧＤＰ與經濟 ﬁnances"
    found = [(token.term, text[token.start : token.end]) for token in tokens(text, "zh")]
    assert found == [("gdp", "ＧＤＰ"), ("经济", "經濟"), ("financ", "ﬁnances")]


@given(
    st.text("经济經濟股市的了 ，.Ａａbcs7éİ½😀\n", max_size=40), st.sampled_from(["zh", "en", "fr"])
)
def test_the_bag_and_the_tokens_agree(text, lang):
    assert sorted(terms(text, lang)) == sorted(token.term for token in tokens(text, lang))
