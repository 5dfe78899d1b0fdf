"""isthmus aspects search"""

from typing import Any

import click

from isthmus._cli.answers import on_screen
from isthmus._cli.aspects.options import contents, existing, workspace_argument
from isthmus._cli.method_options import lexicon_option, one_encoder_option
from isthmus._core.errors import log


@click.command(short_help="Find passages in every language with one query.")
@workspace_argument
@click.argument("query")
@click.option("--lang", metavar="CODE", help="Keep only results in this language.")
@click.option("--top", metavar="N", type=click.IntRange(1), default=10, show_default=True)
@click.option("--rerank", is_flag=True, help="Let the encoder read the best hits: better, slower.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines, as a pipe gets anyway.")
@lexicon_option
@one_encoder_option
def search(
    path: str, query: str, lang: str | None, top: int, rerank: bool, as_json: bool, **bridges: Any
) -> None:
    """Print the passages that match QUERY, the best first. Its language is detected."""
    from isthmus._formats import writing
    from isthmus._workspace.records import passage_row

    workspace = existing(path, **bridges)
    hits = workspace.search(query, lang=lang, top=top, rerank=rerank)
    if as_json or not on_screen(None):
        with writing(None, ()) as write:
            for hit in hits:
                write(passage_row(hit))
    else:
        from isthmus._cli.aspects.display import show_passage

        for hit in hits:
            show_passage(hit, f"score {hit.score:.2f}")
    if not hits:
        log.info(f"No passage matches. Try other words. {contents(path)}")
