"""Samples as they come back: with gaps, slips, several coders, variables and strata."""

import pytest

import isthmus
from isthmus._jobs.outputs import write_rows
from isthmus._jobs.shares import measure_shares


def answer(number, label, names="ab", **more):
    scores = {name: 0.9 if name == label else 0.1 for name in names}
    return {"id": number, "label": label, "confidence": 0.9, "scores": scores, **more}


def save(path, rows):
    write_rows(path, list(rows))
    return path


def filled(sheet, label_of):
    return [row | {"label": label_of(int(row["id"]))} for row in sheet]


@pytest.fixture(scope="module")
def answers():
    return [answer(n, "ab"[n % 2], text=f"Text {n}") for n in range(1000)]


@pytest.mark.parametrize("gap", ["", "Cannot tell", "NA"])
def test_rows_passed_over_may_have_any_label(answers, gap):
    """The checker skips just those on which the model errs: "b" is truly 30%, and not 50%."""
    sheet = filled(
        isthmus.audit(answers, answers, size=200),
        lambda n: gap if n % 10 in (1, 3) else "ab"[n % 2],
    )
    share = isthmus.shares(answers, sample=sheet)[1]
    assert share["low"] < 0.3 and share["high"] > 0.5
    found = isthmus.evaluate(answers, sheet)
    for measure in ("accuracy", "macro_f1"):
        assert found["intervals"][measure][0] < 0.8 and found[measure] == 1
    by_label = sorted(sheet, key=lambda row: (row["label"] == gap, row["label"]))
    assert isthmus.shares(answers, sample=by_label)[1]["low"] < 0.3


def test_rows_not_reached_and_rows_never_drawn_widen_nothing(answers):
    sheet = filled(isthmus.audit(answers, answers), lambda n: "ab"[n % 2])
    expected = isthmus.shares(answers, sample=sheet[:50])
    assert isthmus.shares(answers, sample=sheet[:50] + filled(sheet[50:], lambda n: "")) == expected
    said = {int(row["id"]): row["label"] for row in sheet[:50]}
    marked = [{"id": n, "label": said.get(n, "")} for n in range(1000)]
    assert isthmus.shares(answers, sample=marked) == expected


def test_a_sample_with_as_many_of_each_answer_is_weighted_back():
    answers = [answer(n, "ab"[n < 100]) for n in range(1000)]
    found = isthmus.evaluate(answers, dict.fromkeys(range(50, 150), "a"))
    assert found["accuracy"] == pytest.approx(0.9)
    only_b = isthmus.evaluate(answers, dict.fromkeys(range(50), "b"))
    assert only_b["uncovered"] == 900 and only_b["intervals"]["accuracy"][0] < 0.1


def test_every_sheet_counts_and_coders_vote(cli, tmp_path, answers):
    def sheet(name, labels, start=0):
        return save(tmp_path / name, [{"id": n, "label": x} for n, x in enumerate(labels, start)])

    out, sheets = (
        save(tmp_path / "out.jsonl", answers),
        [sheet("1.csv", "abaa"), sheet("2.csv", "ab", 4)],
    )
    assert (
        "sample of 6 checked"
        in cli("shares", out, "--sample", sheets[0], "--sample", sheets[1]).stderr
    )
    found = isthmus.evaluate(out, *sheets, sheet("3.csv", "bbab"), sheet("4.csv", "b"))
    assert (found["scored"], found["unsure"], found["accuracy"]) == (5, 1, 0.8)
    assert found["agreement"]["items"] == 4


def test_a_misspelt_label_is_refused_with_the_nearest():
    scored = [answer(n, x, ("sport", "money")) for n, x in enumerate(["sport", "money"])]
    bare = [{"id": x["id"], "label": x["label"]} for x in scored]
    for answers in (scored, bare):
        assert isthmus.evaluate(answers, {0: "Sport.", 1: " MONEY"})["accuracy"] == 1
        with pytest.raises(isthmus.Error, match="'sprot'; the nearest is 'sport'"):
            isthmus.evaluate(answers, {0: "sprot"})
    assert isthmus.evaluate(bare, {0: "weather"})["accuracy"] == 0


def test_a_teachers_answers_are_no_sample(answers):
    sheets = (
        ([{"id": 1, "label": "a", "by": "teacher"}], None),
        ([{"id": 1, "label": "a", "coder": "LLM"}], None),
        ([row | {"llm": "a"} for row in answers], "llm"),
    )
    for sheet, column in sheets:
        with pytest.raises(isthmus.Error, match="a model's answers"):
            isthmus.shares(answers, sample=sheet, label=column)


def test_a_label_added_after_the_check_gets_no_corrected_figure(answers):
    sheet = filled(isthmus.audit(answers, answers), lambda n: "ab"[n % 2])
    later = [answer(n, "ab"[n % 2] if n % 10 else "c", "abc") for n in range(1000)]
    table = measure_shares(later, sample=sheet)
    first, _, new = table.rows
    assert (table.unasked, new["share"], new["low"]) == (("c",), 0.1, None)
    assert first["low"] < 0.4 and first["high"] > 0.5
    found = isthmus.evaluate(later, sheet)
    assert [x["label"] for x in found["labels"]] == ["a", "b"]


def test_audit_takes_the_answers_own_columns_with_markup_in_them(tmp_path):
    texts = ["I &lt;3 it &amp; you", "R&amp;D", "<p>Goal!</p>", "&#29699;&#38431;", "Q&amp;amp;A"]
    source = save(tmp_path / "in.csv", [{"id": n, "text": x} for n, x in enumerate(texts)])
    out = save(
        tmp_path / "out.csv", [{"id": n, "text": x, "label": "a"} for n, x in enumerate(texts)]
    )
    sheet = save(tmp_path / "sheet.csv", filled(isthmus.audit(out, source), lambda n: "a"))
    assert isthmus.evaluate(out, sheet)["scored"] == 5


def test_audit_shows_a_translation_beside_the_text():
    rows = [{"id": 1, "text": "el banco bajó los tipos", "lang": "es", "label": "a"}]
    [row] = isthmus.audit(rows, rows, translator="tr a-z A-Z")
    assert [*row][1:3] == ["text", "translation"] and row["translation"].startswith("EL BANCO")


@pytest.fixture(scope="module")
def reviews():
    """Food is always good and rooms bad, but the model takes a fifth of the rooms for food."""

    def row(n):
        aspect, tone = ("food", "good") if n % 2 else ("room", "bad")
        own = {"aspect": "food" if n % 10 == 0 else aspect, "tone": tone}
        more = {f"{x}.{y}": z for x in own for y, z in (("confidence", 0.9), ("answer", own[x]))}
        return {"id": n, "text": f"Review {n}", "lang": ["en", "zh"][n >= 300], **own, **more}

    return [row(n) for n in range(600)]


def test_the_sample_corrects_a_variable_and_the_group_that_it_is_counted_by(reviews):
    sheet = isthmus.audit(reviews, reviews, size=200)
    assert [*sheet[0]] == ["id", "text", "aspect", "tone", "aspect.choices", "tone.choices"]
    for row in sheet:
        row["aspect"], row["tone"] = ("food", "good") if int(row["id"]) % 2 else ("room", "bad")
    plain = measure_shares(reviews, variable="tone", by=["lang", "aspect"])
    row = plain.rows[1]
    assert (row["aspect"], row["label"], row["share"], plain.size(row)) == (
        "food",
        "good",
        5 / 6,
        180,
    )
    row = isthmus.shares(reviews, variable="tone", by=["lang", "aspect"], sample=sheet)[1]
    assert 0.85 < row["low"] < row["share"] == row["high"] == 1
    assert isthmus.evaluate(reviews, sheet, variable="tone")["accuracy"] == 1
    with pytest.raises(isthmus.Error, match="one of: aspect, tone"):
        isthmus.evaluate(reviews, sheet)
    tones = [{"id": row["id"], "tone": row["tone"]} for row in sheet]
    with pytest.raises(isthmus.Error, match="no checked sample of aspect"):
        isthmus.shares(reviews, variable="tone", by="aspect", sample=tones)
    with pytest.raises(isthmus.Error, match="a model's answers"):
        isthmus.evaluate(reviews, reviews, variable="tone")


def test_a_workspaces_sheet_carries_its_sample_and_later_passages_may_be_anything(tmp_path):
    def row(n):
        own = {"id": "d", "label": "x", "passage": f"p{n}", "document": "d", "start": 0}
        own |= {"aspect": "b" if n < 6 else "a", "by": "person" if n < 60 else "model"}
        return own | {"blind": n < 60, "answer": "a", "stratum": n // 300, "counted": n < 330}

    sheet = save(tmp_path / "sheet.csv", map(row, range(335)))
    found, table = isthmus.evaluate(sheet), measure_shares(sheet)
    assert (found["accuracy"], found["uncovered"], found["answers"]) == (0.9, 30, 330)
    assert found["intervals"]["accuracy"][0] < 0.8 * 300 / 330 + 0.01
    assert (table.unit, table.rows[1]["documents"]) == ("passages", 6)
    assert table.rows[1]["high"] > (0.18 * 300 + 30) / 330
    assert isthmus.shares(sheet, sample=sheet) == table.rows
