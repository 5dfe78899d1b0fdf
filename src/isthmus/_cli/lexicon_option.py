"""The option of every command that translates."""

import click

lexicon_option = click.option(
    "--lexicon",
    metavar="FILE",
    multiple=True,
    help='Translate with this lexicon. Repeat to blend; "dictionary" is the installed one.',
)
