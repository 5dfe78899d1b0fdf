"""isthmus aspects topic | label | compare"""

import json
from dataclasses import asdict
from typing import Any

import click

from isthmus._cli.aspects.options import checked, existing, variable_option, workspace_argument
from isthmus._core.errors import log

_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_encoding_option = click.option("--encoding", metavar="NAME", help="FILE's. Default: detected.")


@click.command(short_help="List, create or change topics and their aspects.")
@workspace_argument
@click.argument("name", metavar="[TOPIC]", required=False)
@click.option("--query", metavar="TEXT", help="The search that finds the topic's passages.")
@click.option(
    "--query-in",
    metavar="CODE TEXT",
    nargs=2,
    multiple=True,
    help="The search for the passages of one language. Repeat for others.",
)
@click.option(
    "--top", metavar="N", type=click.IntRange(0), help="Keep only N passages a language; 0 is all."
)
@click.option("--codebook", metavar="FILE", help="Take aspects, descriptions and parents from it.")
@click.option(
    "--multi-label/--no-multi-label", default=None, help="Let a passage have several aspects."
)
@click.option("--rename", metavar="NAME", help="Rename the topic.")
@click.option(
    "--variable", metavar="NAME", help="The one to show, change or delete. A change adds it."
)
@click.option("--aspect", metavar="NAME", multiple=True, help="Add an aspect. Repeat for more.")
@click.option("--rename-aspect", metavar="OLD NEW", nargs=2, help="Rename an aspect.")
@click.option("--merge-aspect", metavar="OLD INTO", nargs=2, help="Merge one into another.")
@click.option("--delete-aspect", metavar="NAME", help="Delete an aspect.")
@click.option("--delete", is_flag=True, help="Delete the topic.")
@click.option("--force", is_flag=True, help="Delete even what has labels, and the labels.")
@_json_option
def topic(
    path: str, name: str | None, variable: str | None, force: bool, as_json: bool, **change: Any
) -> None:
    """Show TOPIC, after any change that the options ask for. With no TOPIC, list all.

    --query, --query-in, --top, --codebook, --multi-label and --aspect create a topic that is not
    there. It takes every passage that matches or, with no query, all.
    """
    from isthmus._cli.aspects.display import show_topic, show_topics

    workspace = existing(path)
    asked = {option for option, value in change.items() if value not in (None, ())}
    asked -= set() if change["delete"] else {"delete"}
    if name is None and (asked or variable):
        raise click.UsageError("Name the TOPIC to create or change.")
    if len(dict(change["query_in"])) < len(change["query_in"]):
        raise click.UsageError("--query-in names one language twice. Put its words in one query.")
    if name is not None:
        if "delete" in asked:
            workspace.delete_topic(name, force=force, variable=variable)
            return
        if asked & {"query", "query_in", "top", "aspect", "codebook", "multi_label", "rename"}:
            name = workspace.set_topic(
                name,
                query=change["query"],
                queries=dict(change["query_in"]),
                top=change["top"],
                aspects=change["aspect"],
                codebook=change["codebook"],
                multi_label=change["multi_label"],
                rename=change["rename"],
                variable=variable,
            ).name
        for option in sorted(asked & {"rename_aspect", "merge_aspect"}, reverse=True):
            workspace.rename_aspect(
                name, *change[option], merge=option == "merge_aspect", variable=variable
            )
        if "delete_aspect" in asked:
            workspace.delete_aspect(name, change["delete_aspect"], force=force, variable=variable)
    topics = workspace.topics() if name is None else [workspace.topic(name, variable=variable)]
    if name is not None and variable is None:
        topics += [workspace.topic(name, variable=each) for each in topics[0].variables[1:]]
    if as_json:
        for each in topics:
            shown = {x: y for x, y in asdict(each).items() if y or not x.startswith("variable")}
            click.echo(json.dumps(shown, ensure_ascii=False))
    elif name is not None:
        for each in topics:
            show_topic(each)
    elif topics:
        show_topics(topics)
    else:
        log.info(f"No topic yet. Create one with: isthmus aspects topic {path} NAME --query TEXT")


@click.command(short_help="Give passages an aspect, or import labels.")
@workspace_argument
@click.argument("name", metavar="TOPIC")
@click.argument("words", metavar="[ASPECT] [PASSAGE]...", nargs=-1)
@click.option("--none", is_flag=True, help='In place of ASPECT: "none of these".')
@click.option("--clear", is_flag=True, help="In place of ASPECT: take the labels off.")
@click.option("--from", "file", metavar="FILE", help="Import a table of labelled spans.")
@click.option("--coder", metavar="NAME", help="Who labelled. Each coder's labels are kept apart.")
@click.option("--force", is_flag=True, help="Let FILE overwrite a coder's own labels.")
@variable_option
@_encoding_option
def label(
    path: str,
    name: str,
    words: tuple[str, ...],
    none: bool,
    clear: bool,
    file: str | None,
    coder: str | None,
    force: bool,
    variable: str | None,
    encoding: str | None,
) -> None:
    """Label each PASSAGE, named by an id such as 12:0-140, as ASPECT, which may be new.

    In a multi-label topic, ASPECT may be several: "a; b".

    FILE has the columns document and aspect. For a part of a document it has start and end, or
    the text to look for. What `export` writes is such a file.
    """
    from isthmus._core.labels import NONE
    from isthmus._core.wording import counted
    from isthmus._formats import read_rows
    from isthmus._jobs.topics.coders import label_by_name
    from isthmus._workspace.opened import OpenWorkspace

    if file and not (words or none or clear):
        rows = read_rows(file, encoding=encoding)
        count = existing(path).import_labels(
            name, rows, coder=coder, force=force, variable=variable
        )
        log.info(f"Imported {counted(count, 'label')}.")
        return
    passages = words if none or clear else words[1:]
    if file or not passages or (none and clear):
        raise click.UsageError(
            "Give an ASPECT, --none or --clear, and then each PASSAGE. Or give --from FILE alone."
        )
    aspect = None if clear else NONE if none else words[0]
    workspace = OpenWorkspace(checked(path))
    id, names = workspace.id_of(name, variable), [] if aspect is None else [aspect]
    earlier = label_by_name(workspace, id, passages, names, coder, split=True)
    for passage, was in zip(passages, earlier, strict=True):
        log.info(f"{passage}: {aspect or 'no label'}" + (f" (was {'; '.join(was)})" if was else ""))


@click.command(short_help="Measure how far another labelling agrees with this one.")
@workspace_argument
@click.argument("name", metavar="TOPIC")
@click.argument("file")
@variable_option
@_encoding_option
@_json_option
def compare(
    path: str, name: str, file: str, variable: str | None, encoding: str | None, as_json: bool
) -> None:
    """Cohen's kappa between TOPIC's labels and those in FILE, on the passages that both reach.

    FILE is as for `label --from`, such as a colleague's export. Nothing is stored.
    """
    from isthmus._core.wording import counted
    from isthmus._formats import read_rows

    found = existing(path).compare_labels(
        name, read_rows(file, encoding=encoding), variable=variable
    )
    if as_json:
        click.echo(json.dumps(asdict(found)))
        return
    kappa = (
        "undefined, as both use one aspect only" if found.kappa is None else f"{found.kappa:.3f}"
    )
    click.echo(
        f"The labellings agree on {found.agreed:,} of {counted(found.passages, 'passage')}. "
        f"Cohen's kappa is {kappa}."
    )
