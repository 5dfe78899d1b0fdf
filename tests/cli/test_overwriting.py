import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import click
import pytest

from isthmus import Classifier, Error
from isthmus._cli import main


@pytest.fixture
def classify(cli, examples, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(examples, tmp_path / "examples"))
    return lambda *more: cli("classify", "english.csv", "chinese.csv", "--method", "nb", *more)


def change(name, old, new):
    before = Path(name).read_bytes()
    Path(name).write_bytes(before.replace(old, new, 1))
    assert Path(name).read_bytes() != before


def is_refused(result, name, content):
    return "would be lost" in result.stderr and Path(name).read_bytes() == content


def test_answers_are_replaced_until_a_person_edits_them(classify):
    Path("fix.csv").write_text("id,label\nzh2,sport\n")
    for more in ((), ("--corrections", "fix.csv"), ("--corrections", "fix.csv")):
        assert classify("-o", "a.csv", *more).exit_code == 0
    shutil.copy("a.csv", "copy.csv")  # a file of which the cache knows nothing
    shutil.copy("a.csv", "edited.csv")
    assert classify("-o", "copy.csv").exit_code == 0
    change("edited.csv", b"zh1,sport", b"zh1,health")
    change("a.csv", b"reason", b"reason,my notes")
    for name in ("edited.csv", "a.csv"):
        content = Path(name).read_bytes()
        assert is_refused(classify("-o", name), name, content)


@pytest.mark.parametrize("option", ["-o", "--save", "--report"])
@pytest.mark.parametrize("name", ["gold.csv", "codebook.csv", "tags.csv"])
def test_no_output_replaces_a_persons_labels(classify, option, name):
    content = Path(name).read_bytes()
    assert is_refused(classify(option, name), name, content)


@pytest.mark.parametrize(
    "content",
    [
        *(b"id,tone,blame\nr1,bad,yes\n", b"id,room,staff\nr1,1,0\n", b"code,title\n101,Trade\n"),
        *(b"id,label,share\nr1,sport,3\n", b"id,label\nr1,too,many\nr2,sport\n"),
    ],
)
def test_no_output_replaces_a_persons_table_whatever_its_columns(classify, content):
    Path("mine.csv").write_bytes(content)
    assert is_refused(classify("-o", "mine.csv"), "mine.csv", content)


def test_a_copy_of_any_own_table_may_be_replaced(classify, cli):
    classify("-o", "a.csv")
    for command in (
        ("shares", "a.csv"),
        ("audit", "a.csv", "chinese.csv"),
        ("segment", "chinese.csv", "--method", "texttiling"),
    ):
        cli(*command, "-o", "first.csv")
        copy = shutil.copy("first.csv", f"{command[0]}.csv")
        assert cli(*command, "-o", copy).exit_code == 0


def test_no_output_replaces_a_workspace(classify):
    with closing(sqlite3.connect("study")) as database:
        database.execute("CREATE TABLE labels (name)")
    content = Path("study").read_bytes()
    assert is_refused(classify("--save", "study"), "study", content)
    classify("--save", "a.model")
    with pytest.raises(Error, match="would be lost"):
        Classifier.load("a.model").save("study")


def test_an_edited_shard_is_not_written_again(classify):
    classify("-o", "out/")
    (shard,) = Path("out").glob("*.jsonl")
    change(shard, b'"label":"sport"', b'"label":"health"')
    content = shard.read_bytes()
    assert is_refused(classify("-o", "out/"), shard, content)


def commands(group, path=()):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))
        else:
            yield (*path, name), command


def test_no_command_drops_a_repeated_option(cli):
    tried = 0
    for path, command in commands(main):
        for option in command.params:
            if isinstance(option, click.Option) and not (option.multiple or option.is_flag):
                once = [option.opts[0], *["1"] * option.nargs]
                assert "is given 2 times" in cli(*path, *once, *once).stderr
                tried += 1
    assert tried > 50
