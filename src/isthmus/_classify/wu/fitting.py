"""Method `local-lsa`, of Wu and Oard (2008): nearest examples in each language's own space."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from isthmus._classify.model import Fitted
from isthmus._classify.privacy import HashedWords
from isthmus._classify.training import Training
from isthmus._classify.translation import (
    Counted,
    by_language,
    check_bridged,
    count_documents,
    glossary_of,
    lexicon_use,
    stacked,
)
from isthmus._classify.wu.model import NeighborsModel, Side
from isthmus._classify.wu.space import Neighbors, Space
from isthmus._core.arrays import Array
from isthmus._core.errors import Error
from isthmus._core.progress import step
from isthmus._models.lexicons.lexicon import Table
from isthmus._text.counts import columns_of, document_frequency
from isthmus._text.language import main_languages
from isthmus.estimators._lsa import Okapi

# A space made of a handful of passages has too few dimensions to tell the examples apart. In a
# language with fewer than this, and an aspect with no example, translated ones help to make it.
FEW_PASSAGES = 100
# A translation that stands for less of a word than this is left out of that, to save space.
FAINT = 0.05


@dataclass(frozen=True)
class _ResultSet:
    """One language's passages. The labelled ones come first, and have `classes`."""

    passages: Counted
    classes: Array

    @cached_property
    def examples(self) -> Counted:
        return self.passages.rows(slice(len(self.classes)))

    def without_strays(self, translations: set[str]) -> Counted:
        """All but the unlabelled passages that share no word with another, or with an example."""
        vocabulary, counts = self.passages
        translated = np.array([term in translations for term in vocabulary], bool)
        kept = counts @ (translated | (document_frequency(counts) > 1)) > 0
        kept[: len(self.classes)] = True
        return self.passages.rows(kept).terms(kept @ counts > 0)


def fit(training: Training) -> Fitted:
    lexicon, transfer = training.lexicon, training.settings.transfer
    labelled, unlabelled = by_language(training.with_label), by_language(training.unlabelled)
    languages = main_languages([each.lang for each in training.with_label])
    # With no target in sight, the model is made ready for any that the lexicon reaches.
    wanted = unlabelled or [target for source, target in lexicon.tables if source in labelled]
    number = columns_of(training.labels)
    sets = {
        lang: _ResultSet(
            count_documents([*labelled.get(lang, ()), *unlabelled.get(lang, ())], lang),
            np.array([number[str(each.label)] for each in labelled.get(lang, ())], int),
        )
        for lang in dict.fromkeys([*labelled, *wanted])
    }
    if not any(each.examples.counts.nnz for each in sets.values()):
        raise Error("The labelled set has only stop words. Give it more, or longer, texts.")

    sides, used = {}, []
    with step("Building the local spaces"):
        for lang, own in sets.items():
            tables = {
                source: table
                for source in labelled
                if transfer != "base" and (table := lexicon.table(source, lang))
            }
            if found := _place(own, [(sets[x], table) for x, table in tables.items()], transfer):
                reader = next((other for other in languages if other != lang), lang)
                terms, counts = sets[reader].examples
                glossary = glossary_of(reader, terms, document_frequency(counts), lexicon)
                space, examples = found
                glosses = glossary.glosses([(x, x) for x in space.vocabulary], lang, None)
                hashed = HashedWords.of(space.vocabulary)
                sides[lang] = Side(hashed, space.okapi, space.axes, examples, glosses)
                used += [(source, table, sets[source].examples) for source, table in tables.items()]
    _check(training, sides, languages)
    model = NeighborsModel(sides, len(number), training.settings.rule)
    return Fitted(model, languages, ["lexicon"] if used else [], *lexicon_use(used))


def _place(
    own: _ResultSet, others: list[tuple[_ResultSet, Table]], transfer: str
) -> tuple[Space, Neighbors] | None:
    """A language's space and all examples in it, unless they leave nothing to choose between."""
    classes = np.hstack([own.classes[:0], *(other.classes for other, _ in others)])
    translated = stacked([other.examples.translated(table) for other, table in others])
    translated = translated.terms(translated.counts.sum(axis=0) >= FAINT)
    passages, aspects = own.without_strays(set(translated.vocabulary)), {*own.classes, *classes}
    if aspects != {*own.classes} and passages.counts.shape[0] < FEW_PASSAGES:
        passages = stacked([passages, translated])
    if len(aspects) < 2 or not passages.vocabulary:
        return None
    space = Space.of(passages)
    native = Neighbors(space.native(passages.counts[: len(own.classes)]), own.classes)
    vectors = [
        space.foreign(other.examples, Okapi.of(other.passages.counts), table, transfer)
        for other, table in others
    ]
    foreign = Neighbors(np.vstack([native.vectors[:0], *vectors]), classes)
    return space, native.joined(foreign, transfer)


def _check(training: Training, sides: Mapping[str, Side], languages: list[str]) -> None:
    target = main_languages([each.lang for each in training.unlabelled])
    if training.settings.transfer == "base" and not sides.keys() & (target or languages):
        raise Error(
            "The transfer 'base' uses only examples in a passage's own language, and there are not "
            f"two labels in {', '.join(target or languages)}. Add some, or use --transfer trtd."
        )
    if training.settings.transfer != "base":
        check_bridged(training.unlabelled, sides, languages)
