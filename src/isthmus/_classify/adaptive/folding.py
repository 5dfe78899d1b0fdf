"""Fold what was learned into weights on each language's own words.

The bridges are linear in a text's words, so each word gets the weight that they imply. A ridge
regression then adds what is still missing from the adapted scores. Last, held-out texts show
whether the word vectors and the encoder still change enough answers to be worth keeping.
"""

from dataclasses import dataclass, replace

import numpy as np

from isthmus._classify.adaptive.algebra import sparse_ridge
from isthmus._classify.adaptive.heads import Head
from isthmus._classify.adaptive.lesson import Lesson
from isthmus._classify.adaptive.pool import LEXICON_DISCOUNT, VECTOR_DISCOUNT, Pool, Space
from isthmus._core.arrays import Array, Sparse, unit_rows, with_data

_PENALTY = 0.1  # small, so that the model gives the texts it was fitted on their adapted answers
_SMALL_TARGET = 200  # with fewer texts, too few are held out to show that a bridge can go
_UNANSWERED = 0.005  # the share of new texts that may be left with no known word
_HELD_OUT = 4  # one text in this many
_MATTERS = 0.05  # a bridge goes once it is clear that it saves under this share of the answers


@dataclass(frozen=True)
class Folded:
    heads: dict[str, Head]
    new_words: bool
    sentences: bool


def fold(pool: Pool, lesson: Lesson, target: Array) -> Folded:
    """`target` marks the texts in the target's languages."""
    heads = {lang: _bridged_head(pool, lesson, lang) for lang in pool.wordings}
    implied = np.vstack([head.weights for head in heads.values()])
    missing = [lesson.scores - pool.native @ implied]
    if lesson.sentences:
        missing.append(missing[0] - np.matmul(*lesson.sentences))
    biases = [_by_language(pool, each) for each in missing]
    missing = [each - bias for each, bias in zip(missing, biases, strict=True)]

    rows = np.flatnonzero(target)
    if len(rows) < _SMALL_TARGET:
        new_words, sentences = True, len(missing) > 1
    else:
        new_words, sentences = _needs(pool.native, rows, implied, missing, lesson.scores)
    learned = sparse_ridge(pool.native[rows], missing[sentences][rows], _PENALTY)
    start = 0
    for lang, head in heads.items():
        weights = head.weights + learned[start : start + len(head.terms)]
        heads[lang] = replace(
            head, weights=weights, bias=biases[sentences][pool.slices[lang].start]
        )
        start += len(head.terms)
    return Folded(heads, new_words, sentences)


def _bridged_head(pool: Pool, lesson: Lesson, lang: str) -> Head:
    wording, rows = pool.wordings[lang], pool.slices[lang]
    new_idf = float(np.log(1 + wording.counts.shape[0]) + 1)
    usage = wording.features.sum(axis=0)
    usage *= 1 / (usage.sum() or 1)

    def through(space: Space, weights: Array) -> tuple[Array, float]:
        shrink = space.shrink[rows]
        typical = float(np.median(shrink[shrink > 0])) if shrink.any() else 0.0
        return typical * (space.lifts[lang] @ weights), typical

    by_vectors, vector_factor = through(pool.vectors, lesson.vector_weights)
    by_lexicon, lexicon_factor = through(pool.translation[2], lesson.pivot_weights)
    weights = by_vectors + by_lexicon
    average = usage @ weights  # it belongs in the bias, or a text's length would sway its label
    return Head(
        terms=wording.terms,
        spellings=wording.spellings,
        idf=wording.idf,
        weights=(weights - average).astype(np.float32),
        bias=np.zeros_like(average),
        new_idf=new_idf,
        by_vector=vector_factor * new_idf**VECTOR_DISCOUNT,
        by_lexicon=lexicon_factor * new_idf**LEXICON_DISCOUNT,
        by_word=-average,
    )


def _by_language(pool: Pool, values: Array) -> Array:
    """For each row, the mean over its language."""
    parts = [values[rows] for rows in pool.slices.values()]
    return np.vstack([np.broadcast_to(part.mean(axis=0), part.shape) for part in parts])


def _needs(
    native: Sparse, rows: Array, implied: Array, missing: list[Array], scores: Array
) -> tuple[bool, bool]:
    """Whether weights for new words, and sentence vectors, save enough held-out answers."""
    odds = slice(scores.shape[1] // 2)
    held, fitted = rows[::_HELD_OUT], np.delete(rows, slice(None, None, _HELD_OUT))
    targets = np.hstack([each[fitted, odds] for each in missing])
    learned = np.hsplit(sparse_ridge(native[fitted], targets, _PENALTY), len(missing))
    whole = native[held]
    seen = np.bincount(native[fitted].indices, minlength=native.shape[1]) > 0
    familiar = unit_rows(with_data(whole, whole.data * seen[whole.indices]))

    def agreement(features: Sparse, kind: int) -> float:
        rest = scores[held, odds] - missing[kind][held, odds] - whole @ implied[:, odds]
        guessed = features @ (implied[:, odds] + learned[kind]) + rest
        return float((guessed.argmax(axis=1) == scores[held, odds].argmax(axis=1)).mean())

    enough = _MATTERS - np.sqrt(_MATTERS / len(held))  # less one standard error
    alone, with_new_words = agreement(familiar, 0), agreement(whole, 0)
    if len(missing) > 1 and agreement(whole, 1) - max(alone, with_new_words) > enough:
        return True, True
    unanswered = np.mean(familiar.sum(axis=1) == 0)
    return bool(with_new_words - alone > enough or unanswered > _UNANSWERED), False
