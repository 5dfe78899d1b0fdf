"""What `classify` and `predict` share: their options, and how answers are given."""

import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import click

from isthmus._core.records import Document, Prediction

if TYPE_CHECKING:
    from isthmus._formats import Tally

_ROWS_SHOWN = 30
_TEXT_WIDTH = 44

_OPTIONS = (
    click.option(
        "-o",
        "--output",
        metavar="FILE",
        help="A .jsonl, .json, .csv, .tsv, .xlsx or .parquet file.",
    ),
    click.option("--allow-none", is_flag=True, help="Answer null where no label fits."),
    click.option("--explain", is_flag=True, help="Add each answer's strongest words, glossed."),
    click.option("--keep-columns", is_flag=True, help="Keep the input's columns in the output."),
)


def answer_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def give_answers(
    answers: Iterable[tuple[Document, Prediction]], output: str | None, *, keep_columns: bool
) -> "Tally":
    """Write the answers to the file or the pipe, or show the first of them on the terminal."""
    from isthmus._formats import ANSWER_COLUMNS, Tally, answer_row, writing

    tally = Tally()
    if output is None and sys.stdout.isatty():
        shown = []
        for document, prediction in answers:
            tally.add(document, prediction)
            shown += [(document, prediction)][: _ROWS_SHOWN - len(shown)]
        tally.check()
        _show(shown, tally.read + tally.unreadable)
        return tally
    with writing(output, ANSWER_COLUMNS) as write:
        for document, prediction in answers:
            tally.add(document, prediction)
            write(answer_row(document, prediction, keep_columns=keep_columns))
        tally.check()
    return tally


def _show(answers: list[tuple[Document, Prediction]], total: int) -> None:
    from rich.cells import cell_len, set_cell_size

    from isthmus._cli.terminal import say, stdout, table

    rows = []
    for document, prediction in answers:
        text = " ".join(document.text[: 4 * _TEXT_WIDTH].split())
        if cell_len(text) > _TEXT_WIDTH:
            text = set_cell_size(text, _TEXT_WIDTH - 1) + "…"
        words = [
            f"{word['word']} ({word['gloss']})" if word["gloss"] else word["word"]
            for word in (prediction.words or ())[:3]
        ]
        note = prediction.reason or ", ".join(words)
        confidence = "" if prediction.confidence is None else f"{prediction.confidence:.2f}"
        rows.append((document.id, f"{text}\n{note}".strip(), prediction.label or "-", confidence))
    stdout.print(table(("id", "text", "label", "confidence"), rows, numeric=1))
    if total > len(rows):
        say(f"... and {total - len(rows):,} more. Add -o FILE to keep them all.")
    say("")


def summarise_answers(tally: "Tally", labels: Iterable[str]) -> None:
    from isthmus._cli.terminal import say

    tally.report()
    if answered := tally.labels.total():
        ranked = sorted(labels, key=lambda label: -tally.labels[label])
        say("Class shares: " + ", ".join(f"{x} {tally.labels[x] / answered:.0%}" for x in ranked))


def summarise_fit(summary: Mapping[str, Any]) -> None:
    from isthmus._cli.terminal import say

    learned = f"{sum(summary['labels'].values()):,} labelled documents"
    learned += f" ({', '.join(summary['labelled_languages'])})"
    learned += f" and {summary['unlabelled']:,} unlabelled"
    if summary["without_label"]:
        learned += f", {summary['without_label']:,} of them rows of TRAIN with no label"
    say(f"Method {summary['method']} learned from {learned}.")
    say(f"Bridges: {', '.join(summary['bridges']) or 'none needed'}.")
    for lang, share in summary["coverage"].items():
        say(f"The lexicon covered {share:.0%} of the words in {lang}.")
    if summary["changed"] is not None:
        say(f"Answers changed by adaptation: {summary['changed']:,}.")
