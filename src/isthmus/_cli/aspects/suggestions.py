"""isthmus aspects suggest | export"""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from isthmus._classify.choices import METHODS, RULES, TRANSFERS
from isthmus._cli.answers import on_screen
from isthmus._cli.aspects.options import (
    Command,
    bridge_options,
    checked,
    variable_option,
    workspace_argument,
)
from isthmus._cli.method_options import choice_option
from isthmus._core.errors import log

if TYPE_CHECKING:
    from isthmus._jobs.topics.sheets import Coding, Sheet
    from isthmus._workspace.records import Assignment

_SHOWN_AN_ASPECT = 2


_OPTIONS = (
    workspace_argument,
    click.argument("name", metavar="TOPIC"),
    click.option("-o", "--output", metavar="FILE", help="A .jsonl, .csv, .xlsx or other table."),
    click.option("--allow-none", is_flag=True, help='Choose "none of these" with no such label.'),
    variable_option,
    choice_option("--method", METHODS, "auto", "As for classify."),
    choice_option("--transfer", TRANSFERS, "trtd", "For local-lsa."),
    choice_option("--rule", RULES, "franz", "For local-lsa."),
    bridge_options,
)


def _shared_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command(short_help="Sort a topic's unlabelled passages into its aspects.")
@_shared_options
def suggest(
    path: str,
    name: str,
    output: str | None,
    allow_none: bool,
    variable: str | None,
    **settings: Any,
) -> None:
    """Suggest an aspect for each passage of TOPIC that has no label. Nothing is stored.

    A terminal gets the least sure suggestions of each aspect, which are worth labelling next,
    and each aspect's share. A pipe or FILE gets every suggestion.
    """
    sheet = _sheet(path, name, variable, output, settings, allow_none=allow_none, needed=True)
    if not on_screen(output):
        sheet.write_suggestions(output)
    for coding in sheet.codings:
        passages = _assigned(coding)
        if on_screen(output) and coding.model:
            _show(passages, list(coding.contents.topic.aspects))
        _summarise(passages, coding.contents.variable)


@click.command(short_help="Write a topic's passages with their aspects.")
@_shared_options
@click.option("--labels-only", is_flag=True, help="Write only what a person labelled.")
@click.option("--by-coder", is_flag=True, help="With --labels-only: a row for each coder's label.")
@click.option("--save", metavar="MODEL", help="Keep the topic's classifier, for predict and serve.")
def export(
    path: str,
    name: str,
    output: str | None,
    allow_none: bool,
    variable: str | None,
    labels_only: bool,
    by_coder: bool,
    save: str | None,
    **settings: Any,
) -> None:
    """Write each passage of TOPIC with its document's columns, its aspect, and who chose that.

    A passage with no label gets a suggestion, once there is a codebook or two aspects have labels.
    """
    from isthmus._parallel.destinations import check_side_outputs

    if by_coder and not labels_only:
        raise click.UsageError("--by-coder lists people's labels. Give --labels-only too.")
    check_side_outputs(output, [save], [checked(path)], *settings["lexicon"])
    fit = bool(save) or not labels_only
    sheet = _sheet(
        path, name, variable, output, settings, fit=fit, allow_none=allow_none, needed=bool(save)
    )
    sheet.write(output, labels_only=labels_only, by_coder=by_coder)
    for coding in sheet.codings:
        seen = coding.contents.sample.answers
        passages = [x for x in _assigned(coding) if x.id in seen or not labels_only]
        _summarise(passages, coding.contents.variable)
    if save:
        sheet.classifier().save(save)
        log.info(f"Saved {save}.")


def _sheet(
    path: str,
    name: str,
    variable: str | None,
    output: str | None,
    settings: dict[str, Any],
    **how: bool,
) -> "Sheet":
    from isthmus._classify.classifier import Classifier, settings_of
    from isthmus._formats import check_output
    from isthmus._jobs.topics.sheets import topic_sheet
    from isthmus._workspace.opened import OpenWorkspace

    workspace = OpenWorkspace(checked(path), settings["lexicon"], settings["encoder"])
    check_output(output, [path])
    return topic_sheet(workspace, name, variable, settings_of(Classifier(**settings)), **how)


def _assigned(coding: "Coding") -> list["Assignment"]:
    return [coding.assignment(passage, {}) for passage in coding.contents.passages]


def _show(passages: Sequence["Assignment"], aspects: Sequence[str]) -> None:
    from isthmus._cli.aspects.display import show_passage, show_shares
    from isthmus._jobs.topics.coverage import coverage

    for aspect in aspects:
        suggested = [p for p in passages if p.by == "model" and p.aspect == aspect and p.confidence]
        for passage in sorted(suggested, key=lambda p: p.confidence or 0)[:_SHOWN_AN_ASPECT]:
            show_passage(passage, f"{aspect}? {passage.confidence:.2f}")
    chosen = (
        (p.lang, p.labels or ((p.aspect,) if p.aspect else ()), p.by) for p in passages if p.counted
    )
    show_shares(coverage(chosen, aspects))


def _summarise(passages: Sequence["Assignment"], variable: str) -> None:
    from isthmus._core.wording import counted

    by = Counter(passage.by for passage in passages)
    log.info(
        f"{counted(len(passages), 'passage')}{variable and f' ({variable})'}: "
        f"{by['person']:,} labelled by a person, {by['model']:,} by the model, "
        f"{by[None]:,} with no aspect."
    )
    for reason, count in Counter(p.reason for p in passages if p.reason and not p.by).items():
        log.info(f"  {count:,} with no aspect: {reason}")
