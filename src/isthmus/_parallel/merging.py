"""One output file from shards, which wait in a hidden folder beside it until all are there."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from isthmus._core.atomic import replacing
from isthmus._core.errors import log
from isthmus._formats import Reader, with_columns, writing
from isthmus._formats.entries import Row
from isthmus._formats.outputs.overwriting import note_written
from isthmus._parallel.checkpoints import CHECKPOINT_SUFFIX
from isthmus._parallel.shards import MARKERS, Shard

_JSON_TYPES = (str, bool, int, type(None))  # that come back from JSON as they went in


@contextmanager
def waiting_room(output: Path) -> Iterator[Path | None]:
    """None if another run has it. It is removed unless it holds work that a later run can use."""
    from filelock import FileLock

    folder = output.with_name(f".{output.name}.shards")
    lock = FileLock(folder / "lock", timeout=0)
    try:
        folder.mkdir(exist_ok=True)
        lock.acquire()
    except (OSError, NotImplementedError):  # a timeout is an OSError
        is_ours = False
    else:
        is_ours = True
    if not is_ours:
        yield None
        return
    keep = False
    try:
        yield folder
    except BaseException as error:
        keep = any(x.suffix in (".done", CHECKPOINT_SUFFIX) for x in (folder / MARKERS).glob("*"))
        if keep and not isinstance(error, Exception):
            log.info(f"The answers so far are in {folder}. Run the same command again to resume.")
        raise
    finally:
        lock.release()
        if not keep:
            shutil.rmtree(folder, ignore_errors=True)


def merge(
    shards: Sequence[Shard], output: str, columns: Sequence[str], kept: Reader | None
) -> None:
    """`kept` reads the inputs, if their columns were kept."""
    suffix = Path(output).suffix.lower()
    if suffix in (".jsonl", ".ndjson"):
        with replacing(output) as stream:
            for shard in shards:
                with shard.output.open("rb") as part:
                    shutil.copyfileobj(part, stream)
        note_written(output)
        return
    files = [file for shard in shards for file in shard.files] if kept else []
    with writing(output, columns, kept_from=files) as write:
        for shard in shards:
            with shard.output.open("rb") as lines:
                rows: Iterator[Row] = map(json.loads, lines)
                if kept and shard.fingerprint and suffix in (".xlsx", ".parquet"):
                    rows = _with_own_types(rows, shard, kept, columns)
                for row in rows:
                    write(row)


def _with_own_types(
    rows: Iterator[Row], shard: Shard, reader: Reader, columns: Sequence[str]
) -> Iterator[Row]:
    """JSON made text of dates, decimals and bytes, so they are read again from the input."""
    records = (record for file in shard.files for record in reader.file_records(file))
    for row in rows:
        record = next(records, None)
        if record and isinstance(fields := record.entry.content, dict):
            for name, value in with_columns(fields, {}, columns).items():
                if name in row and name != "id" and not isinstance(value, _JSON_TYPES):
                    row[name] = value
        yield row
