import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula import api as statsmodels

import isthmus
from benchmarks.regression import STUDIES, measure
from isthmus._jobs.factors import column
from isthmus._jobs.formula import Factor

SIZE, CHECKED = 1200, 200


@pytest.fixture(scope="module")
def truth():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"id": range(SIZE), "state": random.choice(["free", "owned"], SIZE)})
    frame["year"], frame["paper"] = (
        random.integers(2015, 2025, SIZE),
        random.integers(30, size=SIZE),
    )
    odds = np.exp(-0.5 + (frame.state == "owned") + 0.1 * (frame.year - 2020))
    frame["blame"] = 1 * (random.random(SIZE) < odds / (1 + odds))
    frame["likes"] = 3 + 2 * frame.blame + random.normal(size=SIZE)
    frame["label"] = np.where(frame.blame, "blame", "other")
    return frame


@pytest.fixture(scope="module")
def answers(truth):
    """The model misses a third of the blame in state-owned papers."""
    is_missed = (truth.state == "owned") & (truth.id % 3 == 0)
    return truth.drop(columns="blame").assign(label=truth.label.mask(is_missed, "other"))


@pytest.fixture(scope="module")
def sample(truth):
    return truth[["id", "label"]][:CHECKED]


def by_term(*arguments, **options):
    return {row["term"]: row for row in isthmus.regress(*arguments, **options)}


@pytest.mark.parametrize(
    ("formula", "fit", "cluster"),
    [
        ("blame ~ state + year", statsmodels.logit, None),
        ("likes ~ blame * state + I(year**2)", statsmodels.ols, None),
        ("likes ~ blame + year", statsmodels.ols, "paper"),
    ],
)
def test_with_every_row_checked_it_is_statsmodels_own_fit(truth, answers, formula, fit, cluster):
    found = by_term(answers, formula, sample=truth[["id", "label"]], cluster=cluster)
    errors = {"cov_type": "cluster", "cov_kwds": {"groups": truth.paper}} if cluster else {}
    expected = fit(formula, truth).fit(disp=0, **errors or {"cov_type": "HC1"})
    naive = fit(formula, answers.assign(blame=1 * (answers.label == "blame"))).fit(disp=0)
    assert found.keys() == set(expected.params.index)
    for term, row in found.items():
        assert row["estimate"] == pytest.approx(expected.params[term], rel=1e-5)
        assert row["std_error"] == pytest.approx(expected.bse[term], rel=0.01)
        assert row["uncorrected"] == pytest.approx(naive.params[term], rel=1e-5)


def test_a_sample_corrects_the_slope_that_errors_hid(cli, tmp_path, truth, answers, sample):
    answers.to_csv(out := tmp_path / "out.csv", index=False, sep=";", decimal=",")
    sample.to_csv(sheet := tmp_path / "sheet.csv", index=False)
    files = "--plot", tmp_path / "a.svg", "--report", tmp_path / "a.html"
    result = cli("regress", out, "blame ~ state + likes", "--sample", sheet, *files)
    row = json.loads(result.stdout.splitlines()[1])
    true, own = (
        statsmodels.logit("blame ~ state + likes", x).fit(disp=0) for x in (truth, truth[:200])
    )
    assert row["uncorrected_high"] < row["low"] < true.params[row["term"]] < row["high"]
    assert row["std_error"] < own.bse[row["term"]]
    assert "state[T.owned]" in (tmp_path / "a.svg").read_text("utf-8")
    assert "random sample of 200 documents" in (tmp_path / "a.html").read_text("utf-8")


@pytest.mark.parametrize("name", ["Both coded, logistic", "Unequal chances, 4 to 1"])
def test_intervals_hold_the_slope_and_are_never_wider_than_the_samples_own(name):
    found = measure(STUDIES[name], 25, with_ppi=False)
    assert float(found["corrected"].partition("%")[0]) >= 84
    assert float(found["widest"]) <= 1


def test_the_interval_holds_whatever_the_skipped_rows_are(answers, sample):
    def slope(labels):
        sheet = sample.assign(label=sample.label.mask(sample.id.between(10, 29), labels))
        return by_term(answers, "blame ~ state", sample=sheet)["state[T.owned]"]

    is_owned, skipped = (answers.state == "owned")[:CHECKED], slope("")
    up, down = (slope(is_owned.map({x: "blame", not x: "other"})) for x in (True, False))
    assert skipped["low"] < down["estimate"] - down["std_error"]
    assert skipped["high"] > up["estimate"] + up["std_error"]
    assert skipped == slope("cannot tell")


def test_variables_stand_on_either_side_and_a_row_with_an_empty_cell_is_left_out(truth):
    tones = np.array(["bad", "good", "so so"])[truth.id % 3]
    frame = truth.drop(columns="label").assign(
        tone=tones, blame=truth.blame.map({1: "yes", 0: "no"})
    )
    frame = frame.assign(**{"tone.confidence": 1, "blame.confidence": 1, "年 份": truth.year})
    frame.loc[:9, "年 份"] = None
    formula, sheet = (
        "blame ~ C(tone, 'good') + center(`年 份`)",
        frame[["id", "tone", "blame"]][:300],
    )
    found = isthmus.regress(frame, formula, sample=sheet)
    expected = statsmodels.logit(
        "blame ~ C(tone, Treatment('good')) + center(year)", truth.assign(tone=tones)[10:]
    ).fit(disp=0)
    assert [row["estimate"] for row in found] == pytest.approx(list(expected.params), rel=1e-5)
    assert found[2]["term"] == "C(tone, 'good')[T.so so]"


@pytest.mark.parametrize(
    "code",
    [
        "open('ran', 'w')",
        "{open('ran', 'w')}",
        "I(open('ran', 'w'))",
        "C(state, open('ran', 'w'))",
        "C(state, '' + str(open('ran', 'w')) + '')",
        "`open('ran', 'w')`",
        "log(year).__class__",
    ],
)
def test_a_formula_runs_no_code(tmp_path, monkeypatch, answers, sample, code):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(isthmus.Error):
        isthmus.regress(answers[:300], f"blame ~ {code}", sample=sample)
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("blame ~ state", {"sample": None}, "isthmus audit"),
        ("blmae ~ state", {}, "nearest name is 'blame'"),
        ("likes ~ state", {}, "names no label"),
        ("blame", {}, "needs an outcome"),
        ("blame ~ (state", {}, "Cannot read"),
        ("blame ~ (state + year)**30", {}, "a power"),
        ("blame ~ C(id)", {}, "too many"),
        ("blame ~ other", {}, "cannot determine"),
        ("blame ~ year + center(year)", {}, "cannot determine"),
        ("blame ~ state", {"cluster": "state"}, "too few"),
        ("likes ~ blame", {"model": "logistic"}, "0 and 1"),
        ("blame ~ mixed", {}, "'unknown', which is not clearly one"),
    ],
)
def test_a_mistake_gets_its_remedy(answers, sample, formula, options, message):
    frame = answers[:300].assign(mixed=["unknown", *map(str, range(299))])
    with pytest.raises(isthmus.Error, match=message):
        isthmus.regress(frame, formula, **{"sample": sample} | options)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234.5", "２", "-.5", "1e-3", "NA"], [1234.5, 2, -0.5, 0.001, np.nan]),
        (["1.234,5", "1\xa0000", "12,5 %"], [1234.5, 1000, 12.5]),
        (["1.234", "2"], [1.234, 2]),
        (["1.234", "740"], None),
        (["1,234", "2"], None),
    ],
)
def test_numbers_are_read_as_people_write_them_or_refused(cells, numbers):
    if numbers:
        assert column(cells, Factor("x", "x"), None) == pytest.approx(numbers, nan_ok=True)
    else:
        with pytest.raises(isthmus.Error, match="not clearly"):
            column(cells, Factor("x", "x"), None)


def test_a_frames_index_serves_as_its_ids(answers, sample):
    indexed = by_term(answers.set_index("id"), "blame ~ state", sample=sample.set_index("id"))
    assert indexed == by_term(answers, "blame ~ state", sample=sample)


@pytest.mark.parametrize(
    ("name", "message"), [("other", "both a label and a column"), ("llm", "go uncorrected")]
)
def test_a_predictor_that_may_not_be_what_it_seems_is_refused(answers, sample, name, message):
    with pytest.raises(isthmus.Error, match=message):
        isthmus.regress(answers.assign(**{name: answers.state}), f"likes ~ {name}", sample=sample)


def test_a_label_called_1_is_not_lost_in_the_intercept(answers, sample):
    with pytest.raises(isthmus.Error, match=r"write label\.1"):
        isthmus.regress(answers, "likes ~ `1` + blame", sample=sample)
