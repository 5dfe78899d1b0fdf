"""What `classify` and `predict` share: their options, and how answers are given."""

import sys
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from isthmus._formats import Tally
    from isthmus._parallel.runs import Run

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
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def on_screen(output: str | None) -> bool:
    return output is None and sys.stdout.isatty()


def give_answers(run: "Run", output: str | None) -> "Tally":
    """Write the answers to the output or the pipe, or show the first of them on the terminal."""
    if not on_screen(output):
        return run.save(output)
    shown: list[Mapping[str, Any]] = []
    tally = run.stream(lambda row: shown.extend([row][: _ROWS_SHOWN - len(shown)]))
    _show(shown, tally.read + tally.unreadable)
    return tally


def _show(answers: list[Mapping[str, Any]], total: int) -> None:
    from rich.cells import cell_len, set_cell_size

    from isthmus._cli.terminal import say, stdout, table
    from isthmus._formats.spool import glossed

    rows = []
    for answer in answers:
        text = " ".join(answer["text"][: 4 * _TEXT_WIDTH].split())
        if cell_len(text) > _TEXT_WIDTH:
            text = set_cell_size(text, _TEXT_WIDTH - 1) + "…"
        note = answer.get("reason") or glossed(answer.get("words", ())[:3])
        confidence = "" if answer["confidence"] is None else f"{answer['confidence']:.2f}"
        rows.append((answer["id"], f"{text}\n{note}".strip(), answer["label"] or "-", confidence))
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
