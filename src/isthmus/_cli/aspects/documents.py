"""isthmus aspects add | recut | remove"""

import os
from collections import defaultdict
from pathlib import Path
from typing import Any

import click

from isthmus._cli.aspects.options import (
    contents,
    existing,
    segmenter_option,
    workspace_argument,
)
from isthmus._cli.inputs import input_options
from isthmus._cli.method_options import one_encoder_option
from isthmus._core.errors import log
from isthmus._core.records import Document, clean


@click.command(short_help="Add documents, creating the workspace if need be.")
@workspace_argument
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("--replace", is_flag=True, help="Let a changed document replace its earlier text.")
@click.option("--source", metavar="NAME", help="Record this as the source. Default: INPUT.")
@segmenter_option
@one_encoder_option
@input_options
def add(
    path: str,
    inputs: tuple[str, ...],
    source: str | None,
    replace: bool,
    segmenter: str,
    encoder: Any,
    reading: dict[str, Any],
) -> None:
    """Cut the documents of INPUT into passages, and add them to WORKSPACE with their columns.

    A document that is already there is passed over.
    """
    from isthmus._core.wording import counted
    from isthmus._formats import Reader, Tally, find_files
    from isthmus._jobs.topics.changes import add_documents
    from isthmus._jobs.topics.workspace import applied
    from isthmus._workspace.inputs import origin_of, read_input
    from isthmus._workspace.opened import OpenWorkspace
    from isthmus._workspace.store.documents import Input

    if Path(path).exists():
        OpenWorkspace(path)  # some other file is refused at once, but bad input creates nothing
    reader, tally, given = Reader.of(**reading), Tally(), defaultdict[str, list[Document]](list)
    for name in inputs:
        given[clean(os.path.normpath(source or name))] += read_input(
            find_files([name]), reader, tally
        )
    tally.check()
    workspace = OpenWorkspace(path, encoder=encoder)
    tally.report()
    batch = [
        Input(
            new,
            origin_of(clean(os.path.normpath(inputs[0])) if source else name, new, reader, path),
            source=name if source else None,
            update=replace,
        )
        for name, new in given.items()
    ]
    added = applied(workspace, add_documents(workspace, batch, segmenter)).new_documents
    if any(document.label for new in given.values() for document in new):
        log.info(f"To use INPUT's labels, run: isthmus aspects label {path} TOPIC --from INPUT")
    if tally.read > len(inputs) and not reading["format"] and inputs[0].lower().endswith(".txt"):
        log.info("Each line was a document. To keep a file whole, add --input-format document.")
    log.info(f"Added {counted(added, 'new document')}. {contents(path)}")


@click.command(short_help="Cut the documents into passages anew.")
@workspace_argument
@segmenter_option
@one_encoder_option
def recut(path: str, segmenter: str, encoder: str | None) -> None:
    """Cut every document anew. Each label stays on the characters that it was given to."""
    workspace = existing(path, encoder=encoder)
    workspace.recut(segmenter=segmenter)
    log.info(contents(path))


@click.command(short_help="Remove documents.")
@workspace_argument
@click.argument("ids", metavar="[DOCUMENT]...", nargs=-1)
@click.option("--source", metavar="INPUT", help="Only documents added from this; with no id, all.")
@click.option("--force", is_flag=True, help="Remove documents that have labels, and the labels.")
def remove(path: str, ids: tuple[str, ...], source: str | None, force: bool) -> None:
    """Remove the documents with these ids."""
    existing(path).remove(ids, source=source and os.path.normpath(source), force=force)
    log.info(contents(path))


@click.command(short_help="Take back the last import or change.")
@workspace_argument
def undo(path: str) -> None:
    """Take back the last import, replacement or change to a topic. The last ten are kept."""
    log.info(f"Undone: {existing(path).undo()}. {contents(path)}")
