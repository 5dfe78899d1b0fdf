"""isthmus replicate"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from isthmus._cli.method_options import lexicon_option

if TYPE_CHECKING:
    from isthmus._replications.findings import Replication


@click.command(short_help="Run a paper's experiments again, on other data.")
@click.argument("paper", type=click.Choice(["ling2008", "wu2008"], case_sensitive=False))
@click.argument("data", type=click.Path(exists=True, file_okay=False))
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--report", metavar="FILE.html", help="Also write a page with the figures.")
@lexicon_option
def replicate(
    paper: str, data: str, as_json: bool, report: str | None, lexicon: tuple[str, ...]
) -> None:
    """Run a paper's experiments on DATA, and say which of its claims hold there.

    For ling2008, DATA has a folder for each task, with train.jsonl (English), target.jsonl
    (Chinese) and gold.jsonl. For wu2008, it has one for each topic, with en.jsonl and zh.jsonl.
    """
    from isthmus._core.errors import Error
    from isthmus._formats import check_replaceable
    from isthmus._models.lexicons.sources import open_lexicon
    from isthmus._replications import findings, ling, wu

    if report:
        check_replaceable(report, [*map(str, Path(data).glob("**/*.jsonl"))])
    opened = open_lexicon(lexicon)
    if not (opened.table("zh", "en") and opened.table("en", "zh")):
        raise Error("The lexicon does not join Chinese and English. Give one that does, or none.")
    found = {"ling2008": ling, "wu2008": wu}[paper].replicate(Path(data), opened)
    if report:
        findings.write_report(report, found, data)
    if as_json:
        click.echo(json.dumps(asdict(found)))
    else:
        _show(found)


def _show(found: "Replication") -> None:
    from isthmus._cli.terminal import printable, stdout, table

    stdout.print(found.title, style="bold")
    stdout.print(printable(found.setting))
    for each in [*found.tables, *(figure.as_table() for figure in found.figures)]:
        if not each.detail:
            shown = table(each.headers, each.texts(), numeric=each.numeric)
            shown.collapse_padding = True
            stdout.print(f"\n{each.title}", style="bold")
            stdout.print(shown)
    stdout.print("\nThe paper's claims, on this data", style="bold")
    for claim in found.claims:
        stdout.print(f"{claim.verdict.upper():>13}  {claim.claim}", soft_wrap=True)
        stdout.print(f"{'':>13}  {claim.evidence}", style="dim", soft_wrap=True)
