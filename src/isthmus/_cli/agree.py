"""isthmus agree"""

import json
from typing import Any

import click

from isthmus._cli.sheets import json_option, report_option, sheet_options, show, variable_option


@click.command(short_help="Measure how far coders agree: Krippendorff's alpha, and kappa.")
@click.argument("sheets", metavar="SHEET...", nargs=-1, required=True)
@click.option(
    "-o", "--output", metavar="FILE", help="Write the disagreements as a sheet to settle."
)
@json_option
@report_option
@variable_option
@click.option(
    "--scale",
    type=click.Choice(["nominal", "ordinal", "tags"]),
    help="Default: as the codebook says, or tags if a cell has several, or nominal.",
)
@click.option("--order", metavar="LOW;...;HIGH", help="The labels of an ordinal scale.")
@sheet_options("SHEET")
def agree(sheets: tuple[str, ...], as_json: bool, order: str | None, **given: Any) -> None:
    """Compare the labels of several coders, matched by id. Gaps are allowed.

    Give a SHEET for each coder, or one with a column `coder`. A model's answers may be one of them.
    """
    from isthmus._cli.terminal import printable, say
    from isthmus._jobs import agree as job
    from isthmus._reports.checks import agreement_cells

    found = job.measure_agreement(sheets, order=order or (), **given)
    if as_json:
        click.echo(json.dumps(job.as_json(found)))
    for number, (name, result) in enumerate(() if as_json else found.items()):
        headline = (
            f"Alpha{name and f' for {name}'} ({result.scale}): "
            f"{result.alpha or 'undefined, as only one label was given'}. Coders: "
            f"{len(result.coders):,}. Labelled twice or more: {result.items:,}, of which in "
            f"dispute: {len(result.disagreements):,}."
        )
        click.echo("\n" * bool(number) + printable(headline))
        for cells in agreement_cells(result):
            show(*cells)
    if output := given["output"]:
        say(f"Wrote {output}. Fill it in, and give it with the coders' sheets: it overrules them.")
