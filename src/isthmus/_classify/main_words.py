"""A document's main words with glosses, for a person who cannot read it and has no model."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from isthmus._classify.glossary import Glossary
from isthmus._models.lexicons.lexicon import Lexicon
from isthmus._models.lexicons.sources import open_lexicon
from isthmus._text.addresses import without_addresses
from isthmus._text.analyzer import tokens
from isthmus._text.counts import count, inverse_frequency, log_tf_idf

_OPENING = 3_000  # characters of a document that are looked at


def main_words(
    texts: Sequence[str],
    langs: Sequence[str | None],
    into: str = "en",
    lexicon: Lexicon | None = None,
    most: int = 12,
) -> list[list[tuple[str, str]]]:
    """For each text, its (word, gloss) pairs of most TF-IDF among `texts`, in reading order.

    A text in `into`, or in a language that the lexicon lacks, gets none.
    """
    glossary = Glossary(into, {}, lexicon or open_lexicon())
    found: list[list[tuple[str, str]]] = [[] for _ in texts]
    for lang in set(filter(None, langs)) - {into}:
        rows = [row for row, other in enumerate(langs) if other == lang]
        openings = [without_addresses(texts[row][:_OPENING]) for row in rows]
        placed = [tokens(opening, lang) for opening in openings]
        terms, counts = count([token.term for token in each] for each in placed)
        glosses = glossary.glosses([(term, term) for term in terms], lang, None)
        weights = log_tf_idf(counts, inverse_frequency(counts))
        for i, row in enumerate(rows):
            held = weights[[i]]
            ranked = held.indices[np.argsort(-held.data, kind="stable")].tolist()
            glossed = ((terms[j], gloss) for j in ranked if (gloss := glosses[j]))
            chosen = dict(islice(glossed, most))
            found[row] = [
                (openings[i][start:end], chosen.pop(term))
                for term, _, start, end in placed[i]
                if term in chosen
            ]
    return found
