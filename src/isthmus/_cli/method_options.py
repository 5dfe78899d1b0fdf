"""Options that choose a method and its bridges."""

from collections.abc import Callable
from typing import Any

import click

lexicon_option = click.option(
    "--lexicon",
    metavar="FILE",
    multiple=True,
    help='Translate with this lexicon. Repeat to blend; "dictionary" is the installed one.',
)
encoder_option = click.option(
    "--encoder",
    metavar="NAME",
    multiple=True,
    callback=lambda _context, _option, names: names[0] if len(names) == 1 else names or None,
    help='A sentence-transformers name, a folder or "none". Repeat to use several together.',
)
one_encoder_option = click.option(
    "--encoder", metavar="NAME", help='A sentence-transformers name, a folder or "none".'
)


def choice_option(
    flag: str, values: tuple[str, ...], default: str, help: str | None = None
) -> Callable[..., Any]:
    choice = click.Choice(values, case_sensitive=False)
    return click.option(flag, type=choice, default=default, show_default=True, help=help)
