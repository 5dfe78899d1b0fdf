"""A checked sample stays true, whatever becomes of the study."""

import re
from collections import Counter

import pytest

import isthmus
from isthmus import Error, Workspace
from isthmus._formats import read_rows
from isthmus._jobs.topics import changes, checks, editing
from tests.workspace.studies import Study, truth


@pytest.fixture
def checked(study):
    study.draw(20)
    study.check(20)
    return study


def intervals(study):
    return {row["label"]: (row["low"], row["high"]) for row in study.results().shares().rows}


def width(study):
    low, high = intervals(study)["sport"]
    return high - low


def test_the_sample_is_hidden_from_the_checker_and_from_the_model(study):
    study.draw(4)
    before = study.live(study.id).final()
    drawn = before.contents.sample.drawn
    assert [before.shown(id) for id in drawn] == [((), None)] * 4
    assert not set(drawn) & set(before.queue(60))
    for id in drawn[::-1]:
        assert study.contents.sample.checked == []  # what lies beyond a gap was picked by hand
        study.label(id, "none of these")
    after = study.live(study.id).final()
    assert (after.contents.sample.checked, after.model.answers) == (drawn, before.model.answers)


def test_later_documents_are_a_stratum_of_their_own(checked):
    first, narrow = checked.contents.sample.checked, width(checked)
    checked.add("later.csv", range(60, 90))
    sample = checked.contents.sample
    assert (sample.checked, len(sample.later), sample.catch_up) == (first, 30, 10)
    assert width(checked) > narrow + 0.2  # a third of the passages could be anything

    checked.draw(30)
    checked.check(10)
    drawn = Counter((x["source"], x["chance"]) for x in checked.results().rows if x["blind"])
    assert drawn == {("first.csv", 0.333333): 20, ("later.csv", 0.333333): 10}
    assert width(checked) < narrow + 0.05


def test_a_wrong_file_that_is_removed_leaves_the_check_as_it_was(checked):
    before = checked.results()
    checked.add("wrong.csv", range(100, 400))
    checked.draw(40)
    checks.stop(checked.workspace, checked.id)
    checked.agree(changes.remove_source("wrong.csv"))
    assert (checked.results().rows, checked.contents.taught) == (before.rows, {})


def test_a_blind_label_never_teaches_once_the_search_has_lost_it(checked):
    editing.change_topic(checked.workspace, checked.id, query="team")
    contents = checked.contents
    assert (len(contents.labels), contents.taught) == (20, {})
    assert sum(row["documents"] for row in checked.results().shares().rows) == 30


def test_an_aspect_that_was_not_asked_about_gets_no_corrected_figure(checked):
    editing.add_aspect(checked.workspace, checked.id, "health")
    assert set(intervals(checked).values()) == {(None, None)}
    with pytest.raises(Error, match="Check it again"):
        checked.results().accuracy()
    checked.check(20)
    assert intervals(checked)["health"][1] > 0
    assert checked.results().accuracy().scored == 20


def test_one_label_is_no_answer_to_which_tags_apply(checked):
    editing.change_topic(checked.workspace, checked.id, multi_label=True)
    assert checked.contents.sample.unasked == ["sport", "money"]
    assert set(intervals(checked).values()) == {(None, None)}
    checked.check(20)
    editing.add_aspect(checked.workspace, checked.id, "health")
    found = intervals(checked)
    assert (found["health"], None in found["sport"]) == ((None, None), False)


def test_a_label_that_goes_with_its_aspect_is_asked_for_again(checked):
    gone = [id for id, label in checked.contents.labels.items() if label == ("money",)]
    checked.agree(changes.delete_aspect(checked.id, checked.aspect("money").number))
    sample = checked.contents.sample
    assert sorted(sample.due) == sorted(sample.unsure) == sorted(gone)


def test_cannot_tell_widens_the_interval(checked):
    narrow = width(checked)
    for id in checked.contents.sample.drawn[:5]:
        editing.cannot_tell(checked.workspace, checked.id, id)
    sample = checked.contents.sample
    assert (len(sample.checked), len(sample.unsure), sample.due) == (15, 5, [])
    assert width(checked) > narrow + 0.1


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_a_reader_can_compute_every_figure_from_the_sheet(checked, path, tmp_path, name):
    checked.label(next(iter(checked.contents.sample.unlabelled)), "none of these")
    results = checked.results()
    results.write_sheet(tmp_path / name)
    rows = list(read_rows(tmp_path / name))
    shown = results.shares().rows
    assert {x["label"] or "none of these": x["documents"] for x in shown} == Counter(
        row["aspect"] for row in rows
    )
    blind = [row for row in rows if str(row["blind"]).lower() == "true"]
    right = sum(row["aspect"] == row["answer"] for row in blind)
    assert results.accuracy().headlines[0][1].value == pytest.approx(right / 20)
    assert isthmus.shares(tmp_path / name, by="outlet") == results.shares(["outlet"]).rows
    assert Study(path).results().rows == results.rows  # as after a restart


def test_every_result_names_the_cut(checked, tmp_path):
    editing.change_topic(checked.workspace, checked.id, top=50)
    results, cut = checked.results(), "only the first 50 passages in English"
    results.write_report(tmp_path / "report.html")
    shares, page = results.shares(), (tmp_path / "report.html").read_text("utf-8")
    said = [
        results.rows[0]["cut"],
        shares.note,
        shares.rows[0]["cut"],
        results.accuracy().cut,
        page,
    ]
    assert all(cut in each for each in said)


def test_the_report_counts_what_only_the_checker_said(study, tmp_path):
    study.draw(1)
    study.label(study.contents.sample.due[0], "none of these")
    study.results().write_report(tmp_path / "report.html")
    page = re.sub(r"(<[^>]*>|\s)+", " ", (tmp_path / "report.html").read_text("utf-8"))
    assert ("60 of 60 labelled" in page, "none of these 1 60" in page) == (True, True)


def test_the_report_has_the_corrected_shares_of_the_screen_and_no_others(checked, tmp_path):
    checked.results().write_report(tmp_path / "report.html")
    page = re.sub(r"(<[^>]*>|\s)+", " ", (tmp_path / "report.html").read_text("utf-8"))
    for row in checked.results().shares().rows:
        assert "{label} {documents} 60 {share:.1%} {low:.1%} {high:.1%}".format(**row) in page
    assert "Class shares" not in page


def test_the_labels_alone_give_no_accuracy(checked, path, tmp_path):
    Workspace(path).export("news", tmp_path / "labels.csv", labels_only=True)
    with pytest.raises(Error, match="no checked sample"):
        isthmus.evaluate(tmp_path / "labels.csv")


def blind_sheet(study, tmp_path):
    checks.write_blind_sheet(tmp_path / "blind.csv", study.contents)
    rows = list(read_rows(tmp_path / "blind.csv"))
    assert list(rows[0]) == ["id", "text", "label", "choices"]
    return [row | {"label": truth(int(row["text"].split()[-1][:-1])).upper()} for row in rows]


def test_the_blind_sheet_comes_back_with_its_skipped_rows(study, tmp_path):
    study.draw(8)
    rows = blind_sheet(study, tmp_path)
    for at, label in {1: "", 2: "Cannot tell", 7: ""}.items():
        rows[at]["label"] = label
    study.agree(changes.import_labels(study.id, rows[::-1], "Ann"))
    sample, ids = study.contents.sample, [row["id"] for row in rows]
    assert (len(sample.checked), sample.unsure, sample.due) == (5, ids[1:3], [ids[1], ids[7]])
    assert study.contents.taught == {}
    with pytest.raises(Error, match="no label 'games'"):
        study.agree(changes.import_labels(study.id, [rows[0] | {"label": "games"}]))


def test_a_sheet_that_was_out_while_an_aspect_came_was_not_asked_about_it(study, tmp_path):
    study.draw(4)
    rows = blind_sheet(study, tmp_path)
    editing.add_aspect(study.workspace, study.id, "health")
    study.agree(changes.import_labels(study.id, rows))
    assert len(study.contents.sample.due) == 4


def test_blind_labels_stay_blind_in_another_topic(checked, path, tmp_path):
    workspace = Workspace(path)
    workspace.export("news", tmp_path / "labels.csv", labels_only=True)
    workspace.set_topic("copy")
    assert workspace.import_labels("copy", read_rows(tmp_path / "labels.csv")) == 20
    assert checked.workspace.contents(checked.workspace.id_of("copy")).taught == {}
