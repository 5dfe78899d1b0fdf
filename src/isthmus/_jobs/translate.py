"""Translate documents, and write a row for each."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from isthmus._classify.documents import Documents, as_documents
from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error, log, some
from isthmus._core.mapping import batches
from isthmus._core.records import Document
from isthmus._core.wording import counted
from isthmus._formats import Reader, Tally, check_output, writing
from isthmus._formats.entries import Row
from isthmus._formats.tally import with_columns
from isthmus._jobs.fitting import Source
from isthmus._jobs.record import recording
from isthmus._models.chat import language_model
from isthmus._models.translators import Translator, open_translator

COLUMNS = ("id", "translation")

_HELD = 20_000  # documents at once, for a program. A server's requests are all announced together.


def translate(
    documents: StrPath | Documents,
    *more: StrPath,
    output: StrPath | None = None,
    to: str = "en",
    translator: str | None = None,
    llm: str | None = None,
    llm_url: str | None = None,
    llm_record: StrPath | None = None,
    keep_columns: bool = False,
    text: str | Sequence[str] | None = None,
    id: str | None = None,
    lang: str | None = None,
    **reading: Any,
) -> list[dict[str, Any]] | None:
    """Do what `isthmus translate` does, with options of the same names. The last are `read`'s.

    Rows of "id" and "translation" are returned, unless they are written to `output`.
    """
    model = language_model(llm, llm_url)
    if (model and translator) or not (opened := open_translator(translator, model, to)):
        raise Error("Give one translator: --translator COMMAND, or --llm MODEL with --llm-url URL.")
    source = Source.of(documents, *more)
    reader = Reader.of(text=text, id=id, lang=lang, **reading).unlabelled()
    check_output(output, source.names)
    read = (
        reader.documents(source.files)
        if source.held is None
        else as_documents(source.held, reader.columns)
    )
    with recording(model, llm_record, source.names, [output]):
        rows = _rows([list(read)] if model else batches(read, _HELD), opened, keep_columns)
        if output is None:
            return list(rows)
        with writing(output, COLUMNS) as write:
            for row in rows:
                write(row)
    return None


def _rows(
    parts: Iterable[Sequence[Document]], translator: Translator, keep_columns: bool
) -> Iterator[Row]:
    tally, missing, changed, unchanged = Tally(), list[str](), 0, 0
    for part in parts:
        for document, new in zip(part, translator.translate(part), strict=True):
            tally.add(document)
            missing += [str(document.id)] * (new is None and not document.problem)
            if words := (new or "").split():
                changed += words != document.text.split()
                unchanged += words == document.text.split()
            row = dict(zip(COLUMNS, (document.id, new), strict=True))
            yield with_columns(document.fields, row) if keep_columns else row
    tally.check()
    if missing and not changed:
        raise Error(
            f"{translator.name} translated none of {counted(len(missing), 'document')}. "
            "Try it by itself, or use another."
        )
    tally.report()
    if unchanged:
        log.info(
            f"Unchanged: {counted(unchanged, 'document')}, in {translator.to} already or in a "
            "language that the translator does not know."
        )
    if missing:
        log.warning(f"No translation for {counted(len(missing), 'document')}: {some(missing)}.")
