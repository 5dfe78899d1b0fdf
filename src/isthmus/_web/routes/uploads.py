"""Files from the page: documents, labelled examples and codebooks, and a look at them first."""

import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request

from isthmus._core import progress
from isthmus._core.errors import Error
from isthmus._core.records import Document, clean
from isthmus._formats import Reader, Tally, as_text
from isthmus._formats.files import File
from isthmus._formats.labels.codebooks import placed_codebook
from isthmus._formats.tables.columns import NoColumn
from isthmus._jobs.topics.background import Step, Steps, noting
from isthmus._web.cards import head
from isthmus._web.wording import for_page
from isthmus._workspace.inputs import origin_of, read_input
from isthmus._workspace.opened import OpenWorkspace
from isthmus._workspace.store.aspects import import_codebook
from isthmus._workspace.store.examples import add_examples
from isthmus._workspace.store.topics import topic_with_id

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
    encoding: str = "",
) -> Reader:
    return Reader.of(
        text=text, label=label, id=id or None, lang=lang or None, encoding=encoding or None
    )


Upload = Annotated[File, Depends(_upload)]
Reading = Annotated[Reader, Depends(_reader)]
Topic = Annotated[int, Query(ge=0, lt=2**53)]


def upload_routes(workspace: OpenWorkspace) -> APIRouter:
    routes, steps = APIRouter(), Steps()

    def reported(
        file: File, reader: Reader, add: Callable[[list[Document]], int]
    ) -> dict[str, Any]:
        with progress.shown_by(steps), noting() as notes:
            tally = Tally()
            documents = read_input([file], reader, tally)
            tally.check()
            if not any(document.text.strip() for document in documents):
                raise Error(f"{file.name} has no text.")
            new = add(documents)
            if tally.unreadable:
                tally.report()
        return {"read": tally.read, "new": new, "notes": list(map(for_page, notes))}

    def add(file: File, reader: Reader, whole: bool, replaced: str | None) -> dict[str, Any]:
        def store(documents: list[Document]) -> int:
            if not whole:
                with progress.step("Loading the multilingual model, which is downloaded once"):
                    workspace.retriever.vectors()
            origin, is_replacing = origin_of(file.name, documents, reader), bool(replaced)
            segmenter = "none" if whole else "cohesion"
            return workspace.add(
                documents, segmenter, replaced, origin, replace=is_replacing, prune=is_replacing
            )

        return reported(file, reader.unlabelled(), store)

    @routes.get("/progress")
    async def adding_progress() -> Step | None:
        return steps.outermost()

    @routes.post("/example")
    def add_example() -> dict[str, Any]:
        return add(_EXAMPLE, Reader(), False, None)

    @routes.post("/upload/preview")
    def preview(file: Upload, reader: Reading, labelled: bool = False) -> dict[str, Any]:
        with noting():
            return _preview(file, reader if labelled else reader.unlabelled())

    @routes.post("/upload/documents")
    def documents(
        file: Upload, reader: Reading, whole: bool = False, replace: str | None = None
    ) -> dict[str, Any]:
        return add(file, reader, whole, replace and clean(replace))

    @routes.post("/upload/examples")
    def examples(file: Upload, reader: Reading, topic: Topic) -> dict[str, Any]:
        def store(documents: list[Document]) -> int:
            with workspace.store.writing() as db:
                return add_examples(db, topic_with_id(db, topic), documents, file.name)

        return reported(file, reader, store)

    @routes.post("/upload/codebook")
    def codebook(file: Upload, reader: Reading, topic: Topic) -> dict[str, Any]:
        with noting() as notes:
            book = placed_codebook(reader.rows([file]), file.name)
            with workspace.store.writing() as db:
                import_codebook(db, topic_with_id(db, topic), book)
        return {
            "read": len(book.labels),
            "new": len(book.labels),
            "notes": list(map(for_page, notes)),
        }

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
