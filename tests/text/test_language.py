import pytest

from isthmus import Document
from isthmus._text.language import detect, language_code, languages_of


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
