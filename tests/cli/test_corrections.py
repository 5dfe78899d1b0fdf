import csv
import json
import shutil
from pathlib import Path

import pytest

from isthmus._classify.methods import TABLE
from isthmus._parallel import sampling

BANK = "央行宣布降低贷款利率，股市随即上涨。"  # the text of zh2


@pytest.fixture
def classify(cli, examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(examples / "english.csv", "en.csv")
    shutil.copy(examples / "chinese.csv", "zh.csv")
    return lambda *arguments: cli("classify", "--method", "nb", *arguments)


@pytest.fixture
def correct(classify):
    def run(content, *arguments, name="fix.csv"):
        Path(name).write_text(content, "utf-8")
        return classify("en.csv", "zh.csv", "--corrections", name, *arguments)

    return run


def by_person(result):
    assert result.exit_code == 0, result.stderr
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    assert {row["by"] for row in rows} == {"person", "model"}
    return {row["id"]: row["label"] for row in rows if row["by"] == "person"}


def edit(name, changes):
    with Path(name).open(encoding="utf-8-sig", newline="") as table:
        rows = [row | changes.get(row["id"], {}) for row in csv.DictReader(table)]
    with Path(name).open("w", encoding="utf-8", newline="") as table:
        writer = csv.DictWriter(table, {name: None for row in rows for name in row})
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "id,label\nzh2,Sport\nzh3,\nzh4,None of these\n", {"zh2": "sport", "zh4": None}),
        ("a.csv", "id,label,comment\nzh2,sport,a hard one\n", {"zh2": "sport"}),
        ("a.csv", f"text,label\n{BANK},sport\n", {"zh2": "sport"}),
        ("a.csv", f"id,text,label\nold.csv:2,{BANK},sport\n", {"zh2": "sport"}),
        ("a.csv", f"id,text,label\nzh2,{BANK[:9]}…,sport\n", {"zh2": "sport"}),
        ("a.jsonl", '{"id": "zh2", "label": null}\n{"id": "zh3", "label": ""}', {"zh2": None}),
    ],
)
def test_corrected_rows_keep_their_labels_in_a_saved_model_too(
    correct, cli, name, content, expected
):
    assert by_person(correct(content, "--save", "my.model", name=name)) == expected
    assert by_person(cli("predict", "my.model", "zh.csv")) == expected


def test_an_unknown_id_is_named_and_a_later_file_overrules(correct):
    Path("later.csv").write_text("id,label\nzh1,health\n")
    result = correct(
        "id,label\nzh1,business\nzh2,sport\nzh99,sport\n", "--corrections", "later.csv"
    )
    assert by_person(result) == {"zh1": "health", "zh2": "sport"}
    assert "no such id: 'zh99'" in result.stderr


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (f"id,text,label\nzh1,{BANK},sport\n", [], "fix.csv, line 2: the text is not that of"),
        ("id,text,label\nzh1,今天天气很好,sport\n", [], "ids have slipped"),
        ("id,label\n1,sport\n", [], "No correction is of a document in the target"),
        ("id,label\nzh1,sport\nzh1,health\n", [], "line 3 gives a document another label"),
        ("id,label\nzh1,\n", [], "No row of fix.csv has a label"),
        ("label,note\nsport,x\n", [], "neither an id nor a text"),
        ("id,label\nzh1,sport\n", ["twin.csv"], "2 documents of the target have the id 'zh1'"),
        ("id,label\nzh1,sport\n", ["-o", "fix.csv"], "also an input"),
    ],
)
def test_a_mistake_in_the_corrections_is_named(correct, content, arguments, message):
    Path("twin.csv").write_text("id,text\nzh1,股市上涨\n", "utf-8")
    result = correct(content, *arguments)
    assert (result.exit_code, message in result.stderr) == (1, True), result.stderr


def test_corrections_reach_shards_and_files_outside_the_sample(classify, monkeypatch):
    monkeypatch.setitem(TABLE, "nb", TABLE["nb"]._replace(target=3))
    monkeypatch.setattr(sampling, "_BYTES", 1)
    monkeypatch.setattr(sampling, "_FILES", 1)
    for part in "abc":
        Path(f"part-{part}.csv").write_text(Path("zh.csv").read_text("utf-8").replace("zh", part))
    for label in ("health", "business"):  # the second run must not take the shards of the first
        Path("fix.csv").write_text(f"id,label\na1,{label}\nb1,{label}\nc1,{label}\n")
        assert (
            classify("en.csv", "part-*.csv", "--corrections", "fix.csv", "-o", "out").exit_code == 0
        )
        lines = [x for path in Path("out").glob("*.jsonl") for x in path.read_bytes().splitlines()]
        assert [x["label"] for x in map(json.loads, lines) if x["by"] == "person"] == [label] * 3


def test_a_filled_doubtful_sheet_is_a_corrections_file(classify, cli):
    classify("en.csv", "zh.csv", "-o", "answers.csv")
    cli("audit", "answers.csv", "zh.csv", "--doubtful", 12, "-o", "sheet.csv")
    edit("sheet.csv", {"zh5": {"label": "health"}})
    assert by_person(classify("en.csv", "zh.csv", "--corrections", "sheet.csv")) == {
        "zh5": "health"
    }


@pytest.mark.parametrize("name", ["answers.csv", "answers.jsonl", "answers.xlsx"])
def test_untouched_answers_are_neither_examples_nor_corrections(classify, name):
    classify("en.csv", "zh.csv", "--keep-columns", "-o", name)
    for result in (classify(name, "zh.csv"), classify("en.csv", "zh.csv", "--corrections", name)):
        assert (result.exit_code, "an answer that a model gave" in result.stderr) == (1, True)


def test_of_an_answer_sheet_only_changed_and_checked_rows_count(classify):
    classify("en.csv", "zh.csv", "--keep-columns", "-o", "answers.csv")
    edit("answers.csv", {"zh1": {"label": "health"}, "zh2": {"by": "Person"}})
    result = classify("en.csv", "zh.csv", "--corrections", "answers.csv")
    assert by_person(result) == {"zh1": "health", "zh2": "business"}
    result = classify("answers.csv", "zh.csv")
    assert "learned from 2 labelled documents" in result.stderr
    assert "a model's answer count as unlabelled: 10" in result.stderr


def test_a_column_of_ones_own_in_an_answer_sheet_is_a_persons(classify):
    classify("en.csv", "en.csv", "--keep-columns", "-o", "answers.csv")
    result = classify("answers.csv", "zh.csv", "--label-column", "input_label")
    assert "learned from 24 labelled documents" in result.stderr


def test_the_report_states_the_accuracy_of_a_fair_sample_only(correct):
    Path("sample.csv").write_text("id,label\nzh1,sport\nzh2,business\nzh3,health\nzh4,sport\n")
    options = ("--sample", "sample.csv", "--report", "report.html")
    assert correct("id,label\nzh9,sport\n", *options).exit_code == 0
    page = Path("report.html").read_text("utf-8")
    assert "random sample of 4 documents" in page
    assert "accuracy was 0.75 (95% interval 0.30 to 0.95)" in page  # Wilson's, for 3 of 4
    assert "1 document of the collection that a person labelled (fix.csv)" in page
    assert "makes no use of sample.csv" in correct(Path("sample.csv").read_text(), *options).stderr
    assert "confidence is an estimate" in Path("report.html").read_text("utf-8")


def test_an_id_that_a_spreadsheet_took_for_a_number_is_found(classify):
    Path("zh.csv").write_text(f"id,text\n007,{BANK}\n08,球队赢了\n8,医生\n", "utf-8")
    Path("fix.csv").write_text("id,label\n7,sport\n8,business\n")
    result = classify("en.csv", "zh.csv", "--corrections", "fix.csv")
    assert by_person(result) == {"007": "sport", "8": "business"}


def test_a_change_to_a_weaker_tag_is_never_passed_over(classify):
    sheet = "id,label,confidence,scores.a,scores.b,labels\nzh1,a,.9,.9,.1,a; b\nzh2,a,.8,.8,.2,a\n"
    Path("tags.csv").write_text(sheet)
    refusal = classify("en.csv", "zh.csv", "--corrections", "tags.csv").stderr
    assert "line 2 has 'b', and tags.csv, line 3 lacks it" in refusal
    assert "would be lost" in classify("en.csv", "zh.csv", "-o", "tags.csv").stderr
    Path("tags.csv").write_text(sheet.replace("zh1,a", "zh1,c"))
    assert "not among its" in classify("en.csv", "zh.csv", "--corrections", "tags.csv").stderr
