"""`evaluate` for each kind of answer, and what it refuses to take for a person's labels."""

import random

import numpy as np
import pytest
from lxml import html
from sklearn import metrics

from isthmus import Error, Prediction
from isthmus._formats import writing
from isthmus._formats.labels.samples import SheetOptions
from isthmus._jobs import evaluate as job

COLUMNS = ("id", "label", "confidence", "scores", "labels")


def evaluate(predictions, gold, label=None, **options):
    return job.measure_accuracy(predictions, gold, options=SheetOptions(label=label), **options)


def rows(labels, **columns):
    return [
        {"id": number, "label": label, **{name: cells[number] for name, cells in columns.items()}}
        for number, label in enumerate(labels)
    ]


def answer(number, label, confidence=0.9, **more):
    scores = {name: confidence if name == label else 1 - confidence for name in "ab"}
    return {"id": number, "label": label, "confidence": confidence, "scores": scores, **more}


def save(path, table, columns=()):
    with writing(path, columns) as write:
        for row in table:
            write(row)
    return path


def test_a_number_matches_however_a_spreadsheet_wrote_it():
    assert evaluate(rows("123"), rows(["1.0", 2.0, 3])).overall["accuracy"].value == 1


def test_an_id_that_a_spreadsheet_made_a_number_is_found_unless_it_could_be_two(caplog):
    answers = [{"id": id, "label": "a"} for id in ("007", "8", "09", "009")]
    found = evaluate(answers, [{"id": id, "label": "A."} for id in (7, "8.0", 9)])
    assert (found.scored, found.overall["accuracy"].value) == (2, 1)
    assert "left out: '9'" in caplog.text


def test_totals_by_parent_forgive_a_mix_up_within_one(caplog):
    answers = rows(["tennis", "golf", "tax", "odd"], parent=["sport", "sport", "money", None])
    gold = rows(["golf", "chess", "golf", "odd"])
    assert evaluate(answers, gold).parents is None
    assert "parent of 'chess'" in caplog.text
    book = [{"label": "chess", "parent": "sport"}]
    assert evaluate(answers, gold, codebook=book).parents.overall["accuracy"].value == 0.75
    gold[1]["parent"] = "sport"
    found = evaluate(answers, gold).as_json()
    assert (found["accuracy"], found["parents"]["accuracy"]) == (0.25, 0.75)
    assert [x["label"] for x in found["parents"]["labels"]] == ["money", "odd", "sport"]


def test_an_inputs_own_labels_column_is_no_answer():
    answers = [{"id": 0, "labels": "b", "label": "a", "confidence": 0.9}]
    assert evaluate(answers, rows("b")).overall["accuracy"].value == 0


def test_an_inputs_own_parent_column_is_no_codebook():
    assert evaluate([{"id": 0, "parent": "t1_post", "label": "a"}], rows("a")).parents is None


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
@pytest.mark.parametrize("form", ["list", "cell", "commas", "columns"])
def test_tags_score_as_in_scikit_learn(tmp_path, suffix, form):
    truth, given = np.random.default_rng(0).random((2, 40, 3)) < 0.4
    names = np.array(list("abc"))
    answers = [
        {"id": n, "label": next(iter(tags), None), "confidence": 0.5, "labels": tags}
        for n, tags in enumerate(names[row].tolist() for row in given)
    ]
    cells = {
        "list": lambda row: {"labels": names[row].tolist()},
        "cell": lambda row: {"label": "; ".join(names[row]).upper() or "none of these"},
        "commas": lambda row: {"label": "，".join(names[row]) or "None of these"},
        "columns": lambda row: dict(zip("abc", (row * 1).tolist(), strict=True)),
    }[form]
    gold = save(tmp_path / "gold.csv", ({"id": n, **cells(row)} for n, row in enumerate(truth)))
    if form == "list":
        gold = [{"id": n, **cells(row)} for n, row in enumerate(truth)]
    predictions = save(tmp_path / f"out.{suffix}", answers, COLUMNS)
    found = evaluate(predictions, gold, label=list("abc") if form == "columns" else None).as_json()
    assert [x["f1"] for x in found["labels"]] == pytest.approx(
        metrics.f1_score(truth, given, average=None)
    )
    for mean in ("macro", "micro"):
        assert found[f"{mean}_f1"] == pytest.approx(metrics.f1_score(truth, given, average=mean))
    assert found["accuracy"] == metrics.accuracy_score(truth, given)


def test_with_one_label_every_other_is_none_and_the_ranking_is_scored(caplog):
    scores = [{"tech": 0.9}, {"tech": 0.7}, {"tech": 0.3}, {"tech": 0.1}, {}]
    answers = rows(["tech", "tech", None, None, None], scores=scores)
    found = evaluate(answers, rows(["Tech", "sport", "tech", None, "money"])).as_json()
    assert found["confusion"] == [[1, 1], [1, 2]]
    assert (found["kind"], found["f1"]) == ("one", 0.5)
    assert found["average_precision"] == pytest.approx((1 + 2 / 3) / 2)
    assert "spelling" not in caplog.text


def test_a_correction_with_another_label_leaves_one_label_one():
    answers = rows(
        ["sport", "tech", None], scores=[{"tech": 0.5}] * 3, by=["person", "model", "model"]
    )
    found = evaluate(answers, rows(["sport", "tech", "money"]))
    assert [(x.label, x.support) for x in found.labels] == [("tech", 1), (None, 1)]


def test_several_gold_labels_against_one_answer_are_refused():
    with pytest.raises(Error, match="--multi-label"):
        evaluate(rows("a"), rows([["a", "b"]]))


def test_corrected_rows_are_no_successes_of_the_model():
    answers = rows("aaab", by=["person", "person", "model", "model"])
    found = evaluate(answers, rows("aaaa"))
    assert (found.scored, found.by_person, found.overall["accuracy"].value) == (2, 2, 0.5)
    assert found.labels[0].corrected_share.value == 1
    with pytest.raises(Error, match="none tests the model"):
        evaluate(answers, rows("aa"))


def test_a_sample_whose_errors_became_corrections_is_refused():
    answers = rows("a" * 500, by=["person"] * 8 + ["model"] * 492)
    with pytest.raises(Error, match="as a correction"):
        evaluate(answers, rows("a" * 40))


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx"])
def test_a_models_answers_never_pass_for_gold(tmp_path, suffix):
    answers = [answer(n, "a", checked="ab"[n % 2]) for n in range(4)]

    def scored(gold, **options):
        sheet = save(tmp_path / f"gold.{suffix}", gold, COLUMNS[:4])
        return evaluate(answers, sheet, **options)

    for sheet in (
        answers,
        [answers[0] | {"label": "b"}, *answers[1:]],
        rows("aa", by=["model"] * 2),
    ):
        with pytest.raises(Error, match="a model's answers"):
            scored(sheet)
    assert scored([answers[0] | {"by": "person"}, *answers[1:]]).scored == 1
    assert scored(answers, label="checked").overall["accuracy"].value == 0.5


def test_answers_are_known_without_their_scores_and_suspected_without_anything(caplog):
    answers = [answer(n, "ab"[n % 2], 0.8125) for n in range(100)]
    with pytest.raises(Error, match="a model's answers"):
        evaluate(answers, rows("ab", confidence=[0.8125, "0,8125"]))
    assert evaluate(answers, rows("ab", confidence=[1, 0.5])).scored == 2
    assert not caplog.text
    evaluate(answers, rows("ab" * 50))
    assert "copied" in caplog.text


def test_predictions_in_memory_never_pass_for_gold():
    answers = [
        Prediction(id="1", label="a", confidence=0.6, scores={"a": 0.6, "b": 0.4}, lang="zh")
    ]
    with pytest.raises(Error, match="a model's answers"):
        evaluate(answers, answers)


def test_the_least_sure_rows_are_no_random_sample_even_unmarked():
    answers = [answer(n, "a", 0.5 + n / 1000) for n in range(400)]
    with pytest.raises(Error, match="no random sample"):
        evaluate(answers, rows("a" * 20))
    assert evaluate(answers, random.Random(0).sample(rows("a" * 400), 20)).scored == 20


@pytest.fixture
def documents():
    draw = random.Random(0)
    texts = ["".join(chr(draw.randrange(0x4E00, 0x9000)) for _ in range(30)) for _ in range(60)]
    return [{"text": text, "label": draw.choice("abc")} for text in texts]


@pytest.mark.parametrize("column", ["text", "Q1"])
def test_a_sorted_sheet_with_no_ids_is_matched_by_its_text(documents, column):
    answers = [{"id": n, column: x["text"], "label": x["label"]} for n, x in enumerate(documents)]
    found = evaluate(answers, sorted(documents, key=lambda row: row["label"])[:50])
    assert (found.scored, found.overall["accuracy"].value) == (50, 1)


def test_with_no_id_or_text_to_go_by_rows_are_not_paired_in_order(documents):
    with pytest.raises(Error, match="cannot be paired"):
        evaluate(rows([row["label"] for row in documents]), documents)


def test_an_id_with_another_text_is_refused(documents):
    answers = [{"id": n, **row} for n, row in enumerate(documents)]
    cut = [row | {"text": row["text"][:20] + "…"} for row in answers]
    assert evaluate(answers, cut).scored == 60
    for text in (documents[4]["text"], "一篇毫不相干的文章"):
        with pytest.raises(Error, match="ids '3' have another text"):
            evaluate(answers, [answers[3] | {"text": text}, *answers[4:]])


def report(tmp_path, answers, gold):
    evaluate(answers, gold, report=tmp_path / "page.html")
    page = html.parse(tmp_path / "page.html").getroot()
    assert not page.xpath("//script | //*[@src] | //*[@href != 'data:,']")
    return page


def test_the_report_shows_the_confusion_matrix_the_shares_and_the_parents(tmp_path):
    odd = '<script>alert("x")</script>'
    answers = rows([odd, odd, "b", None, "b"], parent=["p", "p", "p", None, "p"])
    page = report(tmp_path, answers, rows([odd, "b", "b", "b"]))
    assert page.xpath("//div[@class='facts']/div[1]/strong/text()") == ["0.500", "0.750"]
    counts = page.xpath("(//figure)[1]//text/text()")
    assert "".join(filter(str.isdigit, counts)) == "100" + "111" + "000"
    assert "Corrected for errors" in page.xpath("string(//section[h2='Class shares'])")


def test_the_report_leads_with_the_measure_of_its_kind(tmp_path):
    tags = report(tmp_path, rows([["a", "b"], []]), rows([["a"], ["b"]]))
    assert tags.xpath("string(//div[@class='facts']/div[2])").startswith("0.500Micro-F1")
    one = report(tmp_path, rows([None, "a"], scores=[{"a": 0.2}, {"a": 0.8}]), rows("ab"))
    assert one.xpath("string(//div[@class='facts']/div[1])").startswith("0.500Average precision")
