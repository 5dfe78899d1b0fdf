"""Label any amount of input: as one stream, or as shards that a later run need not redo."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby, islice
from operator import itemgetter
from pathlib import Path

from isthmus._core.errors import Error, log
from isthmus._core.mapping import Map
from isthmus._core.progress import Advance, step
from isthmus._core.records import Document
from isthmus._core.version import __version__
from isthmus._formats import Reader, Tally, writing
from isthmus._formats.entries import Row
from isthmus._formats.files import File
from isthmus._parallel import merging, shards
from isthmus._parallel.checkpoints import Checkpoint
from isthmus._parallel.chunks import Chunk, chunks
from isthmus._parallel.destinations import is_file, is_folder
from isthmus._parallel.labelling import Answers, Labeller
from isthmus._parallel.processes import process_map
from isthmus._parallel.shards import Shard

_SMALL_FILE = 100_000  # bytes that are redone sooner than a marker is written for them


@dataclass(frozen=True, slots=True)
class Workers:
    """`remote` workers read whole shards themselves; the others are handed chunks."""

    map: Map
    remote: bool = False


@contextmanager
def workers(jobs: int | None, scheduler: str | None) -> Iterator[Workers]:
    if jobs and scheduler:
        raise Error("Give --jobs for this machine or --scheduler for a cluster, not both.")
    if scheduler:
        from isthmus._parallel.cluster import cluster_map
    with cluster_map(scheduler) if scheduler else process_map(jobs) as spread:
        yield Workers(spread, remote=bool(scheduler))


@dataclass(frozen=True, slots=True)
class LabellingPass:
    """One pass of a model over `files`. `documents` are theirs, if they have been read already."""

    labeller: Labeller
    reader: Reader
    files: Sequence[File]
    workers: Workers
    documents: Sequence[Document] | None = None

    def save(self, output: str | None) -> Tally:
        """Write to a file, to a folder with a file for each shard, or to standard output."""
        if output is not None and is_folder(output):
            shards.check_no_others(Path(output), groups := shards.grouped(self.files))
            tally = self._to_folder(groups, Path(output))[1]
            tally.check()
            return tally
        if output and is_file(output) and (merged := self._merged(output)):
            merged.check()
            return merged
        kept_from = self.files if self.labeller.options.keep_columns else ()
        with writing(output, self.labeller.columns, kept_from=kept_from) as write:
            return self.stream(write)

    def stream(self, write: Callable[[Row], None]) -> Tally:
        """Hand over each row, in the order of the input."""
        items = self.reader.records(self.files) if self.documents is None else self.documents
        tally = Tally()
        with step("Labelling", len(self.documents or ()) or None) as advance:
            for rows, part in self.workers.map(self.labeller, chunks(items)):
                tally.merge(part)
                for row in rows:
                    write(row)
                advance(len(rows))
        tally.check()
        return tally

    def _merged(self, output: str) -> Tally | None:
        """None where there is too little work to resume, or another run is writing `output`."""
        groups = shards.grouped(self.files, small=_SMALL_FILE)
        is_small = len(groups) < 2 and sum(file.size for file in self.files) < _SMALL_FILE
        if is_small or self.documents is not None:
            return None
        with merging.waiting_room(Path(output)) as folder:
            if folder is None:
                return None
            planned, tally = self._to_folder(groups, folder)
            if tally.read or not tally.unreadable:  # else the caller refuses the input
                originals = self.reader if self.labeller.options.keep_columns else None
                merging.merge(planned, output, self.labeller.columns, originals)
            return tally

    def _to_folder(self, groups: list[list[File]], folder: Path) -> tuple[list[Shard], Tally]:
        model = hashlib.sha256(self.labeller.model_bytes).hexdigest()
        planned = shards.plan(
            groups, folder, repr((__version__, model, self.labeller.options, self.reader))
        )
        (folder / shards.MARKERS).mkdir(parents=True, exist_ok=True)
        earlier = [shard.finished() for shard in planned]
        due = [shard for shard, done in zip(planned, earlier, strict=True) if done is None]
        if len(due) < len(planned):
            log.info(f"{len(planned) - len(due):,} of {len(planned):,} shards were already done.")
        starts = [shard.journal.last() for shard in due]
        if kept := sum(start.records for start in starts if start):
            log.info(f"Resuming: {kept:,} rows of unfinished shards were already done.")
        tally = Tally()
        with step("Labelling") as advance:
            advance(kept + sum(done.read + done.unreadable for done in earlier if done))
            fresh = self._written(due, starts, advance)
            for done in earlier:
                tally.merge(done or next(fresh))
        shards.tidy(folder, planned)
        return planned, tally

    def _written(
        self, due: list[Shard], starts: list[Checkpoint | None], advance: Advance
    ) -> Iterator[Tally]:
        if self.workers.remote and len(due) > 1 and all(shard.fingerprint for shard in due):
            whole = self.workers.map(partial(_write_shard, self.labeller, self.reader), due)
            for start, tally in zip(starts, whole, strict=True):
                advance(tally.read + tally.unreadable - (start.records if start else 0))
                yield tally
            return

        def reported(numbered: tuple[int, Answers]) -> Answers:
            advance(len(numbered[1].rows))
            return numbered[1]

        # One stream of chunks keeps every worker busy, however few or uneven the shards are.
        numbered = (
            (number, chunk)
            for number, shard in enumerate(due)
            for chunk in _shard_chunks(self.reader, shard, starts[number], len(self.files) == 1)
        )
        answers = self.workers.map(partial(_answer_numbered, self.labeller), numbered)
        for number, group in groupby(answers, itemgetter(0)):
            yield due[number].write(starts[number], map(reported, group))


def _shard_chunks(
    reader: Reader, shard: Shard, start: Checkpoint | None, alone: bool = False
) -> Iterable[Chunk]:
    """The records before `start` are passed over without being parsed."""
    records = chain.from_iterable(reader.file_records(file, alone=alone) for file in shard.files)
    return chunks(islice(records, start.records if start else 0, None))


def _answer_numbered(labeller: Labeller, numbered: tuple[int, Chunk]) -> tuple[int, Answers]:
    return numbered[0], labeller(numbered[1])


def _write_shard(labeller: Labeller, reader: Reader, shard: Shard) -> Tally:
    for path in (Path(shard.files[0].path), shard.marker.parent):
        if not path.exists():
            raise Error(f"A worker cannot see {path}. Use storage that all machines share.")
    start = shard.journal.last()  # read here, since Dask may be retrying the shard
    return shard.write(start, map(labeller, _shard_chunks(reader, shard, start)))
