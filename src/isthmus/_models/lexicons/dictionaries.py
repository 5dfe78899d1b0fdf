"""Make a lexicon of a dictionary, a list of word pairs or a table of probabilities."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from isthmus._core.errors import Error
from isthmus._core.progress import step
from isthmus._formats.files import File
from isthmus._models.lexicons import bitext, delimited, freedict
from isthmus._models.lexicons.alignment import pruned
from isthmus._models.lexicons.bitext import Bitext, Layout
from isthmus._models.lexicons.cedict import read_cedict
from isthmus._models.lexicons.lexicon import Lexicon, blend
from isthmus._models.lexicons.pairs import from_pairs

_NEGLIGIBLE = 1e-4  # most lines of a GIZA++ table are below this, and none would outlast pruning
_PACKED = (".zip", ".xz", ".bz2", ".tar", ".tgz", ".7z", ".zst")

_CEDICT = re.compile(r"\S+ \S+ \[[^\]]*\] /.*/\s*")
_NUMBERED = re.compile(r"\d+ \d+ [\d.e+-]+\s*")
_BRACKETS = re.compile(r"[(（][^()（）]*[)）]")
_ALTERNATIVES = re.compile("[,;/|，；、،]")


def import_lexicon(
    files: Sequence[File],
    layout: Layout,
    *,
    vocabularies: Sequence[File] = (),
    combine: bool = False,
) -> Lexicon:
    """Several files are blended or, with `combine`, multiplied as the two directions of a table."""
    if combine and len(files) != 2:
        raise Error("--combine multiplies the two directions of a table. Name two files.")
    names = [Path(file.name).name for file in files]
    with step("Reading the entries"):
        # A second table of numbers runs the other way.
        sources = [
            _read(file, layout, vocabularies[:: -1 if combine and position else 1])
            for position, file in enumerate(files)
        ]
        if combine:
            sources, names = [_product(*sources)], [" x ".join(names)]
        lexicons = list(map(_lexicon, sources, names))
    return lexicons[0] if len(lexicons) == 1 else blend(lexicons)


def _read(file: File, layout: Layout, vocabularies: Sequence[File]) -> Bitext | Lexicon:
    if file.suffix in _PACKED:
        raise Error(f"{file.name} is an archive. Unpack it, and name the dictionary inside.")
    if freedict.is_dictd(file):
        return _from_entries(freedict.dictd_entries(file), file, layout)
    if file.suffix in (".tei", ".xml"):
        return _from_entries(freedict.tei_entries(file), file, layout)
    if delimited.is_table(file):
        return bitext.read_bitext([file], layout)
    lines = delimited.text_lines(file, layout.encoding)
    head = list(islice(lines, 100))
    lines = chain(head, lines)
    if any(map(_CEDICT.fullmatch, head)):
        return read_cedict(lines, Path(file.name).name)
    if head and all(map(_NUMBERED.fullmatch, head)):
        grid = _spelled(lines, file, vocabularies, layout.encoding)
    else:
        grid = delimited.split_lines(lines)
    return bitext.from_grid(grid, file.name, layout)


def _from_entries(entries: Iterable[freedict.Entry], file: File, layout: Layout) -> Bitext:
    # A phrase counts for less, or "bank" would mean each compound that has it in its translation.
    rows = [
        (head, sense, len(sense.split()) ** -2)
        for heads, lines in entries
        for line in lines
        for sense in _senses(line)
        for head in heads
    ]
    if not rows:
        raise Error(f"{file.name} has no entry with a translation. Name a FreeDict dictionary.")
    heads, senses, _ = zip(*rows[:: len(rows) // 500 + 1], strict=True)
    named = re.findall("([a-z]{3})-([a-z]{3})\\.", Path(file.name).name)  # as in fra-eng.tei
    languages = bitext.side_languages(heads, senses, file.name, layout.languages, *named[-1:])
    return Bitext(languages, iter(rows))


def _spelled(
    lines: Iterable[str], file: File, vocabularies: Sequence[File], encoding: str | None
) -> Iterator[delimited.Cells]:
    """GIZA++ writes words as numbers, which its two .vcb files explain."""
    if not vocabularies:
        raise Error(
            f"{file.name} has numbers in place of words. Add --vocabularies SOURCE.vcb TARGET.vcb."
        )
    sources, targets = (
        {"0": "NULL"}
        | {
            cells[0]: cells[1]
            for x in delimited.text_lines(vcb, encoding)
            if (cells := x.split())[1:]
        }
        for vcb in vocabularies
    )
    for number, line in enumerate(filter(str.strip, lines), 1):
        try:
            source, target, probability = line.split()
            yield [sources[source], targets[target], probability]
        except (KeyError, ValueError):
            raise Error(
                f"Line {number} of {file.name} does not fit the vocabularies. "
                "Name the source language's first."
            ) from None


def _product(first: Bitext | Lexicon, second: Bitext | Lexicon) -> Bitext:
    if isinstance(first, Lexicon) or isinstance(second, Lexicon):
        raise Error("--combine multiplies probabilities, and CC-CEDICT has none. Leave it out.")
    if set(first.languages) != set(second.languages):
        raise Error("The two tables are not of the same two languages. Check them, or --languages.")
    order = 1 if first.languages == second.languages else -1
    other = {(a, b)[::order]: p for a, b, p in second.rows if p is None or p >= _NEGLIGIBLE}
    rows = (
        (a, b, (1 if p is None else p) * (other[a, b] or 1))
        for a, b, p in first.rows
        if (a, b) in other
    )
    return Bitext(first.languages, rows)


def _lexicon(source: Bitext | Lexicon, name: str) -> Lexicon:
    if isinstance(source, Lexicon):
        return source
    pairs, weighted = [], False
    for left, right, weight in source.rows:
        weighted |= weight is not None
        if weight is None or (weight >= _NEGLIGIBLE and "NULL" not in (left, right)):
            pairs += [(a, b, weight or 1.0) for a in _senses(left) for b in _senses(right)]
    lexicon = from_pairs(*source.languages, pairs, name) if pairs else None
    if lexicon is None or not lexicon.tables[source.languages].rows:
        raise Error(f"{name} has no pair of words, but for stop words. Check the file.")
    if not weighted:
        return lexicon
    tables = {
        pair: replace(table, probabilities=pruned(table.probabilities))
        for pair, table in lexicon.tables.items()
    }
    return replace(lexicon, tables=tables)


def _senses(cell: str) -> list[str]:
    """ "bank (of a river); shore" is two translations."""
    for _ in range(2):  # brackets within brackets
        cell = _BRACKETS.sub("", cell)
    return [
        sense for part in _ALTERNATIVES.split(cell) if (sense := part.strip().strip('"').strip())
    ]
