"""isthmus aspects suggest | export"""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from isthmus._classify.choices import METHODS, RULES, TRANSFERS
from isthmus._cli.answers import on_screen
from isthmus._cli.aspects.options import Command, bridge_options, checked, workspace_argument
from isthmus._cli.method_options import choice_option
from isthmus._core.errors import log

if TYPE_CHECKING:
    from isthmus._workspace.records import Assignment

_SHOWN_AN_ASPECT = 2


_OPTIONS = (
    workspace_argument,
    click.argument("name", metavar="TOPIC"),
    click.option("-o", "--output", metavar="FILE", help="A .jsonl, .csv, .xlsx or other table."),
    click.option("--allow-none", is_flag=True, help='Choose "none of these" with no such label.'),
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
def suggest(path: str, name: str, output: str | None, allow_none: bool, **settings: Any) -> None:
    """Suggest an aspect for each passage of TOPIC that has no label. Nothing is stored.

    A terminal gets the least sure suggestions of each aspect, which are worth labelling next,
    and each aspect's share. A pipe or FILE gets every suggestion.
    """
    from isthmus._classify.classifier import Classifier, settings_of
    from isthmus._formats import check_output
    from isthmus._jobs.topics.suggest import fit_topic
    from isthmus._workspace.exports import write_passages
    from isthmus._workspace.opened import OpenWorkspace

    workspace = OpenWorkspace(checked(path), settings["lexicon"], settings["encoder"])
    check_output(output, [path])
    contents = workspace.named(name)
    chosen = settings_of(Classifier(**settings))
    model = fit_topic(contents, workspace.examples(contents), chosen, allow_none=allow_none)
    passages = workspace.assignments(contents, model.answers)
    if on_screen(output):
        _show(passages, list(contents.topic.aspects))
    else:
        write_passages(output, contents.topic, (x for x in passages if x.by != "person"))
    _summarise(passages)


@click.command(short_help="Write a topic's passages with their aspects.")
@_shared_options
@click.option("--labels-only", is_flag=True, help="Write only what a person labelled.")
@click.option("--save", metavar="MODEL", help="Keep the topic's classifier, for predict and serve.")
def export(
    path: str,
    name: str,
    output: str | None,
    allow_none: bool,
    labels_only: bool,
    save: str | None,
    **settings: Any,
) -> None:
    """Write each passage of TOPIC with its document's columns, its aspect, and who chose that.

    A passage with no label gets a suggestion, once there is a codebook or two aspects have labels.
    """
    from isthmus._classify.classifier import Classifier, settings_of
    from isthmus._formats import check_output
    from isthmus._jobs.topics.suggest import choices, fit_topic
    from isthmus._parallel.destinations import check_side_outputs
    from isthmus._workspace.exports import write_passages
    from isthmus._workspace.opened import OpenWorkspace

    workspace = OpenWorkspace(checked(path), settings["lexicon"], settings["encoder"])
    check_output(output, [path])
    check_side_outputs(output, [save], [path], *settings["lexicon"])
    contents = workspace.named(name)
    chosen, model = settings_of(Classifier(**settings)), None
    if save or (choices(contents) and not labels_only):
        model = fit_topic(contents, workspace.examples(contents), chosen, allow_none=allow_none)
    passages = workspace.assignments(contents, model.answers if model else ())
    if labels_only:
        passages = [passage for passage in passages if passage.by == "person"]
    write_passages(output, contents.topic, passages)
    _summarise(passages)
    if save and model:
        model.classifier().save(save)
        log.info(f"Saved {save}.")


def _show(passages: Sequence["Assignment"], aspects: Sequence[str]) -> None:
    from isthmus._cli.aspects.display import show_passage, show_shares
    from isthmus._jobs.topics.coverage import coverage

    for aspect in aspects:
        suggested = [p for p in passages if p.by == "model" and p.aspect == aspect and p.confidence]
        for passage in sorted(suggested, key=lambda p: p.confidence or 0)[:_SHOWN_AN_ASPECT]:
            show_passage(passage, f"{aspect}? {passage.confidence:.2f}")
    chosen = ((p.lang, p.labels or ((p.aspect,) if p.aspect else ()), p.by) for p in passages)
    show_shares(coverage(chosen, aspects))


def _summarise(passages: Sequence["Assignment"]) -> None:
    from isthmus._core.wording import counted

    by = Counter(passage.by for passage in passages)
    log.info(
        f"{counted(len(passages), 'passage')}: {by['person']:,} labelled by a person, "
        f"{by['model']:,} by the model, {by[None]:,} with no aspect."
    )
    for reason, count in Counter(p.reason for p in passages if p.reason and not p.by).items():
        log.info(f"  {count:,} with no aspect: {reason}")
