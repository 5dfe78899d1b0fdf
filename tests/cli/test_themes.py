import csv
import json
import random
import shlex
import sys

import pytest
from lxml import html

import isthmus
from isthmus._classify.themes import finding

SUBJECTS = {
    "sport": ("football team coach player goal stadium", "足球 球队 教练 球员 进球 体育场"),
    "money": ("bank loan stock investor profit currency", "银行 贷款 股票 投资者 利润 货币"),
    "health": ("doctor hospital patient vaccine virus nurse", "医生 医院 病人 疫苗 病毒 护士"),
}


@pytest.fixture
def rows():
    draw = random.Random(0)
    return [
        {"id": f"{name} {side} {n}", "text": joint.join(draw.sample(words[side].split(), 4))}
        for name, words in SUBJECTS.items()
        for side, joint in enumerate((" and the ", "，"))
        for n in range(10)
    ]


@pytest.fixture
def pile(rows, tmp_path):
    path = tmp_path / "pile.jsonl"
    path.write_text("\n".join(map(json.dumps, [*rows, {"id": "empty", "text": " "}])))
    return path


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def subjects(answers):
    return {(x["id"].split()[0], x["label"]) for x in answers if x["id"] != "empty"}


def test_two_languages_split_by_subject_and_classify_takes_the_codebook(cli, pile, tmp_path):
    book, placed, report = (tmp_path / x for x in ("book.csv", "placed.csv", "themes.html"))
    result = cli("themes", pile, "-o", book, "--answers", placed, "--report", report)
    assert "3 themes in 60 documents" in result.stderr
    assert [list(row) for row in table(book)] == [["label", "description", "examples"]] * 3
    assert table(placed)[-1] == {"id": "empty", "label": ""}
    assert len(subjects(table(placed))) == 3
    for subject, label in subjects(table(placed)):
        assert label.isascii()
        assert set(label.split(" / ")) & set(SUBJECTS[subject][0].split())

    answers = map(json.loads, cli("classify", book, pile).stdout.splitlines())
    assert subjects(answers) == subjects(table(placed))
    methods = html.parse(report).xpath("string(//section[h2='Methods paragraph'])")
    assert "60 documents in English and Chinese into 3 themes" in methods


def test_the_same_rows_give_the_same_themes_in_any_order(rows):
    shuffled = random.Random(1).sample(rows, len(rows))
    assert isthmus.themes(rows, themes=4) == isthmus.themes(shuffled, themes=4)
    assert len(isthmus.themes(rows, themes=4)) == 4


def test_examples_can_be_read_in_english(rows):
    themes = isthmus.themes([row for row in rows if not row["text"].isascii()], themes=3)
    examples = [text for theme in themes for text in theme["examples"]]
    assert any("银行" in text and "bank" in text for text in examples)
    assert all(text.endswith("]") for text in examples)


def test_documents_beyond_the_sample_are_placed_too(cli, pile, tmp_path, monkeypatch):
    monkeypatch.setattr(finding, "_GROUPED", 40)
    cli("themes", pile, "--themes", 3, "--answers", tmp_path / "placed.csv")
    assert len(subjects(table(tmp_path / "placed.csv"))) == 3


def test_a_language_model_names_themes_and_an_unusable_name_is_left(cli, pile, chat_server):
    def answer(text, fields):
        name = "Sport" if "football" in text else "none of these" if "bank" in text else "sport"
        return {field: name if field == "label" else "In English." for field in fields}

    chat_server.answer = answer
    result = cli("themes", pile, "--llm", "m", "--llm-url", chat_server.url)
    themes = list(map(json.loads, result.stdout.splitlines()))
    named = sorted(x["label"].lower() for x in themes if x["description"] == "In English.")
    assert named == ["sport", "sport (2)"]
    assert "no name for 1 theme" in result.stderr
    assert any("[In English.]" in theme["examples"] for theme in themes)


def test_a_language_with_no_lexicon_is_glossed_by_the_encoder(build_encoder):
    pairs = ["▁water ▁agua", "▁rain ▁lluvia", "▁bank ▁banco", "▁money ▁dinero"]
    texts = [
        f"{x} {y}" for z in ("agua lluvia", "banco dinero") for x in z.split() for y in z.split()
    ]
    encoder = build_encoder(pairs)
    themes = isthmus.themes(texts, themes=2, encoder=encoder, language="es")
    assert {frozenset(x["label"].split(" / ")) for x in themes} == {
        frozenset(["water", "rain"]),
        frozenset(["bank", "money"]),
    }


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (["one text"] * 9, {}, "at least 4 different texts"),
        (["a cat", "a dog", "a cow", "a hen"], {"themes": 5}, "at least 5"),
        (["a cat", "a dog", "a cow", "a hen"], {"themes": 1}, "2 to 200"),
        (["the old cat", "the old dog", "старая кошка", "старая собака"], {}, "follow the lang"),
    ],
)
def test_what_cannot_be_grouped_is_refused(texts, options, message):
    with pytest.raises(isthmus.Error, match=message):
        isthmus.themes(texts, **options)


def test_classify_takes_the_rows_that_themes_returns(rows):
    book = isthmus.themes(rows, encoder="none")
    answers = isthmus.classify(book, rows, encoder="none")
    assert {answer.label for answer in answers} == {theme["label"] for theme in book}


def test_more_themes_than_the_texts_can_form_is_an_error(rows):
    copies = [f"RT @user{n}: {rows[-40 * (n % 2) - 1]['text']}" for n in range(20)]
    with pytest.raises(isthmus.Error, match="only 2 groups"):
        isthmus.themes(copies, themes=4, encoder="none")


def test_a_second_run_replaces_its_own_files(cli, pile, tmp_path):
    files = "-o", tmp_path / "book.csv", "--answers", tmp_path / "placed.csv", "--encoder", "none"
    for count in (2, 3):
        cli("themes", pile, "--themes", count, *files)
        assert len({row["label"] for row in table(tmp_path / "placed.csv")} - {""}) == count


def test_a_translator_glosses_the_key_words_of_a_language_with_no_lexicon():
    english = {"agua": "Water", "lluvia": "Rain", "banco": "Bank", "dinero": "Money"}
    code = f"import sys\nfor x in sys.stdin: print(*map({english}.get, x.split()))"
    subjects = (["agua", "lluvia"], ["banco", "dinero"])
    texts = [f"{x} {y}" for words in subjects for x in words for y in words]
    command = shlex.join([sys.executable, "-S", "-c", code])
    themes = isthmus.themes(texts, themes=2, encoder="none", language="es", translator=command)
    assert {x["label"] for x in themes} == {"rain / water", "bank / money"}
