"""isthmus lexicon"""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from isthmus._core.errors import Error

if TYPE_CHECKING:
    from isthmus._formats.files import File
    from isthmus._models.lexicons.lexicon import Lexicon

_MAKING = (
    click.argument("inputs", metavar="FILE...", nargs=-1, required=True),
    click.option("-o", "--output", metavar="LEXICON", required=True, help="The file to write."),
    click.option("--languages", metavar="CODE CODE", nargs=2, help="Default: detected."),
    click.option("--columns", metavar="NAME NAME", nargs=2, help="By header, or number from 1."),
    click.option("--encoding", metavar="NAME", help="Such as gb18030. Default: detected."),
)


def _making(command: Callable[..., Any]) -> Callable[..., Any]:
    for parameter in reversed(_MAKING):
        command = parameter(command)
    return command


@click.group(short_help="Learn, import and look into translation tables.")
def lexicon() -> None:
    """Make a lexicon for any two languages, to give to other commands as --lexicon."""


@lexicon.command(short_help="Learn a lexicon from parallel sentences.")
@_making
@click.option("--rounds", type=click.IntRange(1), default=5, show_default=True, metavar="N")
@click.option(
    "--combine/--no-combine",
    default=True,
    show_default=True,
    help="Multiply the two directions, which keeps what both agree on.",
)
def train(inputs: tuple[str, ...], output: str, rounds: int, combine: bool, **layout: Any) -> None:
    """Learn translation probabilities, both ways, from sentences and their translations.

    Name a table with a column for each language, a TMX file, or two text files whose lines
    correspond.
    """
    from isthmus._models.lexicons import alignment
    from isthmus._models.lexicons.bitext import Layout, read_bitext

    files = _checked(inputs, output)
    languages, rows = read_bitext(files, Layout(**layout))
    origin = "learned from " + " and ".join(file.name.rpartition("/")[2] for file in files)
    pairs = (row[:2] for row in rows)
    _save(alignment.train(pairs, languages, origin, rounds=rounds, combine=combine), output)


@lexicon.command("import", short_help="Make a lexicon of a dictionary or a word list.")
@_making
@click.option("--vocabularies", metavar="VCB VCB", nargs=2, help="For a GIZA++ table of numbers.")
@click.option(
    "--combine", is_flag=True, help="Multiply two tables that run in opposite directions."
)
def import_(
    inputs: tuple[str, ...],
    output: str,
    vocabularies: tuple[str, str] | None,
    combine: bool,
    **layout: Any,
) -> None:
    """Read CC-CEDICT, FreeDict (.tei or .index), word pairs or GIZA++ tables.

    Word pairs may be in CSV, TSV, xlsx or plain text. Several files are blended.
    """
    from isthmus._models.lexicons.bitext import Layout
    from isthmus._models.lexicons.dictionaries import import_lexicon

    files, words = _checked(inputs, output), _checked(vocabularies or (), output)
    _save(import_lexicon(files, Layout(**layout), vocabularies=words, combine=combine), output)


@lexicon.command(short_help="Print a word's translations.")
@click.argument("words", metavar="[WORD]...", nargs=-1)
@click.option(
    "--lexicon",
    "specs",
    metavar="FILE",
    multiple=True,
    help='Repeat to blend. Default: "dictionary", the installed one.',
)
@click.option("--top", type=click.IntRange(1), default=10, show_default=True, metavar="N")
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
def show(words: tuple[str, ...], specs: tuple[str, ...], top: int, as_json: bool) -> None:
    """Print the translations of each WORD, likeliest first. With none, describe the lexicon."""
    import zipfile

    from isthmus._cli.terminal import printable, say, stdout, table
    from isthmus._core.records import clean
    from isthmus._formats import writing
    from isthmus._models.lexicons.lookup import look_up
    from isthmus._models.lexicons.sources import open_lexicon

    if files := list(filter(zipfile.is_zipfile, words)):
        raise Error(f"{files[0]} is a file, not a word. Name it with --lexicon {files[0]}")
    opened = open_lexicon(specs)
    if not words:
        stdout.print(printable(_description(opened)))
        return
    found = {word: look_up(opened, clean(word), top) for word in words}
    rows = [row for translations in found.values() for row in translations]
    if as_json:
        with writing(None, ()) as write:
            for row in rows:
                write(row._asdict())
    elif rows:
        cells = [
            (x.word, f"{x.lang} > {x.to}", x.translation, f"{x.probability:.3f}") for x in rows
        ]
        stdout.print(table(("word", "languages", "translation", "probability"), cells, numeric=1))
    if missing := [word for word in words if not found[word]]:
        say(f"Not in {opened.origin}, which leaves out stop words: {', '.join(missing)}.")
        sys.exit(1)


def _checked(inputs: Sequence[str], output: str) -> list["File"]:
    from isthmus._formats import check_replaceable, find_files

    check_replaceable(output, inputs)
    return find_files(inputs)


def _save(made: "Lexicon", output: str) -> None:
    from isthmus._cli.terminal import say

    made.save(output)
    say(f"{_description(made)}\nSaved. Use it with --lexicon {output}")


def _description(described: "Lexicon") -> str:
    sizes = (
        f"{source} > {target}: {len(table.rows):,} terms, {table.probabilities.nnz:,} translations"
        for (source, target), table in described.tables.items()
    )
    return "\n  ".join([f"Lexicon: {described.origin}", *sizes])
