"""Input files as shards, each with an output, and a marker of what that was made from."""

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from isthmus._core.atomic import replacing
from isthmus._core.errors import Error
from isthmus._core.mapping import batches
from isthmus._formats import Tally
from isthmus._formats.files import File
from isthmus._formats.outputs.overwriting import check_holds_no_labels
from isthmus._formats.recognition import is_one_document
from isthmus._parallel.checkpoints import JOURNAL_SUFFIX, Checkpoint, Journal
from isthmus._parallel.labelling import Answers

MARKERS = ".isthmus"
MARKER_VERSION = 1

_GROUP = 1_000  # small files to a shard: work lost to a kill, against the number of outputs


@dataclass(frozen=True, slots=True)
class Shard:
    """`fingerprint` is None for a stream, which may bring something else each time."""

    files: list[File]
    output: Path
    fingerprint: str | None

    @property
    def marker(self) -> Path:
        return self.output.parent / MARKERS / f"{self.output.stem}.done"

    def finished(self) -> Tally | None:
        """The tally of an earlier run, if its output is there and was made from the same things."""
        try:
            marker = json.loads(self.marker.read_bytes())
            tally = Tally.from_state(marker.pop("tally"))
            return tally if self.fingerprint and marker == self._identity() else None
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return None

    @property
    def journal(self) -> Journal:
        return Journal(self.marker.parent, self.output.stem, self.fingerprint)

    def write(self, start: Checkpoint | None, answers: Iterable[Answers]) -> Tally:
        """`answers` are those of the records after `start`."""
        check_holds_no_labels(self.output)
        try:
            with (
                self.journal.completed(start, answers) as (rows, tally),
                replacing(self.output) as output,
            ):
                shutil.copyfileobj(rows, output)
                # The old marker must not vouch for the new output if the run dies in between.
                self.marker.unlink(missing_ok=True)
        except OSError as error:
            raise Error(
                f"Cannot write in {self.output.parent}: {error.strerror or error}. "
                "Any earlier output is unchanged."
            ) from error
        with replacing(self.marker) as stream:
            stream.write(json.dumps(self._identity() | {"tally": tally.state()}).encode())
        return tally

    def _identity(self) -> dict[str, object]:
        size = self.output.stat().st_size
        return {"version": MARKER_VERSION, "fingerprint": self.fingerprint, "size": size}


def grouped(files: Sequence[File], *, small: int = 0) -> list[list[File]]:
    """A file is a shard, but pages, and files under `small` bytes, go many to a shard."""

    def is_minor(file: File) -> bool:
        return is_one_document(file) or file.size < small

    return [
        group
        for minor, run in groupby(files, is_minor)
        for group in batches(run, _GROUP if minor else 1)
    ]


def plan(groups: list[list[File]], folder: Path, recipe: str) -> list[Shard]:
    """`recipe` stands for everything besides the input that the answers depend on."""
    return [
        Shard(group, folder.absolute() / f"{name}.jsonl", _fingerprint(group, recipe))
        for group, name in zip(groups, _names(groups), strict=True)
    ]


def check_no_others(folder: Path, groups: list[list[File]]) -> None:
    """Answers left from other inputs would be counted with this run's, perhaps a second time."""
    others = {done.stem for done in (folder / MARKERS).glob("*.done")} - {*_names(groups)}
    if left := sorted(name for name in others if (folder / f"{name}.jsonl").exists()):
        raise Error(
            f"{folder} holds outputs from other inputs: {len(left):,}, such as {left[0]}.jsonl. "
            "Name those inputs too, which are not labelled again, or name another folder."
        )


def tidy(folder: Path, planned: list[Shard]) -> None:
    """Remove the drafts that killed runs left."""
    names = {shard.output.stem for shard in planned}
    drafts = [*folder.glob(".*.part"), *(folder / MARKERS).glob(".*.part")]
    owners = {draft: draft.name[1:].rsplit(".", 3)[0] for draft in drafts}
    owners |= {x: x.name.rsplit(".", 2)[0] for x in (folder / MARKERS).glob(f"*{JOURNAL_SUFFIX}")}
    for draft, owner in owners.items():
        if owner in names:
            with suppress(OSError):
                draft.unlink()


def _names(groups: list[list[File]]) -> Iterator[str]:
    """After each shard's first file, and unlike each other even where case is ignored."""
    taken: Counter[str] = Counter()
    for first, *_ in groups:
        stem = name = Path(Path(first.name).name.removesuffix(".gz")).stem.lstrip(".")[-40:]
        while taken[name.casefold()]:
            taken[stem.casefold()] += 1
            name = f"{stem}-{taken[stem.casefold()]}"
        taken[name.casefold()] += 1
        yield name


def _fingerprint(files: list[File], recipe: str) -> str | None:
    if not all(Path(file.path).is_file() for file in files):
        return None
    stats = ((file, Path(file.path).stat()) for file in files)
    # ctime also moves when a file is made readable, or is replaced by a copy that keeps its date.
    stamps = [(f.name, f.label, x.st_size, x.st_mtime_ns, x.st_ctime_ns) for f, x in stats]
    return hashlib.sha256(json.dumps([recipe, stamps]).encode()).hexdigest()
