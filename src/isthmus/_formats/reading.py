"""From files to documents, in two steps, so that other processes can take the second."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error
from isthmus._core.language_codes import checked_language
from isthmus._core.records import Document
from isthmus._formats.decoding import Decoding
from isthmus._formats.entries import Entry, Row, Unreadable
from isthmus._formats.files import File, find_files
from isthmus._formats.recognition import FORMATS, open_entries
from isthmus._formats.repair import cell_text, repaired
from isthmus._formats.tables.answer_sheets import labelled_by
from isthmus._formats.tables.columns import Columns, NoColumn, as_text
from isthmus._formats.tables.guesses import checked
from isthmus._formats.tables.nesting import field
from isthmus._formats.tables.posts import full_text, joined_pieces
from isthmus._formats.tables.tags import NotATick, label_and_tags

_USUAL = Columns()


class Record(NamedTuple):
    """The `number`th record of a file, not yet parsed. It is cheap to make and to pickle."""

    file: File
    number: int
    entry: Entry
    columns: Columns
    strict: bool

    def document(self) -> Document:
        file, number, entry, columns, strict = self
        fallback = f"{file.name}:{number}" if entry.place else file.name
        try:
            return row_document(entry.row(), columns, fallback, file.label, is_page=entry.is_page)
        except (Unreadable, NoColumn, NotATick) as error:
            problem = _problem(file, entry.place, error)
            if strict or isinstance(error, NotATick):
                raise Error(problem) from error
            return Document("", id=fallback, problem=problem)


def row_document(
    row: Mapping[str, Any],
    columns: Columns,
    fallback_id: str | None,
    folder_label: str | None = None,
    *,
    is_page: bool = False,
) -> Document:
    """Raises NoColumn or NotATick, to which the caller adds where the row is.

    The text of a page has been taken out of its HTML already.
    """
    texts, id, labels, lang, is_guess, fuller = columns.roles(row)
    label, tags = label_and_tags(row, labels)
    cells = [_cell(row, name, "\n") for name in texts]
    if fuller:
        cells[-1] = full_text(row, cells[-1], fuller)
    cells = list(map(repaired if is_page else cell_text, cells))
    if is_guess and len(cells) > 1 and cells[1].startswith(cells[0].rstrip(". …")):
        del cells[0]  # the body has its title already
    return Document(
        "\n\n".join(filter(None, cells)),
        id=(id and _cell(row, id).strip()) or fallback_id,
        label=label or (folder_label if tags is None else None),
        labels=tags,
        lang=columns.language or (lang and _cell(row, lang).strip()) or None,
        fields=row,
        by=labelled_by(row, labels),
    )


def _cell(row: Mapping[str, Any], name: str, joint: str = ", ") -> str:
    value = field(row, name)
    if isinstance(value, str):
        return value
    if not isinstance(value, list):
        return as_text(value)
    pieces = joined_pieces(value)
    return joint.join(map(as_text, value)) if pieces is None else pieces


def _where(file: File, place: str) -> str:
    return f"{file.name}, {place}" if place else file.name


def _problem(file: File, place: str, error: Error) -> str:
    return f"{_where(file, place)}: {str(error).removesuffix('.')}."


@dataclass(frozen=True, slots=True)
class Reader:
    """The options of `read`."""

    columns: Columns = _USUAL
    decoding: Decoding = Decoding()  # noqa: RUF009 (frozen)
    format: str | None = None
    strict: bool = False

    @classmethod
    def of(
        cls,
        *,
        text: str | Sequence[str] | None = None,
        id: str | None = None,
        label: str | Sequence[str] | None = None,
        lang: str | None = None,
        language: str | None = None,
        encoding: str | None = None,
        format: str | None = None,
        strict: bool = False,
    ) -> "Reader":
        if format is not None and format not in FORMATS:
            raise Error(f"There is no format {format!r}. Choose from: {', '.join(FORMATS)}.")
        language = language and checked_language(language)
        return cls(
            Columns(_several(text), id, _several(label), lang, language=language),
            Decoding(encoding),
            format,
            strict,
        )

    def where_fitting(self) -> "Reader":
        """For options shared by unlike inputs: each applies only to the files that it fits."""
        return replace(
            self,
            columns=replace(self.columns, optional=True),
            decoding=replace(self.decoding, or_unicode=True),
        )

    def unlabelled(self) -> "Reader":
        return replace(self, columns=replace(self.columns, labelled=False))

    def documents(self, files: Sequence[File]) -> Iterator[Document]:
        return map(Record.document, self.records(files))

    def rows(self, files: Iterable[File]) -> Iterator[tuple[str, Row]]:
        """Where each row is, and the row. No text column is needed; a bad row is an error."""
        for file in files:
            place = ""
            try:
                for entry in open_entries(file, self.format, self.columns, self.decoding)[1]:
                    place = entry.place
                    yield _where(file, place), entry.row()
                    place = f"after {place}"
            except Unreadable as error:
                raise Error(_problem(file, place, error)) from error

    def records(self, files: Sequence[File]) -> Iterator[Record]:
        for file in files:
            yield from self.file_records(file, alone=len(files) == 1)

    def file_records(self, file: File, *, alone: bool = False) -> Iterator[Record]:
        """Damage ends the file with a record that says so, unless it leaves nothing to read."""
        number, last = 0, ""
        try:
            own, entries = open_entries(file, self.format, self.columns, self.decoding)
            columns = self.columns if own else Columns(("text",), language=self.columns.language)
            for entry in checked(entries, columns, file.name) if own else entries:
                number, last = number + 1, entry.place
                yield Record(file, number, entry, columns, self.strict)
        except (Unreadable, NoColumn) as error:
            place = f"after {last}" if number else ""
            mistaken = isinstance(error, NoColumn) and not file.in_folder
            if mistaken or (alone and not number):
                raise Error(_problem(file, place, error)) from error
            yield Record(file, number + 1, Entry(place, Unreadable(error)), _USUAL, self.strict)


def _several(names: str | Sequence[str] | None) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names or ())


def read(
    *sources: StrPath,
    text: str | Sequence[str] | None = None,
    id: str | None = None,
    label: str | Sequence[str] | None = None,
    lang: str | None = None,
    language: str | None = None,
    encoding: str | None = None,
    format: str | None = None,
    strict: bool = False,
) -> Iterator[Document]:
    """Stream one `Document` for each row or page of the sources, in order.

    A source is a file, a folder, a glob pattern, or "-" for standard input. `text`, `id`, `label`
    and `lang` name columns that do not have a usual name, or nested fields such as "data.text".
    Several text columns are joined, and several label columns are tags, each of 0 and 1.
    `language`, `encoding` and `format` overrule detection. A record that cannot be read becomes a
    document with no text whose `problem` says where and why; with `strict` it raises `Error`.
    """
    reader = Reader.of(
        text=text,
        id=id,
        label=label,
        lang=lang,
        language=language,
        encoding=encoding,
        format=format,
        strict=strict,
    )
    return reader.documents(find_files(sources))


def read_rows(source: StrPath, *, encoding: str | None = None) -> Iterator[dict[str, Any]]:
    return (row for _, row in Reader.of(encoding=encoding).rows(find_files([source])))
