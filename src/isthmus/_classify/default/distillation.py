"""Make a Scorer that gives the target its adapted answers, and new texts answers like them.

Ridge regression takes the log odds to character n-grams. Held-out texts then show how sure that
model, and each stage of the cascade behind it, has to be for the loss to stay tolerable.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from typing import NamedTuple, Self

import numpy as np

from isthmus._classify.default.adaptation import Adapted
from isthmus._classify.default.lessons import Lessons
from isthmus._classify.default.params import Params
from isthmus._classify.default.reading.bridges import Bridges
from isthmus._classify.default.reading.features import Features
from isthmus._classify.default.reading.words import Bag
from isthmus._classify.default.scoring.cascade import Reading, Stage, with_support
from isthmus._classify.default.scoring.fallback import Fallback
from isthmus._classify.default.scoring.heads import ANY_LANGUAGE, Heads
from isthmus._classify.default.scoring.margins import least_margin, loss, margins
from isthmus._classify.default.scoring.ngrams import Ngrams
from isthmus._classify.default.scoring.scorer import Scorer
from isthmus._classify.default.scoring.wordlist import Wordlist
from isthmus._classify.default.stages.algebra import FEW, language_means, ridge, sparse_ridge
from isthmus._classify.glossary import Glossary
from isthmus._classify.privacy import COMMON, HashedWords, PublicWords
from isthmus._core.arrays import Array, Sparse, unit_rows, with_data
from isthmus._core.sampling import shuffle_key
from isthmus._text.counts import document_frequency
from isthmus._text.language import main_languages

PENALTY = 0.05  # small, so that a text like one that was fitted gets much the same answer
_DENSE_PENALTY = 1.0
_LEAST_RELEVANCE = 0.05
_SHORT_TEXT = 40  # n-grams; in texts this short, a rare one is often all that there is to go by
_WEIGHTS = 4_000_000  # n-grams times labels: a model's size against its reach
_EXAMPLES = 1_000  # in other languages than the target's, so that the model can read those too
_WORDS = 30_000  # of a language, that a model which stands alone can explain
_SMALL_TARGET = 100  # with fewer texts, too few are held out to show which are safely settled
_ALONE = 200  # and with fewer than this, that the bridges can go
_FOLDS, _HELD_OUT = 4, 400  # folds are held out in turn, until about so many texts have been
_CASCADE_SHARE = 0.5  # of the tolerated loss, for a model that keeps its bridges
_WORDS_GAIN = 0.5  # words and n-grams err on different texts, so they settle more by their mean
_UNANSWERED = 0.005  # the share of new texts that may be left with no known word
_ALWAYS = 1e9  # a margin that no text has


class _Step(NamedTuple):
    """A stage to be: the encoders that it adds, and the target's reading with them."""

    encoders: list[int]
    gain: float
    reading: Reading


@dataclass(frozen=True)
class Students:
    """The target's texts as n-grams, and after them those of the examples at `examples`."""

    ngrams: Ngrams
    counts: Sparse
    langs: Array
    examples: Array

    @classmethod
    def of(cls, features: Features, lessons: Lessons, labels: int) -> Self:
        foreign = ~np.isin(lessons.langs, main_languages(features.langs.tolist()))
        # With one label, examples alone would teach that all of their language fits.
        examples = np.flatnonzero(foreign & (labels > 1))[:_EXAMPLES]
        others = [lessons.texts[row] for row in examples]
        # Boilerplate gives no n-grams, but it stays in the rows, as it will in new texts.
        clean = [each.text for each in (*features.cleaned, *others)]
        ngrams = Ngrams.of(clean, _WEIGHTS // (labels + 1))
        counts = ngrams.matrix([each.text for each in (*features.texts, *others)])
        return cls(ngrams, counts, np.r_[features.langs, lessons.langs[examples]], examples)


def distil(
    features: Features, lessons: Lessons, heads: Heads, adapted: Adapted, params: Params
) -> Scorer:
    students = Students.of(features, lessons, adapted.odds.shape[1])
    targets = _taught(students, lessons, adapted)
    bias = language_means(targets, students.langs, prior=0)
    relevance = _relevance(students.counts, (targets - bias)[:, :-1])
    ngrams = replace(students.ngrams, scale=students.ngrams.scale * relevance)
    weights = sparse_ridge(_scaled(students.counts, relevance), targets - bias, PENALTY)
    heads = heads.times(adapted.gains)
    steps, exact = _steps(features, heads), features.encoded
    if len(features.texts) >= _SMALL_TARGET:
        least = _least_margins(students, adapted, steps, exact, params)
    else:
        least, steps = [_ALWAYS], [steps[-1]._replace(encoders=list(range(len(heads.sentences))))]

    glossary, bags = _glossary(features.bridges, lessons), _bags(features, lessons)
    glosses = partial(glossary.glosses, vectors=features.bridges.vectors)
    scorer = Scorer(
        ngrams,
        ngrams.packed(weights),
        _of_languages(bias, students.langs),
        adapted.thresholds,
        least[0],
        {x: Wordlist.of(x, _commonest(bag), glosses) for x, bag in bags.items()},
        None,
        _fitted(features, targets),
    )
    if not least[0] and features.share_apart <= _UNANSWERED:
        return scorer
    clean = unit_rows(ngrams.matrix([each.text for each in features.cleaned[:exact]]))
    stages = []
    for (encoders, gain, reading), margin in zip(steps, [*least[1:], 0], strict=True):
        dense = _dense(reading, adapted.odds, features.langs)
        sums = with_support(reading.scores(gain, dense), adapted.support_slope)
        missing = targets[: len(sums)] - sums
        offsets = language_means(missing, features.langs, prior=0)
        added = ngrams.packed(sparse_ridge(clean, (missing - offsets)[:exact], PENALTY))
        bias = {ANY_LANGUAGE: np.r_[adapted.intercept, -params.least_support]}
        bias |= _of_languages(offsets, features.langs)
        stages.append(Stage(encoders, gain, dense, added, bias, margin))
    fallback = Fallback(
        partial(replace, features.bridges, encoders=features.encoders),
        heads,
        adapted.support_slope,
        stages,
        features.boilerplate,
        {x: (HashedWords.of(bag.words), bag.idf) for x, bag in bags.items()},
        glossary,
    )
    return replace(scorer, words={}, fallback=fallback)


def _fitted(features: Features, sums: Array) -> dict[str, tuple[Array, Array]]:
    keys = np.array([shuffle_key(each.text) for each in features.texts], np.uint64)
    rows = {x: np.flatnonzero(features.langs == x) for x in sorted({*features.langs.tolist()})}
    return {lang: (keys[own], sums[own].astype(np.float32)) for lang, own in rows.items()}


def _taught(students: Students, lessons: Lessons, adapted: Adapted) -> Array:
    """The target's log odds and support, and for each example those of a fairly sure answer."""
    given = lessons.targets[students.examples]
    odds = 4 * given - 2
    if adapted.thresholds is None:
        odds = np.log(6 * given.shape[1]) * (given - 1 / given.shape[1])
    examples = np.column_stack([odds, np.full(len(given), 0.5)])
    return np.vstack([np.column_stack([adapted.odds, adapted.support]), examples])


def _relevance(counts: Sparse, odds: Array) -> Array:
    """How far the texts that hold an n-gram lean to some label, as in NBSVM. 0 if none holds it.

    Ridge alone would learn each text by its rarest n-grams, which say little of a new one.
    """
    held = with_data(counts, np.ones_like(counts.data))
    holders = held.sum(axis=0)
    leaning = (held.T @ odds) / (holders + FEW)[:, None]
    spread = np.sqrt((odds**2).sum() / (odds.size or 1)) or 1
    relevance = np.sqrt((leaning**2).mean(axis=1)) / spread + _LEAST_RELEVANCE
    power = counts.nnz / (counts.nnz + _SHORT_TEXT * len(odds) + 1)
    return (relevance**power * (holders > 0)).astype(np.float32)


def _scaled(counts: Sparse, relevance: Array) -> Sparse:
    return unit_rows(with_data(counts, counts.data * relevance[counts.indices]))


def _steps(features: Features, heads: Heads) -> list[_Step]:
    """The word views, and then each encoder in turn, the quickest first."""
    langs, encoders = features.langs, features.encoders
    reading = Reading.of(heads, features.words, langs, np.float32)
    steps = [_Step([], _WORDS_GAIN if encoders else 1, reading)]
    for place in sorted(range(len(encoders)), key=lambda place: encoders[place].cost):
        reading = reading.plus(heads.sentences[place], features.sentences[place], langs)
        steps.append(_Step([place], 1, reading))
    return steps


def _dense(reading: Reading, odds: Array, langs: Array) -> Array:
    """The weights with which a reading's vectors take in what they can of adaptation."""
    rest = (x - language_means(x, langs, prior=0) for x in (reading.vectors, odds - reading.odds))
    return ridge(*rest, penalty=_DENSE_PENALTY).astype(np.float32)


def _least_margins(
    students: Students, adapted: Adapted, steps: Sequence[_Step], exact: int, params: Params
) -> list[float]:
    """For the n-grams, and each step but the last, the margin that settles a text.

    The first is 0 if the n-grams can stand alone.
    """
    # Only the texts that the encoders really read can show what they add.
    folds = [
        np.arange(start, exact, _FOLDS)
        for start in range(min(_FOLDS, _HELD_OUT * _FOLDS // exact + 1))
    ]
    found = [_guessed(students, adapted.odds, steps, held) for held in folds]
    *quicker, last = map(np.vstack, zip(*found, strict=True))
    odds, thresholds = adapted.odds[np.concatenate(folds)], adapted.thresholds
    extras = [loss(x, odds, thresholds) - loss(last, odds, thresholds) for x in quicker]
    # Once the bridges are kept, asking about a few more texts costs little.
    tolerated = params.tolerated_loss * _CASCADE_SHARE / len(quicker)
    least, left = [], np.ones(len(odds), bool)
    for guessed, extra in zip(quicker, extras, strict=True):
        margin = margins(guessed, thresholds)
        least.append(least_margin(margin, extra * left, tolerated))
        left &= margin < least[-1]
    is_enough = len(adapted.odds) >= _ALONE and extras[0].mean() <= params.tolerated_loss
    return [0 if is_enough else least[0], *least[1:]]


def _guessed(students: Students, odds: Array, steps: Sequence[_Step], held: Array) -> list[Array]:
    """What the n-grams, and each step, would say of the `held` texts if they were new."""
    langs, counts = students.langs[: len(odds)], students.counts
    fitted, missing = np.setdiff1d(np.arange(len(odds)), held), [odds]
    for _, gain, reading in steps:
        dense = _dense(reading.at(fitted), odds[fitted], langs[fitted])
        missing.append(odds - reading.scores(gain, dense))
    targets = np.hstack(missing)
    targets -= language_means(targets, langs, prior=0)
    rows = _scaled(counts, _relevance(counts[fitted], targets[fitted, : odds.shape[1]]))
    errors = rows[held] @ sparse_ridge(rows[fitted], targets[fitted], PENALTY) - targets[held]
    return [odds[held] + each for each in np.hsplit(errors, len(missing))]


def _of_languages(means: Array, langs: Array) -> dict[str, Array]:
    names, rows = np.unique(langs, return_index=True)
    return dict(zip(names.tolist(), means[rows], strict=True))


def _bags(features: Features, lessons: Lessons) -> dict[str, Bag]:
    """The words of each language: the target's, or for a stray language the examples'."""
    strays = lessons.words.bags.keys() - main_languages(features.langs.tolist())
    return features.words.bags | {x: lessons.words.bags[x] for x in sorted(strays)}


def _commonest(bag: Bag) -> list[str]:
    return [bag.words[i] for i in np.argsort(bag.idf, kind="stable")[:_WORDS]]


def _glossary(bridges: Bridges, lessons: Lessons) -> Glossary:
    """Glosses lean to the words of the examples, or else of the codebook."""
    bags = lessons.words.bags or lessons.name_words.bags
    bag = max(bags.values(), key=lambda each: len(each.rows))
    terms, counts, spellings = bag.stemmed
    held = zip(terms, document_frequency(counts).tolist(), strict=True)
    own = {x: (spellings.get(x, x), n) for x, n in held}
    least = COMMON if lessons.words.bags else 0  # a codebook is no document
    common = set(compress(bag.words, document_frequency(bag.counts) >= least))
    return Glossary(bag.lang, PublicWords(own, common, bag.lang, bridges.lexicon), bridges.lexicon)
