"""The record of a run's requests to a language model, and of the responses."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error, log
from isthmus._formats import check_distinct, check_output, writing
from isthmus._models.chat import LanguageModel


@contextmanager
def recording(
    llm: LanguageModel | None,
    path: StrPath | None,
    inputs: Sequence[str],
    outputs: Iterable[StrPath | None],
) -> Iterator[None]:
    """Check `path` before the block, and write the record after it."""
    if path is not None:
        if not llm:
            raise Error("--llm-record keeps the requests to a language model. Name one with --llm.")
        if not str(path).lower().removesuffix(".gz").endswith((".jsonl", ".json")):
            raise Error(f"The record is nested JSON. End {path} in .jsonl or .json.")
        check_distinct(*outputs, path)
        check_output(path, inputs)
    yield
    if llm and path is not None:
        with writing(path, ()) as write:
            for row in llm.record():
                write(row)
        log.info(f"Wrote {path}.")
