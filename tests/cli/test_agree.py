import json

import pytest

import isthmus
from isthmus._formats import read_rows
from isthmus._jobs.outputs import write_rows

ANN, BO = (
    ["sport", "sport", "money", "money", "sport"],
    ["sport", "money", "money", "money", "sport"],
)
ALPHA = 1 - 2 / (2 * 5 * 5 / 9)  # two of the pairs differ, and each label was given five times


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda name, rows: write_rows(name, rows) or name


def rows(labels, **same):
    return [{"id": n, "label": label, **same} for n, label in enumerate(labels)]


def test_sheets_and_one_long_sheet_give_the_same_whatever_the_gaps_and_spellings(cli, save):
    ann = save("ann.csv", rows([*ANN, "", "cannot tell", "money"]))
    bo = save("bo.xlsx", rows([*(f"{x.upper()}." for x in BO), "sport", "sport"])[::-1])
    found = json.loads(cli("agree", ann, bo, "--json").stdout)
    assert found["alpha"] == pytest.approx(ALPHA)
    assert found["intervals"]["alpha"][0] < found["alpha"] < found["intervals"]["alpha"][1]
    assert [(x["first"], x["second"], x["agreed"]) for x in found["pairs"]] == [("ann", "bo", 4)]
    long = isthmus.agree([*rows(ANN, coder="ann"), *rows(BO, coder="bo")])
    assert long["intervals"] == found["intervals"]
    assert "0.640" in cli("agree", ann, bo).stdout


def test_a_model_is_a_coder_but_its_corrections_are_not_its_own():
    answers = [x | {"by": "model"} for x in rows(BO)] + [
        {"id": 5, "label": "sport", "by": "person"}
    ]
    assert isthmus.agree(rows([*ANN, "sport"]), answers)["alpha"] == pytest.approx(ALPHA)


def test_each_variable_has_its_own_scale():
    book = [{"variable": "topic", "label": x} for x in ("sport", "money")]
    book += [{"variable": "tone", "label": x, "type": "ordered"} for x in ("low", "mid", "high")]
    tones = ["low", "low", "mid", "high", "high"], ["low", "mid", "mid", "high", "high"]
    wide = [
        [{"id": n, "topic": x, "tone": y} for n, (x, y) in enumerate(zip(*own, strict=True))]
        for own in zip((ANN, BO), tones, strict=True)
    ]
    found = isthmus.agree(*wide, codebook=book)["variables"]
    assert found["topic"]["alpha"] == pytest.approx(ALPHA)
    # The mid-ranks are 1.5, 4.5 and 8.
    expected = 1 - 9 * 3**2 / (3 * 3 * 3**2 + 3 * 4 * 6.5**2 + 3 * 4 * 3.5**2)
    assert found["tone"]["alpha"] == pytest.approx(expected)
    alone = isthmus.agree(*wide, variable="tone", order=["low", "mid", "high"])
    assert alone["alpha"] == pytest.approx(expected)
    long = [
        {"id": row["id"], "coder": coder, "variable": name, "label": row[name]}
        for coder, sheet in zip("ab", wide, strict=True)
        for row in sheet
        for name in ("topic", "tone")
    ]
    assert (
        isthmus.agree(long, codebook=book)["variables"]["tone"]["alpha"] == found["tone"]["alpha"]
    )


def test_tags_are_found_however_they_are_joined():
    found = isthmus.agree(rows(["a; b", "a", "none of these"]), rows(["b, a", "b", []]))
    assert (found["scale"], found["disagreements"]) == ("tags", 1)


def test_labels_that_are_alike_on_purpose_stay_apart():
    first, second = ["relevant", "per101", "irrelevant"], ["relevant", "per102", "relevant"]
    assert len(isthmus.agree(rows(first), rows(second))["labels"]) == 4


def test_a_settled_sheet_overrules_the_coders_and_is_no_coder_or_sample(cli, save):
    sheets = save("ann.csv", rows(ANN)), save("bo.csv", rows(BO))
    cli("agree", *sheets, "-o", "settle.xlsx", "--report", "page.html")
    [row] = read_rows("settle.xlsx")
    assert (row["label"], row["label by ann"], row["label by bo"]) == ("", "sport", "money")
    answers = rows([*ANN, "sport"])
    tied = isthmus.evaluate(answers, *sheets)
    assert (tied["scored"], tied["unsure"], tied["accuracy"]) == (4, 1, 1)
    settled = save("settled.csv", [row | {"label": "none of these"}])
    assert isthmus.evaluate(answers, *sheets, settled)["accuracy"] == 0.8
    assert "settled with" in cli("agree", *sheets, settled).stderr
    with pytest.raises(isthmus.Error, match="no random sample"):
        isthmus.shares(answers, sample=settled)


@pytest.mark.parametrize(
    ("sheets", "options", "message"),
    [
        ([rows(ANN)], {}, "two coders"),
        ([rows(ANN), rows(["sprot", *BO[1:]])], {}, "nearest is 'sport'"),
        ([rows(ANN), rows(BO)], {"scale": "ordinal"}, "--order"),
        ([rows(ANN) + rows(BO)], {}, "column `coder`"),
        ([[{"label": x} for x in own] for own in (ANN, BO)], {}, "has no id"),
        ([rows("a", text="One thing"), rows("a", text="Quite another")], {}, "another text"),
    ],
)
def test_a_mistake_gets_its_remedy(sheets, options, message):
    with pytest.raises(isthmus.Error, match=message):
        isthmus.agree(*sheets, **options)


def test_one_variable_is_never_read_in_the_place_of_another():
    ann, bo = (
        [
            {"id": n, "topic": x, "topic.choices": "", "tone": "low", "tone.choices": ""}
            for n, x in own
        ]
        for own in map(enumerate, (ANN, BO))
    )
    with pytest.raises(isthmus.Error, match="no column 'tones'"):
        isthmus.agree(ann, bo, variable="tones")
    with pytest.raises(isthmus.Error, match="no column 'topic' or 'tone'"):
        isthmus.agree(ann, rows(["low"] * 5))
    with pytest.raises(isthmus.Error, match="--variable"):
        isthmus.agree(ann, bo, order="low; high")
    found = isthmus.agree(ann, bo, [{"id": 0, "tone": "high"}])["variables"]
    assert found["topic"]["alpha"] == pytest.approx(ALPHA)


@pytest.mark.parametrize("variable", [{}, {"variable": "aspect"}, {"variable": "tone"}])
def test_in_a_workspaces_export_the_documents_own_columns_are_no_labels(variable):
    own = {"author": "x", "label": "y", "labels": "z", "document": "d", "start": 0, "by": "person"}
    sheet = [
        own | variable | {"passage": n, "aspect": label, "coder": coder}
        for coder, labels in (("ann", ANN), ("bo", BO))
        for n, label in enumerate(labels)
    ]
    sheet += [sheet[0] | {"variable": "other", "aspect": "lone"}] * bool(variable)
    assert isthmus.agree(sheet)["alpha"] == pytest.approx(ALPHA)
