import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from isthmus import Document, Error, Workspace
from isthmus._workspace.opened import OpenWorkspace
from isthmus._workspace.store import migrations
from isthmus._workspace.store.database import Store

STORED = Path(__file__).parent.parent / "stored" / "workspace-1.isthmus"
STORED_LABELS = {"Boats rescued families from the flood.": "rescue", "洪水造成损失。": "losses"}


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def test_a_file_of_version_1_opens_with_all_that_it_held(path, labels_of):
    workspace = Workspace(shutil.copy(STORED, path))
    topic = workspace.topic("flood")
    assert (topic.query, topic.queries, topic.top) == ("flood", {"zh": "洪水"}, 50)
    assert labels_of(workspace) == STORED_LABELS
    assert [hit.document for hit in workspace.search("boats", lang="en")] == ["1"]


def test_a_file_of_version_1_gains_columns_and_never_uses_a_number_twice(path, labels_of):
    shutil.copy(STORED, path)
    sql(path, "UPDATE sqlite_sequence SET seq = 40")
    sql(path, "INSERT INTO aspects VALUES (9, 1, '1.0', '1.0')")  # a key of that release
    workspace = Workspace(path)
    first = next(each for each in workspace.passages("flood") if each.document == "1")
    again = Document(first.text, id="1", fields={"outlet": "A"})
    assert workspace.add([again, "Another flood."], source=first.source) == 1
    passages = {each.id.partition(":")[0]: each for each in workspace.passages("flood")}
    assert (passages["1"].fields, passages["41"].text) == ({"outlet": "A"}, "Another flood.")
    assert labels_of(workspace) == STORED_LABELS
    workspace.delete_aspect("flood", "1.0")
    workspace.set_topic("flood", aspects=["new"])
    assert sql(path, "SELECT number FROM aspects WHERE name = 'new'") == [(10,)]
    assert sql(path, "PRAGMA foreign_key_check") == []
    assert workspace.remove(source=first.source, force=True) > 1
    assert sql(path, "SELECT * FROM passages WHERE document IN (1, 41)") == []


def test_a_file_of_version_2_opens_with_all_that_it_held(path):
    opened = OpenWorkspace(shutil.copy(STORED.with_name("workspace-2.isthmus"), path))
    contents = opened.contents(opened.id_of("flood"))
    topic = contents.topic
    assert (topic.multi_label, topic.parents) == (True, {"rescue": "people"})
    assert topic.descriptions == {"rescue": "Saving people", "people": "What happened to them"}
    assert contents.labels == {"1:0-38": ("rescue", "losses"), "2:0-7": ("losses",)}
    assert (list(contents.taught), contents.sample.due) == (["1:0-38"], ["3:0-23"])
    assert [(x.text, x.labels) for x in opened.examples(contents)] == [
        ("Insurers paid.", ("losses",))
    ]
    assert opened.columns(contents.passages)[0] == {
        "text": "Boats rescued families from the flood.",
        "outlet": "B",
        "date": date(2024, 3, 1),
    }


def test_a_sample_of_version_2_outlasts_a_file_that_came_after_it(path):
    shutil.copy(STORED.with_name("workspace-2.isthmus"), path)
    sql(path, "INSERT INTO documents VALUES (9, 'new', '', 'later', 'en', NULL, 'A flood.')")
    sql(path, "INSERT INTO passages VALUES (9, 0, 8, 'en', 9)")
    opened = OpenWorkspace(path)
    sample = opened.contents(opened.id_of("flood")).sample
    assert (sorted(sample.drawn), sample.later) == (["2:0-7", "3:0-23"], ["9:0-8"])


def test_a_file_of_version_3_opens_with_all_that_it_held(path):
    opened = OpenWorkspace(shutil.copy(STORED.with_name("workspace-3.isthmus"), path))
    contents, tone = (opened.contents(opened.id_of("flood", x)) for x in ("subject", "tone"))
    assert contents.coded["1:0-38"] == {"Ann": ("rescue",), "Bo": ("losses",)}
    assert (contents.taught, contents.teacher) == ({"1:0-38": ("rescue",)}, {"2:0-7": ("losses",)})
    assert (len(contents.sample.checked), len(contents.sample.unsure)) == (1, 1)
    assert (contents.sample.later, tone.codebook.order) == (["4:0-20"], ("bad", "good"))
    assert [(x.name, x.shared) for x in opened.overview().sources] == [("a.csv", 3), ("b.csv", 3)]
    opened.undo(opened.last_change()[0])
    assert [each.name for each in opened.overview().sources] == ["a.csv"]


@pytest.mark.parametrize("version", [1, 2, 3])
def test_released_migrations_still_give_the_schema_of_the_stored_file(
    tmp_path, monkeypatch, version
):
    monkeypatch.setattr(migrations, "STEPS", migrations.STEPS[:version])
    Store(tmp_path / "new")
    stored = shutil.copy(STORED.with_name(f"workspace-{version}.isthmus"), tmp_path)
    schema = "SELECT sql FROM sqlite_master ORDER BY name"
    assert sql(tmp_path / "new", schema) == sql(stored, schema)


def test_a_new_migration_runs_once_and_keeps_the_labels(path, monkeypatch, labels_of):
    shutil.copy(STORED, path)
    step = ("ALTER TABLE labels ADD COLUMN note TEXT",)
    monkeypatch.setattr(migrations, "STEPS", (*migrations.STEPS, step))
    Workspace(path)
    assert labels_of(Workspace(path)) == STORED_LABELS
    assert sql(path, "SELECT note FROM labels") == [(None,), (None,)]


def test_a_migration_that_fails_leaves_the_file_as_it_was(path, monkeypatch):
    shutil.copy(STORED, path)
    monkeypatch.setattr(migrations, "STEPS", (*migrations.STEPS, ("DROP TABLE labels", "no SQL")))
    with pytest.raises(sqlite3.OperationalError):
        Workspace(path)
    assert path.read_bytes() == STORED.read_bytes()


def test_a_newer_file_is_refused(empty, path):
    sql(path, "PRAGMA user_version = 99")
    with pytest.raises(Error, match=r"newer Isthmus.*Upgrade"):
        Workspace(path)


@pytest.mark.parametrize("name", ["w", "洪 水.csv", ":memory:", "file:a?mode=ro#%41", "长" * 78])
def test_a_workspace_may_have_any_name(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    Workspace(name).add(["A flood came."])
    assert (tmp_path / name).is_file()
    assert len(Workspace(name).search("flood")) == 1


@pytest.mark.parametrize("content", [b"\n", b"id,text\n1,flood\n", bytes(5000)], ids=len)
def test_some_other_file_is_refused_and_left_alone(path, content):
    path.write_bytes(content)
    with pytest.raises(Error, match="not an Isthmus workspace"):
        Workspace(path)
    assert path.read_bytes() == content


def test_a_workspace_that_was_cut_to_nothing_is_not_made_anew(empty, path):
    path.write_bytes(b"")
    for use in (lambda: Workspace(path), empty.topics):
        with pytest.raises(Error, match=r"0 bytes.*Restore a copy"):
            use()
    assert path.read_bytes() == b""


def test_another_programs_database_is_refused_and_left_alone(path):
    sql(path, "CREATE TABLE bookmarks (address)")
    before = path.read_bytes()
    with pytest.raises(Error, match="not an Isthmus workspace"):
        Workspace(path)
    assert path.read_bytes() == before


def test_a_folder_or_a_missing_folder_is_named_as_the_cause(tmp_path):
    with pytest.raises(Error, match="it is a folder"):
        Workspace(tmp_path)
    with pytest.raises(Error, match="there is no folder"):
        Workspace(tmp_path / "missing" / "w")


@pytest.mark.parametrize("size", [5000, -1, -100])
def test_a_file_that_was_cut_off_is_refused_and_left_alone(path, size):
    path.write_bytes(STORED.read_bytes()[:size])
    with pytest.raises(Error, match="damaged"):
        Workspace(path)
    assert path.read_bytes() == STORED.read_bytes()[:size]


def test_a_path_whose_uri_names_a_host_opens_as_on_a_network_share(path, monkeypatch):
    monkeypatch.setattr(type(path), "as_uri", lambda self: f"file://server/share/{self.name}")
    assert Workspace(path).topics() == []


def test_a_workspace_that_is_moved_while_open_is_not_made_anew(empty, path):
    path.unlink()
    with pytest.raises(Error, match="moved or deleted"):
        empty.topics()
    assert not path.exists()
