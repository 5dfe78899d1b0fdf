"""isthmus segment"""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

import click

from isthmus._cli.inputs import input_options
from isthmus._core.records import Document

_COLUMNS = ("document", "start", "end", "text")
_ROWS_SHOWN = 20


@click.command(short_help="Cut documents into passages.")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="FILE", help="A .jsonl, .csv, .xlsx or other table.")
@click.option(
    "--method",
    type=click.Choice(("cohesion", "texttiling"), case_sensitive=False),
    default="cohesion",
    show_default=True,
)
@click.option("--encoder", metavar="NAME", help='The model that gives word vectors, or "none".')
@input_options
def segment(
    inputs: tuple[str, ...],
    output: str | None,
    method: str,
    encoder: str | None,
    reading: dict[str, Any],
) -> None:
    """Cut each document of INPUT into passages, each on one subject.

    A passage's text is the document's text from `start` up to `end`, counted in characters.
    To read a .txt file as one document, and not as one a line, add --input-format document.
    """
    from isthmus._cli.terminal import say
    from isthmus._formats import Tally, check_output, read, writing
    from isthmus._models.encoders import lookup
    from isthmus._passages.segmentation import DEFAULT

    check_output(output, inputs)
    tally, total = Tally(), 0
    documents = tally.readable(read(*inputs, **reading))
    found = lookup.first(encoder, download=False) if method == DEFAULT else None
    rows = _rows(documents, method, found and found.vectors)
    if output is None and sys.stdout.isatty():
        total = _show(rows)
        tally.check()
    else:
        with writing(output, _COLUMNS) as write:
            for row in rows:
                write(row)
                total += 1
            tally.check()
    tally.report()
    say(f"Passages: {total:,}, by {method}{' with word vectors' if found else ''}.")
    if tally.read > len(inputs) and not reading["format"] and inputs[0].lower().endswith(".txt"):
        say("Each line was a document. To cut a whole file, add --input-format document.")


def _rows(documents: Iterable[Document], method: str, vectors: Any) -> Iterator[dict[str, Any]]:
    from isthmus._core.errors import log
    from isthmus._core.progress import step
    from isthmus._passages.segmentation import segment
    from isthmus._text.language import language_of

    blank = 0
    with step("Cutting documents") as advance:
        for document in documents:
            spans = segment(document.text, language_of(document), method=method, vectors=vectors)
            for start, end in spans:
                cells = (document.id, start, end, document.text[start:end])
                yield dict(zip(_COLUMNS, cells, strict=True))
            blank += not spans
            advance(1)
    if blank:
        log.warning(f"Documents with no text, and so no passage: {blank:,}.")


def _show(rows: Iterator[dict[str, Any]]) -> int:
    """Print the first passages, and count them all."""
    from itertools import islice

    from isthmus._cli.terminal import printable, say, stdout

    shown = list(islice(rows, _ROWS_SHOWN))
    rest = sum(1 for _ in rows)
    for row in shown:
        stdout.print(printable(f"{row['document']}  {row['start']}-{row['end']}"), style="bold")
        stdout.print(printable(row["text"]), end="\n\n")
    if rest:
        say(f"... and {rest:,} more. Add -o FILE to keep them all.")
    return len(shown) + rest
