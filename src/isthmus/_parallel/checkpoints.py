"""The rows of a shard so far, kept so that a run that is killed can go on from them."""

import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, NamedTuple

from isthmus._core.atomic import replacing
from isthmus._formats import Tally
from isthmus._formats.outputs.writers import json_line
from isthmus._parallel.labelling import Answers

CHECKPOINT_VERSION = 1
CHECKPOINT_SUFFIX = ".checkpoint"
JOURNAL_SUFFIX = ".rows"

_EVERY_SECONDS = 0.5  # work lost to a kill, against time spent waiting for the disk


class Checkpoint(NamedTuple):
    """The first `size` bytes of the file `journal` are the rows of the first `records` records."""

    journal: str
    size: int
    records: int
    tally: Tally


@dataclass(frozen=True, slots=True)
class Journal:
    """Each run appends to a file of its own, so two that overlap cannot mix their rows."""

    folder: Path
    name: str
    fingerprint: str | None

    @property
    def _path(self) -> Path:
        return self.folder / f"{self.name}{CHECKPOINT_SUFFIX}"

    def last(self) -> Checkpoint | None:
        """Where an earlier run got to, if it had the same input, model and options."""
        try:
            state = json.loads(self._path.read_bytes())
            identity = state.pop("version"), state.pop("fingerprint")
            found = Checkpoint(**state | {"tally": Tally.from_state(state["tally"])})
            is_whole = 0 <= found.size <= (self.folder / found.journal).stat().st_size
            is_ours = Path(found.journal).name == found.journal and found.records >= 0
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return None
        matches = identity == (CHECKPOINT_VERSION, self.fingerprint)
        return found if matches and is_whole and is_ours else None

    @contextmanager
    def completed(
        self, start: Checkpoint | None, answers: Iterable[Answers]
    ) -> Iterator[tuple[BinaryIO, Tally]]:
        """All the rows, to be read: those up to `start`, and then `answers`."""
        own = f"{self.name}.{os.urandom(4).hex()}{JOURNAL_SUFFIX}"
        records, tally = (start.records, start.tally) if start else (0, Tally())
        try:
            with (self.folder / own).open("x+b") as stream:
                if start:
                    with (self.folder / start.journal).open("rb") as earlier:
                        shutil.copyfileobj(earlier, stream)
                    stream.seek(stream.truncate(start.size))
                    self._save(stream, start._replace(journal=own))
                    self._remove(start.journal)
                saved = time.monotonic()
                for rows, part in answers:
                    stream.write(b"".join(map(json_line, rows)))
                    tally.merge(part)
                    records += len(rows)
                    if self.fingerprint and time.monotonic() - saved >= _EVERY_SECONDS:
                        self._save(stream, Checkpoint(own, stream.tell(), records, tally))
                        saved = time.monotonic()
                stream.seek(0)
                yield stream, tally
            self._path.unlink(missing_ok=True)
        finally:
            if (last := self.last()) is None or last.journal != own:
                self._remove(own)

    def _save(self, stream: BinaryIO, checkpoint: Checkpoint) -> None:
        stream.flush()
        os.fsync(stream.fileno())
        identity = {"version": CHECKPOINT_VERSION, "fingerprint": self.fingerprint}
        state = identity | checkpoint._asdict() | {"tally": checkpoint.tally.state()}
        with replacing(self._path) as file:
            file.write(json.dumps(state).encode())

    def _remove(self, journal: str) -> None:
        """Another run's file stays open to that run, or on Windows is not removed."""
        with suppress(OSError):
            (self.folder / journal).unlink()
