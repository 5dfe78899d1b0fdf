"""isthmus aspects"""

import click

from isthmus._cli.aspects.documents import add, recut, remove, undo
from isthmus._cli.aspects.labels import compare, label, topic
from isthmus._cli.aspects.search import search
from isthmus._cli.aspects.serve import serve
from isthmus._cli.aspects.suggestions import export, suggest


class _InOrderOfUse(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    cls=_InOrderOfUse,
    commands=[add, search, topic, label, suggest, export, serve, compare, recut, remove, undo],
    short_help="Sort a topic's passages into aspects, from a few examples.",
)
def aspects() -> None:
    """Add documents in any languages, search for a topic, label two to four passages of each of
    its aspects, and have the rest sorted. A WORKSPACE is one file that holds all of this.
    """
