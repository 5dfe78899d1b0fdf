"""A user adds, replaces, removes, labels, checks and undoes in any order.

A twin in plain dictionaries says what the workspace must hold after each step.
"""

import random
import re
from collections import Counter
from contextlib import suppress

import pytest

from isthmus._core.labels import NONE, UNSURE
from isthmus._formats import read_rows
from isthmus._jobs.topics import changes, checks, editing
from isthmus._workspace.records import Outdated
from tests.workspace.studies import Study, report, upload


class User:
    """`files` has each source's texts, and `labels` goes by text and coder."""

    def __init__(self, study, seed):
        self.study, self.random = study, random.Random(seed)
        self.files = {"first.csv": {report(n).text for n in range(60)}}
        self.labels, self.blind, self.undoable, self.names = {}, set(), [], iter(range(999))
        study.workspace.forget()

    def reports(self):
        start, edit = self.random.randrange(70), self.random.choice(["", "", " anew"])
        return [report(n, edit * (n % 9 == 0)) for n in range(start, start + 24)]

    def agree(self, operation, files=None, lost=lambda text, names: False):
        """The user loses exactly the labels that the preview counted."""
        last = self.study.workspace.last_change()
        gone = {key: x for key, x in self.labels.items() if lost(key[0], x)}
        assert self.study.agree(operation).lost == sum(map(len, gone.values()))
        if self.study.workspace.last_change() != last:
            self.undoable.append((self.files, gone))
        self.files = self.files if files is None else files
        self.labels = {key: x for key, x in self.labels.items() if key not in gone}

    def add(self):
        name, new = f"file{next(self.names)}.csv", self.reports()
        files = self.files | {name: {each.text for each in new}}
        self.agree(self.study.adding(upload(name, new, apart=True)), files)

    def replace(self):
        name, new = self.random.choice(sorted(self.files)), self.reports()
        files = self.files | {name: {each.text for each in new}}
        self.agree(self.study.adding(upload("new.csv", new, replaces=name)), files)

    def remove(self):
        if len(self.files) > 1:
            name = self.random.choice(sorted(self.files))
            files = {other: texts for other, texts in self.files.items() if other != name}
            kept, contents = set().union(*files.values()), self.study.contents
            retired = {x.text: x.source for x in contents.outside}
            only = (self.files[name] - kept) | {x for x in retired if retired[x] == name} - kept
            self.agree(changes.remove_source(name), files, lambda text, _: text in only)

    def undo(self):
        if self.undoable and self.study.workspace.last_change():
            with suppress(Outdated):
                self.study.undo()
                self.files, gone = self.undoable.pop()
                self.labels |= gone

    def say(self, passage, coder=""):
        contents = self.study.contents
        name = self.random.choice([*contents.topic.aspects, "sport", "money", UNSURE])
        if name == UNSURE:
            editing.cannot_tell(self.study.workspace, self.study.id, passage, coder)
        else:
            self.study.label(passage, name, coder=coder)
        self.labels[contents.passage(passage).text, coder] = (name,)
        self.blind |= {passage} & set(contents.sample.drawn)

    def label(self):
        for passage in self.random.sample(self.study.contents.found.ids, 3):
            self.say(passage, self.random.choice(["", "Ann"]))

    def check(self):
        sample = self.study.contents.sample
        self.study.draw(len(sample.drawn) + sample.catch_up + 6)
        for passage in self.study.contents.sample.due[: self.random.choice([4, 30])]:
            self.say(passage)

    def stop(self):
        checks.stop(self.study.workspace, self.study.id)

    def change_the_question(self):
        workspace, id = self.study.workspace, self.study.id
        if self.random.random() < 0.5:
            editing.add_aspect(workspace, id, f"aspect {next(self.names)}")
        else:
            editing.change_topic(
                workspace, id, multi_label=not self.study.contents.topic.multi_label
            )

    def step(self):
        steps = [self.add, self.replace, self.remove, self.undo, self.label, self.check]
        self.random.choice([*steps, *steps, self.stop, self.change_the_question])()


def check_that_nothing_is_lost(user):
    contents = user.study.contents
    assert user.study.sources == {name: len(texts) for name, texts in user.files.items()}
    assert sorted(x.text for x in contents.found.passages) == sorted(
        set().union(*user.files.values())
    )
    assert user.labels == {
        (contents.passage(id).text, coder): value or (UNSURE,)
        for id, own in contents.coded.items()
        for coder, value in own.items()
    }
    assert user.blind.isdisjoint(contents.taught)


def check_that_all_agree(study, sheet):
    results, screen = study.results(), study.live(study.id).final()
    results.write_sheet(sheet)
    rows = [row for row in read_rows(sheet) if row.get("counted", True)]
    assert sorted(row["passage"] for row in rows) == sorted(study.contents.found.ids)
    in_sheet = Counter(name for row in rows for name in row.get("labels", [row["aspect"]]))
    del in_sheet[UNSURE]
    assert +Counter({x["label"] or NONE: x["documents"] for x in results.shares().rows}) == in_sheet
    (run,) = results.runs()
    assert +run.tally.labels == in_sheet
    for row in rows:
        label, by = screen.shown(row["passage"])
        assert by is None or (label[0], by) == (row["aspect"], row["by"])
    return results, in_sheet


@pytest.mark.parametrize("seed", range(2))
def test_screen_sheet_and_report_agree_and_nothing_is_lost_unasked(study, path, tmp_path, seed):
    user = User(study, seed)
    for step in range(18):
        user.step()
        check_that_nothing_is_lost(user)
        results, counts = check_that_all_agree(study, tmp_path / f"{step}.jsonl")
    assert Study(path).results().rows == results.rows
    results.write_report(tmp_path / "report.html")
    page = re.sub(r"(<[^>]*>|\s)+", " ", (tmp_path / "report.html").read_text("utf-8"))
    assert all(f" {name} {count} " in page for name, count in counts.items())
