"""The SQLite file: opening it, bringing it up to date, and transactions."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from isthmus._core.atomic import StrPath, check_writable
from isthmus._core.errors import Error
from isthmus._workspace.store import migrations

# Every write is short, so a longer wait means that some other program holds the file.
_PATIENCE_SECONDS = 60

_FOREIGN = (
    "it is not an Isthmus workspace, and was left as it is. Name the workspace first, "
    "under a name that is not taken."
)
_DAMAGED = "it is damaged. Restore a copy."
_EMPTY = (
    "it is empty (0 bytes), as a failed copy leaves a file. Restore a copy, or delete it to start "
    "a new workspace."
)
_CAUSES = {
    sqlite3.SQLITE_NOTADB: _FOREIGN,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_BUSY: "another program keeps it locked. Close that program and try again.",
    sqlite3.SQLITE_FULL: "the disk is full. What it held is safe; make room and try again.",
    sqlite3.SQLITE_READONLY: "it is read-only. Copy it to a place where you can write.",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check the path and its permissions.",
    sqlite3.SQLITE_IOERR: "the disk failed or is full. Check the disk and try again.",
}


class Store:
    """Each transaction has its own connection, so threads and processes may share a workspace.

    The journal is SQLite's default and not a write-ahead log, so that a copy of the one file
    holds every label.
    """

    def __init__(self, path: StrPath) -> None:
        self._name = path
        self.path = Path(path).resolve()
        if not self.path.exists():
            self._create()
        if self.path.is_dir():
            raise self._refusal("it is a folder, and a workspace is one file. Name a file.")
        # SQLite takes a file of one byte for an empty one, and would overwrite it.
        if not self.path.is_file() or self.path.stat().st_size == 1:
            raise self._refusal(_FOREIGN)
        self._migrate()

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """One consistent view. Writers wait for it, so do no long work inside."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """All of the block's changes are stored, or none."""
        return self._transaction("BEGIN IMMEDIATE")

    def rewriting(self) -> AbstractContextManager[sqlite3.Connection]:
        """As `writing`, but no foreign key is checked, and none cascades."""
        return self._transaction("BEGIN IMMEDIATE", foreign_keys=False)

    @contextmanager
    def _transaction(self, begin: str, foreign_keys: bool = True) -> Iterator[sqlite3.Connection]:
        if not self.path.exists():
            raise self._refusal("it has been moved or deleted. Put it back.")
        if not self.path.stat().st_size:
            raise self._refusal(_EMPTY)
        try:
            # A plain path, since SQLite refuses a URI that names a host, as a network share's does.
            db = sqlite3.connect(self.path, timeout=_PATIENCE_SECONDS, isolation_level=None)
            with closing(db):
                db.execute(f"PRAGMA foreign_keys = {foreign_keys}")
                db.execute("PRAGMA secure_delete = ON")
                db.execute("PRAGMA recursive_triggers = ON")  # the history sees replaced rows
                db.execute("PRAGMA temp_store = MEMORY")
                db.execute(begin)
                yield db
                db.commit()
        except sqlite3.DatabaseError as error:
            cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            if cause is None:
                raise
            raise self._refusal(cause) from error

    def _create(self) -> None:
        """Under another name first, so that nobody ever meets an empty file."""
        check_writable(self._name)
        draft = self.path.with_name(f".{os.urandom(8).hex()}.part")
        try:
            with closing(sqlite3.connect(draft)) as db:
                db.execute(f"PRAGMA application_id = {migrations.APPLICATION_ID}")
            os.link(draft, self.path)  # unlike renaming, it spares what another process made
        except OSError:  # some file systems have no links
            if not self.path.exists():
                draft.rename(self.path)
        except sqlite3.DatabaseError as error:
            raise self._refusal(_CAUSES[sqlite3.SQLITE_IOERR]) from error
        finally:
            draft.unlink(missing_ok=True)

    def _migrate(self) -> None:
        with self.reading() as db:
            version = self._version(db)
            # SQLite fills a page that was cut short with zeros, and says nothing.
            (size,) = db.execute(
                "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            ).fetchone()
            if self.path.stat().st_size < size:
                raise self._refusal(_DAMAGED)
        if version == len(migrations.STEPS):
            return
        with self.rewriting() as db:
            for step in migrations.STEPS[self._version(db) :]:
                for statement in step:
                    db.execute(statement)
            db.execute(f"PRAGMA user_version = {len(migrations.STEPS)}")

    def _version(self, db: sqlite3.Connection) -> int:
        application, version, tables = db.execute(
            """SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)
            FROM pragma_application_id, pragma_user_version"""
        ).fetchone()
        if application != migrations.APPLICATION_ID and (application or version or tables):
            raise self._refusal(_FOREIGN)
        if version > len(migrations.STEPS):
            raise self._refusal(
                f"it was made by a newer Isthmus (format {version}); this one reads up to "
                f"format {len(migrations.STEPS)}. Upgrade Isthmus."
            )
        return version

    def _refusal(self, cause: str) -> Error:
        return Error(f"Cannot use the workspace {self._name}: {cause}")
