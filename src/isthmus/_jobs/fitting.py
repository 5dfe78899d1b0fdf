"""Read what a run learns from: all of the labelled set, and a sample of the target."""

import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, Self

from isthmus._classify.aids import NO_AIDS, Aids
from isthmus._classify.choices import Settings
from isthmus._classify.codebooks import as_codebook, codebook_in, codebook_in_frame
from isthmus._classify.corrections import Corrections
from isthmus._classify.documents import as_documents
from isthmus._classify.fitting import Fit, fit
from isthmus._classify.methods import TABLE
from isthmus._core.atomic import temporary_writes
from isthmus._core.codebook import Codebook
from isthmus._core.errors import Error, log
from isthmus._core.labels import label_key
from isthmus._core.records import Document
from isthmus._formats import Reader, Tally, find_files
from isthmus._formats.files import File
from isthmus._formats.labels.reading import read_labels
from isthmus._formats.tables.columns import as_text, find_column
from isthmus._parallel.sampling import Sample, draw

_HEAD = 1_000  # labelled rows in which a named column has to show


def paths_in(*given: Any) -> list[str]:
    """Those of the inputs that name files, also in a list of their own."""
    flat = (x for each in given for x in (each if isinstance(each, list | tuple) else [each]))
    return [os.fspath(each) for each in flat if isinstance(each, str | os.PathLike)]


@dataclass(frozen=True)
class Source:
    """Either `files`, which `names` stand for, or what is `held` in memory."""

    names: Sequence[str] = ()
    files: Sequence[File] = ()
    held: Any = None

    @classmethod
    def of(cls, *given: Any) -> Self:
        if all(isinstance(each, str | os.PathLike) for each in given):
            return cls(paths_in(*given), find_files(given))
        if len(given) > 1:
            raise Error("Give the target as files, or as one data frame or list of documents.")
        if isinstance(given[0], list | tuple) and given[0] and all(map(_is_file, given[0])):
            return cls.of(*given[0])
        return cls(held=given[0])

    @contextmanager
    def rereadable(self) -> Iterator[Self]:
        """The same, with a temporary copy in the place of standard input or a pipe."""
        with tempfile.TemporaryDirectory(prefix="isthmus-") as folder:
            files = [
                _copy(file, Path(folder, str(number))) if file.is_stream else file
                for number, file in enumerate(self.files)
            ]
            yield replace(self, files=files)


def codebook_of_run(
    given: Any, train: Source, reader: Reader, method: str
) -> tuple[Codebook, Source | None]:
    """The codebook, which `train` itself may be, and the examples if it is not."""
    if book := as_codebook(given, reader):
        return book, train
    book = _codebook_in(train, reader, method)
    return (book, None) if book else (Codebook(), train)


def fit_sources(
    settings: Settings,
    reader: Reader,
    train: Source | None,
    target: Source,
    book: Codebook,
    corrected: Any,
    watch: Callable[[Document], None] | None,
    aids: Aids = NO_AIDS,
) -> tuple[dict[str, Fit], Sample]:
    """`watch` is shown each document of the target, which is read once for all purposes."""
    variables = list(book.by_variable())
    corrections = Corrections(corrected, reader, variables)
    own = reader.unlabelled() if book.variables else reader
    own = replace(own, columns=replace(own.columns, language=None))  # that is the target's
    examples = iter(_examples(train, own) if train else ())
    head = list(islice(examples, _HEAD))
    _check_labels_found(head, book)

    def see(document: Document) -> Document:
        if watch:
            watch(document)
        return corrections.see(document)

    def whole() -> Iterator[Document]:
        return reader.unlabelled().documents(target.files)

    if target.held is None:
        # Corrected and empty documents leave the sample, which is then still full.
        size = TABLE[settings.method].target + len(corrections) + 1
        sample = draw(
            reader.unlabelled(), target.files, size, see if corrections or watch else None
        )
    else:
        sample = Sample(
            list(map(see, as_documents(target.held, reader.unlabelled().columns))), True
        )
    _check_target(sample, target)
    named = reader.columns if train else replace(reader.columns, label=())
    named.check_named(each.fields for each in [*head, *sample.documents])
    ticked = set(reader.columns.label) if len(reader.columns.label) > 1 else set()
    labels = read_labels(chain(head, examples), reader, variables=variables, noun="Example")
    found = fit(
        chain(labels, corrections.found()),
        sample.documents,
        book,
        settings=replace(settings, multi_label=True) if ticked else settings,
        is_sample=not sample.whole,
        aids=replace(aids, whole=sample.documents.copy if sample.whole else whole),
    )
    if settings.method == "auto" and not aids.translator:
        from isthmus._jobs.large_targets import with_tutoring

        found = with_tutoring(found, reader.unlabelled(), target.files, sample)
    if len(tags := [x for own in found.values() for x in own.training.labels]) < len(ticked):
        log.warning(f"A column with no 1 in it is no tag. The tags are: {', '.join(tags)}.")
    return found, sample


def _is_file(item: Any) -> bool:
    """In a list, a string is a text, unless there is a file of that name."""
    return isinstance(item, os.PathLike) or (isinstance(item, str) and os.path.isfile(item))  # noqa: PTH113


def _codebook_in(train: Source, reader: Reader, method: str) -> Codebook | None:
    if train.held is not None:
        return codebook_in_frame(train.held, reader, method)
    if len(train.files) > 1 or train.files[0].in_folder:
        return None
    return codebook_in(reader.rows(train.files), train.files[0].name, reader, method)


def _examples(train: Source, reader: Reader) -> Iterable[Document]:
    tally, held = Tally(), train.held
    yield from tally.readable(
        reader.documents(train.files) if held is None else as_documents(held, reader.columns)
    )
    tally.check()
    if tally.unreadable or tally.omissions:
        tally.report("training row")


def _check_labels_found(examples: Sequence[Document], book: Codebook) -> None:
    """Beside a codebook, examples whose label column has an unusual name would pass for text."""
    if any(each.label or each.labels for each in examples):
        return
    known = set(map(label_key, book.labels))
    cells = ((name, as_text(cell)) for each in examples for name, cell in each.fields.items())
    hits = Counter(name for name, cell in cells if label_key(cell) in known)
    for name, count in hits.most_common():
        if 2 * count > len(examples) and not find_column([name], "id"):
            raise Error(
                f"The examples have no labels, but their column {name!r} holds the codebook's. "
                "Name it with --label-column."
            )


def _check_target(sample: Sample, target: Source) -> None:
    if not sample.documents:
        name = target.files[0].name if target.files else "The target"
        raise Error(f"{name} holds no documents to label. Check that it is the right one.")
    tally = Tally()
    next(tally.readable(sample.documents), None)
    tally.check()


def _copy(file: File, path: Path) -> File:
    with file.open() as source, temporary_writes(), path.open("wb") as copy:
        shutil.copyfileobj(source, copy)
    return replace(file, path=str(path))
