import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from isthmus import Document
from isthmus._core.language_codes import language_code, language_name
from isthmus._text import detector, language
from isthmus._text.language import detect, language_of, languages_of


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("臺北股市", "zh"),
        ("用Python做NLP", "zh"),
        ("详见 https://example.org/a/long/path/of/words", "zh"),
        ("The word 经济 means economy in Chinese.", "en"),
        ("THE MARKET FELL SHARPLY TODAY", "en"),
        ("東京で新しい市場が開いた。", "ja"),
        ("Le gouvernement a présenté son budget.", "fr"),
        ("นักวิทยาศาสตร์ทำงาน", "th"),
        ("股市" + " " * 2000, "zh"),
        ("\u3000", None),
        ("2024 - 15%", None),
    ],
    ids=lambda value: str(value)[:12],
)
def test_detection(text, lang):
    assert detect(text) == lang


@pytest.mark.parametrize("name", ["zh-CN", "ZH", "zh_TW", " zho_Hant", "Chinese", "中文"])
def test_names_of_chinese(name):
    assert language_code(name) == "zh"


def test_a_given_language_wins_and_a_meaningless_one_is_detected():
    documents = [Document("股市", lang="ja"), Document("股市上涨了", lang="unknown")] * 2
    assert languages_of(documents) == ["ja", "zh"] * 2


def test_a_doubtful_text_leans_to_its_collection():
    documents = [Document("東京で新しい市場が開いた。")] * 30 + [Document("株式市場")]
    assert set(languages_of(documents)) == {"ja"}


@pytest.mark.parametrize(
    ("name", "code"),
    [
        *[(name, "tr") for name in ("tr", "tur", "Turkish", "TURKISH", "tr-TR")],
        *[("vie", "vi"), ("ger", "de"), ("swh_Latn", "sw"), ("Greek", "el"), ("nob", "no")],
        *[("Persian", "fa"), ("pes", "fa"), ("Cebuano", "ceb"), ("Twi", "twi"), ("heb", "he")],
        *[(name, None) for name in ("tw", "kr", "us", "usa", "xx", "nan", "und", "Turkey", "7")],
    ],
)
def test_codes_are_those_of_iso_639(name, code):
    assert language_code(name) == code
    assert language_code(code) == code


def test_names_for_reports():
    assert list(map(language_name, ["el", "sw", "zh", "xx"])) == [
        "Greek",
        "Swahili",
        "Chinese",
        "xx",
    ]


def test_a_country_for_a_language_gets_one_warning_and_is_detected(caplog, monkeypatch):
    monkeypatch.setattr(language, "_warned", set())
    rows = [("臺北股市", "tw"), ("주식 시장이 올랐다", "kr"), ("股市", "tw"), ("股市", "und")]
    assert languages_of([Document(text, lang=x) for text, x in rows]) == ["zh", "ko", "zh", "zh"]
    assert [message[:4] for message in caplog.messages] == ["'tw'", "'kr'"]


@pytest.mark.parametrize("stated", [None, "zh"])
@pytest.mark.parametrize(
    "text",
    [
        "@user_01 @user_02",
        "RT @jo.doe: https://t.example/Ab3xZ 👍",
        "回复@张三丰:@李四_2020 //@Amy爱吃糖",
        "jo.doe+news@mail.example.org; www.example.de, example.com, bit.ly/3xYz",
        "IMG_2041.JPG u/someone 123e4567-e89b-12d3-a456-426614174000",
        "[deleted]",
        "https://example.org/?q=" + "football-match-" * 60,
        "@some_long_name " * 60,
        "@北京的小王同学 " * 60,
    ],
    ids=lambda text: text[:12],
)
def test_addresses_are_not_words(text, stated):
    assert language_of(Document(text, lang=stated)) is None


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("@user_01 @user_02 @user_03 @user_04 进球", "zh"),
        ("@user今天的比赛非常精彩主队赢了", "zh"),
        ("@张三丰 @李四光 the match was won in the last minute", "en"),
        ("#football", "en"),
        ("Meli kubwa zilibeba mizigo mingi kutoka bandari ya Mombasa hadi Zanzibar jana.", "sw"),
    ],
)
def test_the_words_beside_addresses_tell_the_language(text, lang):
    assert detect(text) == lang


def test_a_sentence_with_no_english_stop_word_is_not_english_by_default():
    text = "Timu yetu ilishinda mechi jana usiku mjini baada ya kipindi cha pili."
    assert detect(text, ["en", "sw"]) == "sw"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(
        st.sampled_from(["股市", "經濟上", "，", "。", "の", "ｶ", " ab", "7", "𠀀"]), min_size=1
    ),
)
def test_the_short_cut_for_chinese_agrees_with_the_long_way(parts):
    text = ("".join(parts) * 200)[:200]
    assert detector.chances(text) == detector._read(text)


def test_chinese_is_detected_without_a_library():
    code = (
        "import sys, isthmus, isthmus._text.analyzer, isthmus._text.language as x;"
        "assert x.language_of(isthmus.Document(chr(0x80A1) * 500)) == 'zh';"
        "print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, check=True, text=True
    )
    heavy = {"py3langid", "iso639", "numpy", "opencc", "regex", "rjieba", "Stemmer"}
    assert not heavy & set(loaded.stdout.split())


def test_a_table_of_names_stays_english():
    rows = "Name HS NHS NEB DCON DOPS\nGonzalez, L. 63 28 20\nOlerud, J. 58 31 17\nKruk, J. 41 9 3"
    assert detect(rows, ["en"]) == "en"


def test_an_english_title_does_not_make_a_sentence_english():
    text = "Ich habe gestern mit meiner Schwester den Film The Fast and the Furious im Kino gesehen"
    assert detect(text) == "de"


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Nou bezwen dlo ak manje, kay nou kraze nan tranbleman tè a.", "ht"),
        ("Gwamnati ta ce za ta gina sababbin makarantu a jihar Kano.", "ha"),
        ("Ìjọba sọ pé àwọn yóò kọ́ ilé ìwé tuntun sí ìlú Èkó.", "yo"),
        ("الجو النهارده حلو اوي وانا عايز اروح البحر", "ar"),
    ],
)
def test_languages_with_little_training_text_and_dialects(text, lang):
    assert detect(text) == lang


def test_a_word_among_english_reviews_is_english():
    texts = ["The room was clean and the staff were kind."] * 3 + [
        "Terrible",
        "Awesome",
        "pizza pasta sauce",
    ]
    assert set(languages_of(list(map(Document, texts)))) == {"en"}
    assert languages_of([Document("Terrible")], likely=["en", "zh"]) == ["en"]


def test_the_detectors_usual_slip_makes_no_language_of_its_own():
    texts = ["Set an alarm for 6 am on Wed", "Remind me to call my sister tomorrow"] * 5
    assert set(languages_of(list(map(Document, texts)))) == {"en"}


def test_a_second_language_of_a_collection_is_kept():
    texts = ["Nou bezwen dlo ak manje pou timoun yo."] * 8 + ["Nous avons besoin d'eau ici."] * 2
    assert languages_of(list(map(Document, texts))) == ["ht"] * 8 + ["fr"] * 2


WOLOF = [
    "Xale yi dañuy dem ekool ci suba si, te seen yaay dafay togg ceeb ak jën ci kër gi.",
    "Nguur gi dafa bëgg tabax ay yoon yu bees ci dëkk bi ngir nit ñi mën a dem liggéeyi.",
    "Jërëjëf waay",
]


def test_a_language_that_the_detector_lacks_is_given_no_other_name():
    assert set(languages_of(list(map(Document, WOLOF)))) == {"mis"}


def test_such_a_language_is_found_again_once_it_was_named():
    assert [detect(text, ["en", "wo"]) for text in WOLOF] == ["wo"] * 3
    assert detect("The children walk to school every morning.", ["wo"]) == "en"


def test_every_detected_code_can_be_stated():
    codes = detector._detectable() - {None}
    assert {code for code in codes if language_code(code) != code} == set()
