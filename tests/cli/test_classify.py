import csv
import json
import shutil
from pathlib import Path

import openpyxl
import pytest


@pytest.fixture
def classify(cli, examples, tmp_path, monkeypatch):
    """Run the command in a folder that has the example as en.csv and zh.csv."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(examples / "english.csv", "en.csv")
    shutil.copy(examples / "chinese.csv", "zh.csv")
    return lambda *arguments, **more: cli("classify", "--method", "ib", *arguments, **more)


def write(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def answers(result):
    assert result.exit_code == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_pipe_gets_a_line_for_each_row_and_a_saved_model_repeats_them(classify, cli, examples):
    found = answers(classify("en.csv", "zh.csv", "--save", "my.model"))
    with (examples / "gold.csv").open(encoding="utf-8-sig") as table:
        gold = {row["id"]: row["label"] for row in csv.DictReader(table)}
    assert [list(row) for row in found] == [["id", "label", "confidence", "scores", "lang"]] * 12
    assert [row["id"] for row in found] == list(gold)
    assert sum(row["label"] == gold[row["id"]] for row in found) >= 10
    assert answers(cli("predict", "my.model", "zh.csv")) == found


def test_a_terminal_gets_a_table(classify, monkeypatch):
    monkeypatch.setattr("isthmus._cli.answers.on_screen", lambda output: True)
    shown = classify("en.csv", "zh.csv", "--explain").stdout
    assert shown.split()[:4] == ["id", "text", "label", "confidence"]
    assert "冠军 (champion)" in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["en.csv", "gone.csv"], "no file or folder gone.csv"),
        (["en.csv", "speeches.csv"], "'speech'. Name the right one with --text-column"),
        (["en.csv", "zh.csv", "--text-column", "bdy"], "no column 'bdy'"),
        (["en.csv", "zh.csv", "--label-column", "desk"], "no column 'desk'"),
        (["one.csv", "zh.csv"], "second label"),
        (["en.csv", "ru.csv"], "ru"),
        (["en.csv", "empty.csv"], "no documents"),
        (["en.csv", "broken.jsonl"], "Nothing could be read. broken.jsonl, line 1"),
        (["broken.jsonl", "zh.csv"], "Nothing could be read. broken.jsonl, line 1"),
        (["en.csv", "zh.csv", "broken.jsonl", "--strict"], "broken.jsonl, line 1"),
        (["en.csv", "zh.csv", "-o", "zh.csv"], "also an input"),
        (["en.csv", "zh.csv", "--save", "en.csv"], "also an input"),
        (["en.csv", "zh.csv", "--report", "zh.csv"], "also an input"),
        (["en.csv", "zh.csv", "--save", "./out.csv"], "two outputs"),
        (["en.csv", "zh.csv", "--save", "a.html", "--report", "a.html"], "two outputs"),
        (["en.csv", "zh.csv", "--jobs", "2", "--scheduler", "x"], "not both"),
    ],
)
def test_a_mistake_is_one_message_and_changes_no_file(classify, arguments, message):
    write("speeches.csv", "speech\n你好\n")
    write("one.csv", "text,label\nWe won,sport\nWe lost,sport\n")
    write("ru.csv", "text\nНаша команда выиграла финал чемпионата\n")
    write("empty.csv", "")
    write("broken.jsonl", '{"text": }\n{"text": }\n')
    write("out.csv", "earlier")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = classify(*["-o", "out.csv"] * ("-o" not in arguments), *arguments)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith("Error: ")
    assert message in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_rows_without_words_stay_with_a_reason_and_change_no_other_answer(classify):
    write("odd.jsonl", '{"text": ""}\n{"text": "\u3000"}\n{"text": "qzxv"}\n{broken\n')
    result = classify("en.csv", "zh.csv", "odd.jsonl", write("bare.html", "<html></html>"))
    found = answers(result)
    assert found[:12] == answers(classify("en.csv", "zh.csv"))
    assert [(row["label"], bool(row["reason"])) for row in found[12:]] == [(None, True)] * 5
    assert "12 labelled, 4 unanswered, 1 unreadable" in result.stderr
    assert "odd.jsonl, line 4" in result.stderr


def test_spellings_of_a_label_are_one_and_one_example_and_one_target_will_do(classify):
    rows = (
        "The team won the match,Sport\nA football team,sport\nThe match,sport \nShares fell,money"
    )
    result = classify(write("few.csv", f"text,label\n{rows}"), "-", stdin="球队赢得比赛")
    (answer,) = answers(result)
    assert (answer["label"], set(answer["scores"])) == ("sport", {"sport", "money"})
    assert result.stderr.count("differ only in case") == 1


def test_two_rows_with_one_id_are_both_kept(classify):
    found = answers(classify("en.csv", write("twice.csv", "id,text\n1,股市上涨\n1,球队夺冠\n")))
    assert [row["id"] for row in found] == ["1", "1"]


def test_an_analyst_gets_their_own_sheet_back_with_labels_added(classify):
    write("sheet.csv", "稿件,ID,label\n球队在比赛中夺得冠军,007,=old\n", "gbk")
    options = ("--text-column", "稿件", "--encoding", "gbk", "--keep-columns", "--explain")
    assert classify("en.csv", "sheet.csv", *options, "-o", "out.xlsx").exit_code == 0
    header, row = openpyxl.load_workbook("out.xlsx").active.values
    assert header[:5] == ("稿件", "id", "input_label", "label", "confidence")
    assert row[:4] == ("球队在比赛中夺得冠军", "007", "=old", "sport")
    assert "冠军 (champion)" in row[header.index("words")]


def test_the_report_is_written(classify):
    assert "Wrote run.html" in classify("en.csv", "zh.csv", "--report", "run.html").stderr
    assert "technology" in Path("run.html").read_text(encoding="utf-8")
