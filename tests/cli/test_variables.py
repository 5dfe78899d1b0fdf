import csv
import json
import pickle
from pathlib import Path

import pandas as pd
import pytest

import isthmus
from isthmus._formats.labels.reading import read_labels

BOOK = """variable,type,label,description
topic,tags,sport,team match goal
,,money,bank loan stock
Size,ordered,small,small little
,,large,large huge
"""
TEXTS = ["小 球队 比赛", "巨大 银行 贷款", "小 银行 股票", "巨大 球队 比赛", ""]


@pytest.fixture
def run(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("book.csv").write_text(BOOK)
    rows = "".join(f"{number},{text},x\n" for number, text in enumerate(TEXTS))
    Path("zh.csv").write_text("id,text,size\n" + rows, "utf-8")

    def answers(*arguments):
        result = cli(*arguments)
        assert result.exit_code == 0, result.stderr
        return [json.loads(line) for line in result.stdout.splitlines()]

    return answers


def test_each_variable_is_answered_as_by_a_run_of_its_own(run):
    together = run("classify", "book.csv", "zh.csv", "--save", "my.model")
    assert [row["Size"] for row in together] == ["small", "large", "small", "large", None]
    assert [row["topic"] for row in together] == [["sport"], ["money"], ["money"], ["sport"], []]
    assert list(together[0]["Size.scores"]) == ["small", "large"]
    assert (together[-1]["reason"], "label" in together[0]) == ("the text is empty", False)
    assert run("predict", "my.model", "zh.csv") == together

    Path("own.csv").write_text("label,description\nsport,team match goal\nmoney,bank loan stock\n")
    alone = run("classify", "own.csv", "zh.csv", "--multi-label")
    assert [row["scores"] for row in alone] == [row["topic.scores"] for row in together]


@pytest.mark.parametrize(
    "sheet",
    [
        "id,size,topic\n0,Large.,\n1,,sport; money\n",
        "id,by,size,topic\n0,person,large,\n1,person,,sport; money\n",
        "id,variable,label\n0,size,large\n1,topic,money#sport\n",
    ],
)
def test_corrections_are_of_one_variable_each(run, sheet):
    Path("fix.csv").write_text(sheet)
    first, second, *_ = run("classify", "book.csv", "zh.csv", "--corrections", "fix.csv")
    assert (first["Size"], first["Size.by"], first["topic.by"]) == ("large", "person", "model")
    assert (sorted(second["topic"]), second["Size.by"]) == (["money", "sport"], "model")


def test_a_sheet_that_names_no_variable_is_refused(run, cli):
    Path("fix.csv").write_text("id,text,label\n0,a goal,large\n")
    for arguments in (
        ["book.csv", "--corrections", "fix.csv"],
        ["fix.csv", "--codebook", "book.csv"],
    ):
        assert "no column 'topic' or 'Size'" in cli("classify", *arguments, "zh.csv").stderr


def test_a_misspelt_column_is_refused(run, cli):
    Path("fix.csv").write_text("id,size,topics\n0,large,money\n")
    refusal = cli("classify", "book.csv", "zh.csv", "--corrections", "fix.csv").stderr
    assert "the column 'topics', and none for the variable 'topic'" in refusal


def test_two_variables_never_become_one(run, cli):
    Path("long.csv").write_text("text,variable,label\na goal,topic,sport\na goal,size,small\n")
    assert "names 'topic' and 'size'" in cli("classify", "long.csv", "zh.csv").stderr


def test_a_sheet_of_answers_says_which_cells_a_person_changed(run):
    run("classify", "book.csv", "zh.csv", "--keep-columns", "-o", "a.csv")
    with Path("a.csv").open(encoding="utf-8-sig") as file:
        rows = [{x: y for x, y in row.items() if "scores" not in x} for row in csv.DictReader(file)]
    assert rows[0]["input_size"] == "x"
    rows[0]["topic"] += "; money"
    rows[1]["Size"] = "small"
    rows[2]["Size.by"] = "person"
    labels = read_labels(rows, variables=["topic", "Size"])
    assert [(x.item.id, x.value) for x in labels if x.author.kind == "person"] == [
        ("0", ("sport", "money")),
        ("1", ("small",)),
        ("2", ("small",)),
    ]


def test_python_and_data_frames_carry_variables(run):
    target = pd.read_csv("zh.csv")
    examples = pd.DataFrame({"topic": ["sport", "money"], "size": ["small", None]})
    classifier = isthmus.Classifier().fit(
        ["a small team", "a loan"], target, labels=examples, codebook="book.csv"
    )
    counts = {name: own.summary["labels"] for name, own in classifier.variables.items()}
    assert counts == {"topic": {"money": 1, "sport": 1}, "Size": {"small": 1, "large": 0}}
    assert pickle.loads(pickle.dumps(classifier)).predict(target) == classifier.predict(target)

    answers = isthmus.classify("book.csv", target, keep_columns=True)
    assert answers == isthmus.Classifier().fit([], target, codebook="book.csv").predict(target)
    frame = answers.to_frame()
    assert frame["Size.scores.large"][1] == answers[1].variables["Size"].confidence
    assert frame["topic"][0] == ["sport"]


def test_the_report_has_each_variable(run):
    run("classify", "book.csv", "zh.csv", "--report", "a.html")
    page = Path("a.html").read_text("utf-8")
    assert "Variable: topic" in page and "Variable: Size" in page
