"""Files from the page: a look at their first rows, and the change that each would make."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request

from isthmus._core.errors import Error
from isthmus._core.records import clean
from isthmus._formats import Reader, Tally, as_text
from isthmus._formats.files import File
from isthmus._formats.labels.codebooks import placed_codebook
from isthmus._formats.tables.columns import NoColumn
from isthmus._jobs.topics import changes
from isthmus._jobs.topics.background import noting
from isthmus._web.cards import head
from isthmus._web.proposals import EXPIRED, Proposal, Proposals
from isthmus._web.routes import Clean, Flag, MaybeText, Number, Text
from isthmus._web.study import Study
from isthmus._web.wording import for_page
from isthmus._workspace.inputs import origin_of, read_input
from isthmus._workspace.records import Outdated
from isthmus._workspace.store.documents import Input

_EXAMPLE = File("The example", str(Path(__file__).parent.with_name("example.jsonl")))
_PREVIEWED = 4  # rows
_SHOWN = 240  # characters of a text in a preview


async def _upload(request: Request, name: str, one: bool = False) -> AsyncIterator[File]:
    """`name` tells the format and the source, and is never part of a path.

    With `one`, a text file is one document, and not one a line.
    """
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        with path.open("wb") as stream:
            async for chunk in request.stream():
                stream.write(chunk)
        yield File(clean(name), str(path), one)


def _reader(
    text: Annotated[list[str] | None, Query()] = None,
    label: Annotated[list[str] | None, Query()] = None,
    id: str = "",
    lang: str = "",
    language: str = "",
    encoding: str = "",
) -> Reader:
    return Reader.of(
        text=text,
        label=label,
        id=id or None,
        lang=lang or None,
        language=language or None,
        encoding=encoding or None,
    )


Upload = Annotated[File, Depends(_upload)]
Reading = Annotated[Reader, Depends(_reader)]
Topic = Annotated[int, Query(ge=0, lt=2**53)]


def upload_routes(study: Study, proposals: Proposals) -> APIRouter:
    routes = APIRouter()

    @lru_cache(2)
    def gathered(batch: str) -> list[tuple[Input, list[str]]]:
        """Files come one a request, each with its own columns, and make one change together."""
        return []

    def read(file: File, reader: Reader) -> tuple[Input, list[str]]:
        with study.working() as notes:
            tally = Tally()
            documents = read_input([file], reader, tally)
            tally.check()
            if not any(document.text.strip() for document in documents):
                raise Error(f"{file.name} has no text.")
            if tally.unreadable or tally.omissions:
                tally.report()
        return Input(documents, origin_of(file.name, documents, reader)), notes

    @routes.post("/example")
    def add_example() -> None:
        example, _ = read(_EXAMPLE, Reader().unlabelled())
        with study.working():
            operation = changes.add_documents(study.workspace, [example], "cohesion")
            study.workspace.apply(operation._replace(description="Load the example"))

    @routes.post("/upload/preview")
    def preview(file: Upload, reader: Reading, labelled: bool = False) -> dict[str, Any]:
        with noting():
            return _preview(file, reader if labelled else reader.unlabelled())

    @routes.post("/upload/documents")
    def gather(file: Upload, reader: Reading, batch: str) -> None:
        gathered(batch).append(read(file, reader.unlabelled()))

    @routes.post("/propose/documents")
    def documents(
        batch: Text,
        files: Number,
        whole: Flag = False,
        replaces: MaybeText = None,
        apart: Flag = False,
    ) -> Proposal:
        if not 0 < files == len(given := gathered(batch)):
            raise Outdated(EXPIRED)
        inputs = [replace(each, replaces=replaces, apart=apart) for each, _ in given]
        operation = changes.add_documents(study.workspace, inputs, "none" if whole else "cohesion")
        return proposals.offer(operation, [note for _, notes in given for note in notes])

    @routes.post("/upload/examples")
    def examples(file: Upload, reader: Reading, topic: Topic) -> Proposal:
        given, notes = read(file, reader)
        return proposals.offer(changes.add_examples(topic, given.documents, file.name), notes)

    @routes.post("/upload/codebook")
    def codebook(file: Upload, reader: Reading, topic: Topic) -> Proposal:
        with noting() as notes:
            book = placed_codebook(reader.rows([file]), file.name)
        return proposals.offer(changes.import_codebook(topic, book, f"Bring {file.name}"), notes)

    @routes.post("/upload/labels")
    def labels(
        file: Upload, reader: Reading, topic: Topic, coder: Clean = "", force: bool = False
    ) -> Proposal:
        with noting() as notes:
            rows = [row for _, row in reader.rows([file])]
        return proposals.offer(changes.import_labels(topic, rows, coder, force), notes)

    return routes


def _preview(file: File, reader: Reader) -> dict[str, Any]:
    """The first rows, and what would be made of them. The rows come even if no text is found."""
    rows: list[Any] = []
    documents, problem, roles = [], None, None
    with suppress(Error):
        rows.extend(row for _, row in islice(reader.rows([file]), _PREVIEWED))
    try:
        documents = list(islice(reader.documents([file]), _PREVIEWED))
        problem = None if documents else f"{file.name} has no text."
    except Error as error:
        problem = for_page(str(error))
    columns = list(dict.fromkeys(name for row in rows for name in row))
    with suppress(NoColumn):
        roles = reader.columns.roles(rows[0]) if rows else None
    return {
        "columns": list(map(clean, columns)),
        "rows": [[head(clean(as_text(row.get(x))), _SHOWN) for x in columns] for row in rows],
        "text": roles.text if roles else reader.columns.text,
        "label": roles.label if roles else reader.columns.label,
        "texts": [for_page(x.problem) if x.problem else head(x.text, _SHOWN) for x in documents],
        "problem": problem,
    }
