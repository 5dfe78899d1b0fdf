"""How the two collections' vocabularies differ: the table and the picture of Ling et al."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from isthmus._core.arrays import Array, Sparse, reciprocal, with_data
from isthmus._reports.names import short_names
from isthmus._reports.page import Html, note, paragraph, section, table, tag
from isthmus._reports.plots import plot
from isthmus._reports.vocabulary import Collection, Translator, chip, chips
from isthmus._reports.wording import language_names

_LISTED = 8  # words for each label and collection
_GENERAL = 0.9  # how much of a word's weight in the whole collection is held against it
_APART = 5  # a word is marked if this many times commoner on its own side
_PICTURED_LABELS, _PICTURED_WORDS = 8, 160
_BANDS = 10  # rows for each label


def drift(
    labels: Sequence[str], labelled: Collection, target: Collection, translator: Translator
) -> Html:
    sides = (labelled, target)
    bridges = translator.bridges(sides)
    holds = [_ones(side.counts @ bridge) for side, bridge in zip(sides, bridges, strict=True)]
    rows = [
        (
            label,
            _commonest(labelled, label, bridges[0], holds[1][target.rows(label)], translator),
            _commonest(target, label, bridges[1], holds[0][labelled.rows(label)], translator),
        )
        for label in labels
    ]
    guessed = (
        f"With no lexicon for {language_names(translator.guessed)}, a gloss is the labelled set's "
        "nearest word by meaning. It is a hint, not a translation."
    )
    groups = [
        [held[side.rows(label)] for label in labels[:_PICTURED_LABELS]]
        for side, held in zip(sides, holds, strict=True)
    ]
    key = note(
        "A row is a few documents and a column is a word, in stronger colour where more of them "
        "hold it. Within a label, words run from those of the labelled set, through those in "
        "common, to those of the target. The two halves look alike where the labels carry over."
    )
    return section(
        "How the two collections differ",
        paragraph(
            "Each label's most characteristic words, by TF-IDF, in either collection. A ",
            tag("mark", "marked"),
            f" word is at least {_APART} times rarer under that label in the other collection, "
            "even in translation. Many marks mean that the subjects have drifted apart.",
        ),
        table(("Label", "In the labelled set", "In the target, by its answers"), rows),
        note(guessed) if translator.guessed else None,
        *([_picture(labels[:_PICTURED_LABELS], groups), key] if len(labels) > 1 else []),
    )


def _commonest(
    side: Collection, label: str, bridge: Sparse, others: Sparse, translator: Translator
) -> Html:
    """`others` says which terms the other collection's documents with this label hold."""
    rows = side.rows(label)
    here, there = _shares(_ones(side.counts[rows])), _shares(others)
    lead = _shares(side.weights[rows]) - _GENERAL * _shares(side.weights)
    listed = []
    for column in np.argsort(-lead, kind="stable")[: min(_LISTED, np.count_nonzero(lead > 0))]:
        term, lang, spelling = side.words[column]
        gloss = translator.gloss(term, lang)
        # Absence tells nothing if the word was hardly to be expected, or could not be translated.
        telling = here[column] * min(len(rows), others.shape[0]) >= _APART
        telling &= bool(gloss) or lang not in translator.guessed
        apart = telling and _APART * there[bridge[[column]].indices].max(initial=0) <= here[column]
        listed.append(chip(spelling, lang, gloss, apart=apart))
    return chips(listed)


def _picture(labels: Sequence[str], groups: list[list[Sparse]]) -> Html:
    """`groups[collection][label]` says which terms each of those documents holds."""
    blocks = _telling_columns(np.array([list(map(_shares, side)) for side in groups]))
    columns = np.concatenate(blocks)
    edges, names = np.cumsum([0, *map(len, blocks)]), short_names(labels)
    rows = len(labels)

    def draw(axes: Axes) -> None:
        for top, side, colours in zip((0, rows), groups, ("Oranges", "Blues"), strict=True):
            density = np.vstack([_bands(held[:, columns]) for held in side])
            # Each collection has its own scale, as lengths of text differ.
            if density.any():
                full, box = np.quantile(density[density > 0], 0.95), (0, edges[-1], top + rows, top)
                axes.imshow(density, colours, vmax=full, extent=box, interpolation="none")
        axes.set_xticks((edges[:-1] + edges[1:]) / 2, names, rotation=20, ha="right")
        axes.set_yticks(np.arange(2 * rows) + 0.5, names * 2)
        axes.hlines(range(2 * rows), 0, edges[-1], "grey", linewidth=0.4)
        axes.vlines(edges, 0, 2 * rows, "grey", linewidth=0.4)
        axes.set(aspect="auto", ylim=(2 * rows, 0), ylabel="Target | Labelled set")

    return plot("Which documents hold which label's words", (10, 0.66 * rows + 0.9), draw)


def _telling_columns(shares: Array) -> list[Array]:
    """For each label, the terms most its own in either collection, the labelled set's first."""
    leads = shares - shares.mean(axis=1, keepdims=True)
    # On one scale, or the collection with the longer texts would choose all of the words.
    scales = np.sort(leads.max(axis=1))[:, -_PICTURED_WORDS:].sum(axis=1)
    lead = (leads * reciprocal(scales)[:, None, None]).max(axis=0)
    blocks = []
    for label, own in enumerate(lead * (lead == lead.max(axis=0))):
        best = np.argsort(-own, kind="stable")[: _PICTURED_WORDS // len(lead)]
        best = best[own[best] > 0]
        labelled, target = shares[:, label, best]
        blocks.append(best[np.argsort(target / (labelled + target), kind="stable")])
    return blocks


def _bands(held: Sparse) -> Array:
    """With fewer documents than bands, each fills several."""
    if not held.shape[0]:
        return np.zeros((_BANDS, held.shape[1]))
    parts = np.array_split(held.toarray().repeat(_BANDS, axis=0), _BANDS)
    return np.array([part.mean(axis=0) for part in parts])


def _ones(counts: Sparse) -> Sparse:
    return with_data(counts, np.ones(counts.nnz))


def _shares(held: Sparse) -> Array:
    return held.sum(axis=0) / max(held.shape[0], 1)
