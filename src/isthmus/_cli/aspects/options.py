"""What the `aspects` commands share: options, and opening a workspace."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from isthmus._cli.method_options import encoder_option, lexicon_option
from isthmus._core.errors import Error

if TYPE_CHECKING:
    from isthmus._jobs.topics.workspace import Workspace

Command = Callable[..., Any]

workspace_argument = click.argument("path", metavar="WORKSPACE")
segmenter_option = click.option(
    "--segmenter",
    type=click.Choice(("cohesion", "texttiling", "none"), case_sensitive=False),
    default="cohesion",
    show_default=True,
    help="How to cut documents into passages; none keeps each whole.",
)


variable_option = click.option("--variable", metavar="NAME", help="One of the topic's variables.")


def bridge_options(command: Command) -> Command:
    """Add `lexicon` and `encoder`, the keywords of `Workspace`."""
    return lexicon_option(encoder_option(command))


def existing(path: str, **bridges: Any) -> "Workspace":
    from isthmus._jobs.topics.workspace import Workspace

    return Workspace(checked(path), **bridges)


def checked(path: str) -> str:
    """Only adding documents creates a workspace, so that a mistyped path leaves no file behind."""
    if not Path(path).exists():
        raise Error(
            f"There is no workspace {path}. Check the path, or create it with: "
            f"isthmus aspects add {path} INPUT"
        )
    return path


def contents(path: str) -> str:
    """What the workspace holds, as a sentence."""
    from isthmus._core.wording import counted
    from isthmus._workspace.store.database import Store
    from isthmus._workspace.store.passages import sizes

    with Store(path).reading() as db:
        by_language = sizes(db)
    if not by_language:
        return "The workspace is empty."
    documents = counted(sum(size.documents for size in by_language.values()), "document")
    passages = counted(sum(size.passages for size in by_language.values()), "passage")
    shares = ", ".join(f"{lang} {size.passages:,}" for lang, size in by_language.items())
    return f"The workspace holds {documents} in {passages} ({shares})."
