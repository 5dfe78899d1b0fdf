"""Find the themes of a collection, and write them as a codebook."""

import os
from collections.abc import Iterable, Sequence
from typing import Any

from isthmus._classify.classifier import Classifier, settings_of
from isthmus._classify.documents import Documents, as_documents
from isthmus._classify.themes.finding import Themes, find_themes
from isthmus._core.atomic import StrPath
from isthmus._core.cautions import cautions
from isthmus._core.errors import log
from isthmus._core.wording import counted
from isthmus._formats import Reader, Tally, check_distinct, check_output, writing
from isthmus._formats.entries import Row
from isthmus._jobs.fitting import Source
from isthmus._jobs.record import recording
from isthmus._models.chat import language_model
from isthmus._models.translators import open_translator
from isthmus._parallel.destinations import check_side_outputs


def themes(
    documents: StrPath | Documents,
    *more: StrPath,
    output: StrPath | None = None,
    themes: int | None = None,
    answers: StrPath | None = None,
    report: StrPath | None = None,
    lexicon: StrPath | Iterable[StrPath] = (),
    encoder: StrPath | Iterable[StrPath] | None = None,
    translator: str | None = None,
    llm: str | None = None,
    llm_url: str | None = None,
    llm_record: StrPath | None = None,
    **reading: Any,
) -> list[dict[str, Any]]:
    """Do what `isthmus themes` does, with options of the same names, and those of `read`.

    It returns the codebook's rows, of "label", "description" and "examples".
    """
    settings = settings_of(Classifier(lexicon=lexicon, encoder=encoder))
    source, reader = Source.of(documents, *more), Reader.of(**reading).unlabelled()
    book, placed, page = (os.fspath(x) if x else None for x in (output, answers, report))
    for table in (book, placed):
        check_output(table, source.names)
    check_side_outputs(book, [page], source.names, *settings.lexicon)
    check_distinct(book, placed, page)
    model, tally = language_model(llm, llm_url), Tally()
    with cautions() as cautioned, recording(model, llm_record, source.names, [book, placed, page]):
        held = source.held
        read = list(
            reader.documents(source.files) if held is None else as_documents(held, reader.columns)
        )
        for document in read:
            tally.add(document)
        tally.check()
        opened = open_translator(translator, None if translator else model)
        found = find_themes(read, themes, settings=settings, llm=model, translator=opened)
        tally.report()
    _log(found)
    rows = codebook_rows(found)
    if book:
        cells = (row | {"examples": "\n".join(row["examples"])} for row in rows)
        _write(book, ("label", "description", "examples"), cells)
    if placed:
        pairs = zip(read, found.labels, strict=True)
        _write(placed, ("id", "label"), ({"id": x.id, "label": label} for x, label in pairs))
    if page:
        from isthmus._reports.themes import write_themes_report

        write_themes_report(page, found, source.names, themes is None, llm, cautioned)
    return rows


def codebook_rows(found: Themes) -> list[Row]:
    return [
        {"label": theme.label, "description": theme.description, "examples": list(theme.examples)}
        for theme in found.themes
    ]


def _write(path: str, columns: Sequence[str], rows: Iterable[Row]) -> None:
    with writing(path, columns) as write:
        for row in rows:
            write(row)


def _log(found: Themes) -> None:
    placed = sum(theme.size for theme in found.themes)
    log.info(f"{counted(len(found.themes), 'theme')} in {counted(placed, 'document')}:")
    for theme in found.themes:
        log.info(f"{theme.size / placed:6.0%}  {theme.label}")
    if wordless := found.labels.count(None):
        log.info(f"With no words, and so in no theme: {counted(wordless, 'document')}.")
