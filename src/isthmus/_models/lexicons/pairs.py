"""A lexicon from a dictionary's entries."""

from collections.abc import Iterable, Sequence

import numpy as np

from isthmus._core.arrays import Sparse, row_shares, scale_rows
from isthmus._models.lexicons.lexicon import MOST_SENSES, Lexicon, Table
from isthmus._text.analyzer import stems, words_of_each
from isthmus._text.counts import count, one_each


def from_pairs(
    source: str, target: str, pairs: Iterable[tuple[str, str, float]], origin: str
) -> Lexicon:
    """Collect (headword, translation, weight) as pairs of terms, then normalise each way.

    The words of a translation share its weight. A headword of several words speaks only for
    those of them that have no entry of their own.
    """
    entries = list(pairs)
    headwords = [entry[0].strip() for entry in entries]
    head_words, heads = _count_words(headwords, source)
    lengths = heads @ np.array([len(word) for word in head_words])
    single = (heads.sum(axis=1) == 1) & (lengths >= [len(headword) for headword in headwords])
    sources, heads, source_spellings = stem_counts(head_words, heads, source)
    translations = _count_words([entry[1] for entry in entries], target)
    targets, meanings, target_spellings = stem_counts(*translations, target)
    weights = np.array([entry[2] for entry in entries], float)
    meanings = scale_rows(row_shares(meanings), weights)

    own = (scale_rows(heads, single).T @ meanings).tocsr()
    phrasal = (scale_rows(row_shares(heads), ~single).T @ meanings).tocsr()
    joint = own + scale_rows(phrasal, own.sum(axis=1) == 0)
    joint.eliminate_zeros()

    senses: list[list[str]] = [[] for _ in sources]
    usable = np.flatnonzero(single & (np.diff(meanings.indptr) > 0))
    usable = usable[np.argsort(-weights[usable], kind="stable")]
    rows = heads.indices[heads.indptr[usable]]
    for entry, row in zip(usable.tolist(), rows.tolist(), strict=True):
        senses[row].append(entries[entry][1].replace("\0", ""))
    glosses = ["/".join([*dict.fromkeys(found)][:MOST_SENSES]) for found in senses]

    tables = {
        (source, target): Table(sources, targets, row_shares(joint), glosses),
        (target, source): Table(targets, sources, row_shares(joint.T.tocsr())),
    }
    return Lexicon(tables, {source: source_spellings, target: target_spellings}, origin)


def stem_counts(
    vocabulary: list[str], counts: Sparse, lang: str | None
) -> tuple[list[str], Sparse, dict[str, str]]:
    """Counts of words as counts of terms, with the commonest spelling of each stem."""
    stemmed = stems(vocabulary, lang)
    terms, merge = one_each(stemmed)
    order = np.argsort(counts.sum(axis=0), kind="stable").tolist()
    commonest = {stemmed[i]: vocabulary[i] for i in order}
    return terms, counts @ merge, {term: word for term, word in commonest.items() if term != word}


def _count_words(texts: Sequence[str], lang: str) -> tuple[list[str], Sparse]:
    distinct, repeats = one_each(texts)
    vocabulary, counts = count(words_of_each(distinct, lang))
    return vocabulary, repeats @ counts
