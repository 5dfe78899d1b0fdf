"""Several coders, and several variables."""

import json
from collections import Counter

import pytest

from isthmus import Classifier, Error, Workspace
from isthmus._core.codebook import Code, Codebook
from isthmus._formats import read_rows
from isthmus._jobs.topics import changes, editing, teaching
from isthmus._jobs.topics.results import reliability
from isthmus._models.chat import language_model

TWO = Codebook.of(
    Code("", label, words, variable=variable, scale=scale)
    for variable, scale, label, words in [
        ("subject", None, "sport", "team goal coach"),
        ("subject", None, "money", "bank loan stock"),
        ("actors", "tags", "coaches", "coach"),
        ("actors", "tags", "banks", "bank"),
    ]
)


@pytest.fixture
def run(cli, path):
    return lambda command, *arguments: cli("aspects", command, path, *arguments)


def by_coder(run, topic="flood"):
    lines = run("export", topic, "--labels-only", "--by-coder").stdout.splitlines()
    return {(row["document"], row["coder"]): row["aspect"] for row in map(json.loads, lines)}


def test_two_coders_labels_of_one_passage_both_stay(labelled, run, tmp_path):
    run("label", "flood", "losses", "1:0-54", "--coder", "Ann")
    run("label", "flood", "rescue", "3:0-52", "--coder", " ann")
    expected = {
        ("e1", None): "rescue",
        ("e1", "Ann"): "losses",
        ("e2", None): "losses",
        ("e3", "Ann"): "rescue",
    }
    assert by_coder(run) == expected
    labelled.export("flood", tmp_path / "coders.csv", by_coder=True)
    labelled.set_topic("copy")
    run("label", "copy", "--from", tmp_path / "coders.csv")
    assert by_coder(run, "copy") == expected

    labelled.export("flood", tmp_path / "all.csv")
    run("label", "flood", "--from", tmp_path / "all.csv")
    assert by_coder(run) == expected  # an export that comes back is no further coder


def test_an_import_overwrites_a_coders_own_label_only_with_force(labelled, run, tmp_path):
    (sheet := tmp_path / "theirs.csv").write_text("document,aspect\ne3,boats\ne1,boats\n")
    before = by_coder(run)
    assert "--force" in run("label", "flood", "--from", sheet).stderr
    assert (by_coder(run), "boats" in labelled.topic("flood").aspects) == (before, False)
    assert run("label", "flood", "--from", sheet, "--coder", "Bo").exit_code == 0
    assert by_coder(run)["e1", None] == "rescue"
    run("label", "flood", "--from", sheet, "--force")
    assert by_coder(run)["e1", None] == "boats"
    run("undo")
    assert by_coder(run)["e1", None] == "rescue"


def test_a_coder_who_is_spelled_two_ways_in_one_file_is_one(flood, opened):
    rows = [{"id": id, "label": "a", "coder": name} for id, name in (("e1", "Ann"), ("e2", "ANN"))]
    flood.import_labels("flood", rows)
    assert opened.overview().coders == ["Ann"]


def test_a_tie_teaches_nothing_until_it_is_settled_and_alpha_stays(study):
    ids = [study.passage(n) for n in range(4)]
    for coder, names in {"Ann": "ssmm", "Bo": "smmm"}.items():
        for id, name in zip(ids, names, strict=True):
            study.label(id, {"s": "sport", "m": "money"}[name], coder=coder)
    assert (study.contents.disagreements, ids[1] in study.contents.taught) == ([ids[1]], False)
    assert study.results().rows[1]["reason"] == "the coders disagree"
    editing.settle(study.workspace, study.id, ids[1], [study.aspect("sport").number], "Ann")
    assert (study.contents.disagreements, study.contents.taught[ids[1]]) == ([], ("sport",))
    # One pair of four differs, among 3 and 5 of 8 values.
    assert reliability(study.contents).alpha.value == pytest.approx(1 - 7 * 1 / (3 * 5))


def test_who_codes_blind_sees_nothing_and_gets_what_others_have_coded(study):
    first, second = study.passage(0), study.passage(1)
    study.label(first, "money", coder="Ann")
    now = study.live(study.id).final()
    seeing, blind = now.seen_by("Bo"), now.seen_by("Bo", blind=True)
    assert [seeing.shown(id)[1] for id in (first, second)] == ["others", "model"]
    assert ([blind.shown(id) for id in (first, second)], blind.queue(5)) == (
        [((), None)] * 2,
        [first],
    )


@pytest.fixture
def two(study):
    study.id = editing.create_topic(study.workspace, "two")
    study.agree(changes.import_codebook(study.id, TWO))
    return study


def test_one_variable_is_counted_by_another(two, tmp_path):
    two.id = two.contents.variables[1][0]
    results = two.results()
    assert results.groupings() == ["subject", "language", "file", "outlet"]
    counted = Counter((row["subject"], tag) for row in results.rows for tag in row["actors"])
    found = {(x["subject"], x["label"]): x["documents"] for x in results.shares(["subject"]).rows}
    assert +Counter(found) == counted == {("sport", "coaches"): 30, ("money", "banks"): 30}
    results.save_model(tmp_path / "model")
    assert list(Classifier.load(tmp_path / "model").variables) == ["subject", "actors"]


@pytest.mark.parametrize("how", [{}, {"labels_only": True}, {"by_coder": True}], ids=str)
def test_each_variables_labels_come_back_from_an_export(two, path, tmp_path, how):
    workspace = Workspace(path)
    with pytest.raises(Error, match="--variable"):
        workspace.label("two", two.passage(0), "sport")
    workspace.label("two", two.passage(0), "money", variable="Subject")
    workspace.label("two", two.passage(1), ["coaches", "banks"], variable="actors")
    workspace.label("two", two.passage(2), [], variable="actors")
    workspace.export("two", tmp_path / "out.csv", **how)
    workspace.set_topic("copy", codebook=TWO)
    assert workspace.import_labels("copy", read_rows(tmp_path / "out.csv")) == 3
    for name in TWO.variables:
        assert workspace.passages("copy", variable=name) == workspace.passages("two", variable=name)


def test_a_language_model_teaches_and_never_outranks_a_person(study, chat_server):
    chat_server.answer = lambda text, fields: {"label": "sport" if "team" in text else "money"}
    study.label(study.passage(0), "money")
    now = study.live(study.id).final()
    teacher = teaching.teacher_of(now, language_model("stand-in", chat_server.url))
    passages = teaching.to_send(now, 12)
    assert (teaching.plan(teacher, passages).requests, len(chat_server.requests)) == (12, 0)
    teaching.ask_teacher(study.workspace, study.id, teacher, passages)

    now, rows = study.live(study.id).final(), study.results().rows
    assert {row["passage"] for row in rows if row["llm"]} == {each.id for each in passages}
    assert (len(now.model.training.taught), len(teaching.to_send(now, None))) == (12, 48)
    assert [row["passage"] for row in rows if row["by"] == "person"] == [study.passage(0)]
    study.undo()
    assert study.contents.teacher == {}


def test_themes_become_a_codebook(study):
    id = editing.create_topic(study.workspace, "themes")
    study.agree(changes.codebook_from_themes(study.workspace, id, 2))
    answers = [each.label for each in study.live(id).final().model.answers]
    assert len({*answers[::2]}) == len({*answers[1::2]}) == 1 != len({*answers})


def test_a_sheet_with_no_name_counts_where_it_agrees_too(labelled, run, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text("document,aspect\ne3,rescue\n")
    run("label", "flood", "--from", sheet, "--coder", "Ann")
    run("label", "flood", "--from", sheet)
    assert {("e3", "Ann"), ("e3", None)} <= by_coder(run).keys()


def test_an_export_is_replaced_only_while_its_workspace_has_the_labels(labelled, path, tmp_path):
    for _ in range(2):
        labelled.export("flood", tmp_path / "labels.csv", labels_only=True)
    path.unlink()
    other = Workspace(tmp_path / "other.isthmus")
    with pytest.raises(Error, match="labels that a person gave"):
        other.export(other.set_topic("flood").name, tmp_path / "labels.csv")
