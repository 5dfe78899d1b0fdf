"""The one language into which all text is translated, and the lexicon that a model keeps for it."""

from collections import Counter

from isthmus._models.lexicons.lexicon import Lexicon
from isthmus._text.language import main_languages

# How many times fewer terms a language must have in the lexicon, for the labelled set to be
# translated into it. Nearer to 1, the direction would turn on chance.
GATHERING = 1.5


def choose_pivot(labelled: Counter[str], unlabelled: Counter[str], lexicon: Lexicon) -> str:
    """The labelled language that most of the target can reach, as a rule.

    But translating into a much larger vocabulary, as from English into Chinese, scatters counts
    over words that no class has seen, and one class then takes every text. So that is turned round.
    """

    def reach(pivot: str) -> list[int]:
        return [
            sum(n for lang, n in side.items() if lang == pivot or lexicon.table(lang, pivot))
            for side in (unlabelled, labelled)
        ]

    languages = main_languages(list(labelled.elements()))
    pivot = max(languages, key=reach)
    targets = main_languages(list(unlabelled.elements())) or [x for _, x in lexicon.tables]
    for other in (*languages, *targets):
        table = lexicon.table(pivot, other)
        gathers = table and len(table.sources) > GATHERING * len(table.targets)
        if gathers and reach(other) >= reach(pivot):
            return other
    return pivot


def kept_lexicon(lexicon: Lexicon, pivot: str, reader: str) -> Lexicon:
    """The tables into the pivot, and for glosses those into the `reader`'s language."""
    tables = {pair: table for pair, table in lexicon.tables.items() if pair[1] in (pivot, reader)}
    return Lexicon(tables, {reader: lexicon.spellings.get(reader, {})}, lexicon.origin)
