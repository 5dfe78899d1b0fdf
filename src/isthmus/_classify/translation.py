"""What both papers' methods do to cross languages: count each, and translate the counts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
from scipy import sparse

from isthmus._classify.coverage import coverage
from isthmus._classify.glossary import Glossary
from isthmus._classify.privacy import COMMON, PublicWords
from isthmus._core.arrays import Array, Sparse
from isthmus._core.errors import Error, log
from isthmus._core.mapping import batches, current_map
from isthmus._core.records import Document
from isthmus._models.lexicons.lexicon import Lexicon, Table
from isthmus._text.analyzer import terms
from isthmus._text.counts import count, count_known, one_each
from isthmus._text.language import main_languages

CHUNK = 2_000  # documents sent to a worker at once: memory against the cost of merging vocabularies
_FAMILIAR = 20_000  # labelled terms that glosses lean to: a model's size against their reach


class Counted(NamedTuple):
    """Texts of one language as term counts, one row each."""

    vocabulary: list[str]
    counts: Sparse

    @classmethod
    def of(cls, texts: Iterable[str], lang: str | None) -> "Counted":
        return cls(*count(terms(text, lang) for text in texts))

    def rows(self, chosen: object) -> "Counted":
        return Counted(self.vocabulary, self.counts[chosen])

    def terms(self, kept: Array) -> "Counted":
        return Counted(list(compress(self.vocabulary, kept)), self.counts[:, kept])

    def translated(self, table: Table) -> "Counted":
        targets, matrix = table.matrix(self.vocabulary)
        return Counted(targets, self.counts @ matrix)


def by_language(documents: Iterable[Document]) -> dict[str, list[Document]]:
    groups = defaultdict(list)
    for document in documents:
        groups[document.lang or ""].append(document)
    return dict(groups)


def count_documents(documents: Iterable[Document], lang: str) -> Counted:
    """The same as `Counted.of`, spread over the current map."""
    chunks = batches((document.text for document in documents), CHUNK)
    return stacked(list(current_map()(partial(Counted.of, lang=lang), chunks)))


def stacked(parts: Sequence[Counted]) -> Counted:
    """All the rows, over one vocabulary."""
    if len(parts) <= 1:
        return parts[0] if parts else Counted([], sparse.csr_array((0, 0)))
    vocabulary, merge = one_each([term for part in parts for term in part.vocabulary])
    diagonal = sparse.block_diag([part.counts for part in parts], format="csr")
    return Counted(vocabulary, diagonal @ merge)


def translator(table: Table | None, vocabulary: list[str]) -> tuple[list[str], Sparse]:
    """Like `Table.matrix`. With no table, every term stays as it is."""
    if table is None:
        return vocabulary, sparse.eye_array(len(vocabulary), format="csr")
    return table.matrix(vocabulary)


def translation_into(
    columns: Mapping[str, int], table: Table | None, vocabulary: list[str]
) -> Sparse:
    """p(column | term) for each term of `vocabulary`."""
    targets, matrix = translator(table, vocabulary)
    return matrix @ count_known(zip(targets), columns)


def check_bridged(
    target: Sequence[Document], bridged: Collection[str], labelled: Sequence[str]
) -> None:
    """Refuse a target that cannot be reached at all, and warn of a large part that cannot."""
    languages = main_languages([document.lang for document in target])
    if missing := [lang for lang in languages if lang not in bridged]:
        message = (
            f"No lexicon leads between {', '.join(missing)} and the labelled language "
            f"({', '.join(labelled)}), and this method needs one. Give one with --lexicon (see "
            "`isthmus lexicon --help`), translate the text first, or use --method auto."
        )
        if missing == languages:
            raise Error(message)
        log.warning(message)


def lexicon_use(
    translated: Iterable[tuple[str, Table | None, Counted]],
    holders: Mapping[str, Array] | None = None,
) -> tuple[dict[str, float], dict[str, list[tuple[str, int]]]]:
    """`Fitted.coverage` and `Fitted.missed`, for each (language, table, texts) with a table."""
    found = {
        lang: coverage(table, *texts, (holders or {}).get(lang))
        for lang, table, texts in translated
        if table
    }
    return {lang: x[0] for lang, x in found.items()}, {lang: x[1] for lang, x in found.items()}


def glossary_of(lang: str, vocabulary: list[str], frequencies: Array, lexicon: Lexicon) -> Glossary:
    """Glosses that lean to the words of the labelled set, whose language is `lang`."""
    commonest = np.argsort(-frequencies, kind="stable")[:_FAMILIAR].tolist()
    own = {vocabulary[j]: float(frequencies[j]) for j in commonest if frequencies[j]}
    spelled = {x: (lexicon.spelling(x, lang), n) for x, n in own.items()}
    common = {word for word, n in spelled.values() if n >= COMMON}
    return Glossary(lang, PublicWords(spelled, common, lang, lexicon), lexicon)
