"""What `classify` and `predict` share: their options, and how answers are given."""

import sys
from collections.abc import Callable, Mapping
from functools import wraps
from inspect import signature
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from isthmus._formats import Tally
    from isthmus._jobs.answers import Delivery
    from isthmus._parallel.runs import LabellingPass

_ROWS_SHOWN = 30
_TEXT_WIDTH = 44

_OPTIONS = (
    click.option(
        "-o",
        "--output",
        metavar="FILE",
        help="A .jsonl, .json, .csv, .tsv, .xlsx or .parquet file, "
        "or a folder for one output per input file.",
    ),
    click.option("--allow-none", is_flag=True, help="Answer null where no label fits."),
    click.option("--explain", is_flag=True, help="Add each answer's strongest words, glossed."),
    click.option("--keep-columns", is_flag=True, help="Keep the input's columns in the output."),
    click.option(
        "--jobs",
        metavar="N",
        type=click.IntRange(1),
        help="Processes to use. Default: one a core, if the input is large.",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
)


def answer_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options, and pass them to the command as `deliver`."""

    @wraps(command)
    def gathered(*arguments: Any, **options: Any) -> Any:
        own = {name: options.pop(name) for name in signature(_delivery).parameters}
        return command(*arguments, deliver=_delivery(**own), **options)

    decorated: Callable[..., Any] = gathered
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated


def on_screen(output: str | None) -> bool:
    return output is None and sys.stdout.isatty()


def _delivery(
    output: str | None,
    allow_none: bool,
    explain: bool,
    keep_columns: bool,
    jobs: int | None,
    scheduler: str | None,
) -> "Delivery":
    """To the output or the pipe. A terminal is shown the first answers."""
    from isthmus._jobs.answers import Delivery
    from isthmus._parallel.labelling import Options

    shown = on_screen(output)
    options = Options(allow_none, explain, keep_columns, with_text=shown)
    return Delivery(output, options, jobs, scheduler, _show_first if shown else None)


def _show_first(labelling: "LabellingPass") -> "Tally":
    shown: list[Mapping[str, Any]] = []
    tally = labelling.stream(lambda row: shown.extend([row][: _ROWS_SHOWN - len(shown)]))
    _show(shown, tally.read + tally.unreadable)
    return tally


def _show(answers: list[Mapping[str, Any]], total: int) -> None:
    from rich.cells import cell_len, set_cell_size

    from isthmus._cli.terminal import say, stdout, table
    from isthmus._formats.outputs.spool import glossed

    rows = []
    for answer in answers:
        text = " ".join(answer["text"][: 4 * _TEXT_WIDTH].split())
        if cell_len(text) > _TEXT_WIDTH:
            text = set_cell_size(text, _TEXT_WIDTH - 1) + "…"
        note = answer.get("reason") or glossed(answer.get("words", ())[:3])
        confidence = "" if answer["confidence"] is None else f"{answer['confidence']:.2f}"
        label = "; ".join(answer.get("labels", ())) or answer["label"] or "-"
        confidence = "person" if answer.get("by") == "person" else confidence
        rows.append((answer["id"], f"{text}\n{note}".strip(), label, confidence))
    stdout.print(table(("id", "text", "label", "confidence"), rows, numeric=1))
    if total > len(rows):
        say(f"... and {total - len(rows):,} more. Add -o FILE to keep them all.")
    say("")
