"""`evaluate`, and `audit`, whose sheet it reads."""

import json
from pathlib import Path

import pytest

from isthmus._formats import read_rows, writing


@pytest.fixture(autouse=True)
def _in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, rows):
    with writing(name, ()) as write:
        for row in rows:
            write(row)
    return name


def labelled(name, labels, ids=None):
    ids = range(len(labels)) if ids is None else ids
    return save(name, [{"id": id, "label": x} for id, x in zip(ids, labels, strict=True)])


def scores(cli, *arguments):
    result = cli("evaluate", *arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout), result.stderr


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx"])
def test_rows_are_matched_by_id_in_any_format(cli, suffix):
    gold = labelled(f"gold.{suffix}", "bbaa", ids=[3, 2, 1, 0])
    found, _ = scores(cli, labelled("out.jsonl", "abbb"), gold)
    assert found["confusion"] == [[1, 1], [0, 2]]
    assert found["accuracy"] == 0.75
    assert found["macro_f1"] == pytest.approx((2 / 3 + 4 / 5) / 2)
    assert found["harmonic_f1"] == pytest.approx(2 * (5 / 6) * 0.75 / (5 / 6 + 0.75))
    assert found["intervals"]["macro_f1"][0] < found["macro_f1"]


def test_null_is_an_outcome_on_both_sides(cli):
    gold = labelled("gold.jsonl", ["a", "a", None, "None of these", "None"])
    found, _ = scores(cli, labelled("out.csv", ["a", None, None, "a", "None"]), gold)
    assert [x["label"] for x in found["labels"]] == ["None", "a", None]
    assert found["confusion"] == [[1, 0, 0], [0, 1, 1], [0, 1, 1]]


def test_an_unanswered_row_is_a_miss_but_no_class_of_its_own(cli):
    found, _ = scores(cli, labelled("out.jsonl", ["a", None, "b"]), labelled("gold.csv", "aab"))
    assert found["macro_f1"] == pytest.approx((2 / 3 + 1) / 2)


def test_spellings_of_a_label_are_merged(cli):
    gold = labelled("gold.csv", ["Sport", "sport ", "MONEY"])
    found, warnings = scores(cli, labelled("out.jsonl", ["sport", "sport", "money"]), gold)
    assert found["accuracy"] == 1
    assert warnings.count("count as one") == 1


def test_clashing_and_missing_ids_are_named_and_left_out(cli):
    out = labelled("out.jsonl", "abab", ids=["twin", "twin", "x", "y"])
    found, warnings = scores(cli, out, labelled("gold.csv", "aaba", ["twin", "x", "y", "lost"]))
    assert (found["scored"], found["answers"]) == (2, 4)
    assert "'twin'" in warnings
    assert "'lost'" in warnings


@pytest.mark.parametrize(
    ("gold", "message"),
    [
        ([{"id": "d1", "label": "a"}], "the predictions have '0', '1', and the gold labels 'd1'"),
        ([{"id": "0", "truth": "a"}], "--label-column"),
        ([{"id": "0", "label": ""}], "Fill in"),
        ([{"text": "…", "label": "a"}], "--id-column"),
    ],
)
def test_a_gold_file_that_cannot_be_used_gets_its_remedy(cli, gold, message):
    result = cli("evaluate", labelled("out.jsonl", "ab"), save("gold.csv", gold))
    assert result.exit_code == 1
    assert message in result.stderr


def test_the_terminal_and_the_report_show_the_same_scores(cli, tmp_path):
    files = labelled("out.jsonl", ["[b]", "<i>", "<i>"]), labelled("gold.csv", ["[b]", "[b]"])
    shown = cli("evaluate", *files, "--report", "page.html").stdout
    assert all(part in shown for part in ("[b]", "0.667", "Corrected for errors"))
    assert "0.667" in (tmp_path / "page.html").read_text("utf-8")
    assert "also an input" in cli("evaluate", *files, "--report", "gold.csv").stderr


def test_with_many_labels_the_commonest_confusions_replace_the_matrix(cli):
    gold = list("abcdefghijklmno")
    shown = cli("evaluate", labelled("out.jsonl", ["o", *gold[1:]]), labelled("gold.csv", gold))
    assert shown.stdout.splitlines()[-1].split() == ["a", "o", "1"]


@pytest.fixture
def run():
    """Of 1,000 documents, 70% are truly "a", and a classifier has said so of only 50%."""
    truth = ["a" if n % 10 < 7 else "b" for n in range(1000)]
    documents = [{"id": n, "text": f"=文件 {n}", "label": x} for n, x in enumerate(truth)]
    answers = ["a" if n % 10 < 5 else "b" for n in range(1000)]
    return labelled("out.jsonl", answers), save("target.jsonl", documents), truth


@pytest.mark.parametrize("sheet", ["sheet.csv", "sheet.xlsx", "sheet.jsonl"])
def test_an_audited_sheet_corrects_the_class_shares(cli, run, sheet):
    out, target, truth = run
    assert cli("audit", out, target, "-o", sheet).exit_code == 0
    rows = list(read_rows(sheet))
    assert len({row["id"] for row in rows}) == 100
    assert all(row["text"] == f"=文件 {row['id']}" and row["label"] == "" for row in rows)

    filled = [*({**row, "label": truth[int(row["id"])]} for row in rows[:90]), *rows[90:]]
    save(f"filled-{sheet}", filled)
    Path(f"filled-{sheet}").replace(sheet)  # as a spreadsheet program saves it
    found, _ = scores(cli, out, sheet)
    share = found["labels"][0]
    low, high = share["intervals"]["corrected_share"]
    assert share["answered_share"] == 0.5 < low < 0.7 < high
    assert found["scored"] == 90
    assert "unsure" not in found
    assert "already holds labels" in cli("audit", out, target, "-o", sheet).stderr


def test_the_seed_decides_the_sample(cli, run):
    def drawn(seed):
        cli("audit", *run[:2], "-o", "sheet.csv", "--size", 5, "--seed", seed)
        return [row["id"] for row in read_rows("sheet.csv")]

    assert drawn(1) == drawn(1) != drawn(2)


def test_audit_refuses_an_input_that_was_not_the_one_classified(cli, run, tmp_path):
    result = cli("audit", run[0], save("other.csv", [{"text": "别的"}]), "-o", "sheet.csv")
    assert "inputs that were classified" in result.stderr
    assert not (tmp_path / "sheet.csv").exists()
