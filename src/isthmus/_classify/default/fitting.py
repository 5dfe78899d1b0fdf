"""Fit `auto` or `fast`: features, first scores, adaptation, distillation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np

from isthmus._classify.cache import Cache
from isthmus._classify.choices import Settings
from isthmus._classify.coverage import coverage
from isthmus._classify.default.adaptation import Adapted, adapt
from isthmus._classify.default.distillation import distil
from isthmus._classify.default.first_scores import FirstScores, first_scores
from isthmus._classify.default.lessons import (
    Labelled,
    Lessons,
    divide,
    indicators,
    label_texts,
    labelled_texts,
)
from isthmus._classify.default.long_documents import Pooled
from isthmus._classify.default.params import DEFAULT, Params
from isthmus._classify.default.reading.bridges import (
    ENCODER,
    LEXICON,
    VECTORS,
    Bridges,
    check_reach,
    find_bridges,
)
from isthmus._classify.default.reading.features import Features, Wording
from isthmus._classify.default.reading.passages import Cutter
from isthmus._classify.default.reading.sentences import economised
from isthmus._classify.default.reading.words import Text
from isthmus._classify.default.scoring.scorer import scores_of
from isthmus._classify.default.stages.self_training import Anchors
from isthmus._classify.default.teaching import Teaching
from isthmus._classify.model import Fitted, Scores, no_bridge, unknown_rows
from isthmus._classify.training import Training
from isthmus._core.arrays import Array
from isthmus._core.errors import Error, log
from isthmus._core.records import Document

_PASSAGES = 15_000  # that are fitted: time and memory against what more would add
_ENOUGH_EXAMPLES = 20  # of each label; with fewer, words do poorly on any task
_LEAST_SKILL = 0.65  # of words on held-out examples: topics have more, and tone has less


@dataclass(frozen=True)
class Learned:
    """All that comes before distillation. With `pooled`, `first` is of the documents' passages."""

    training: Training
    params: Params
    features: Features
    lessons: Lessons
    first: FirstScores
    adapted: Adapted
    teaching: Teaching | None = None
    pooled: Pooled | None = None

    @property
    def is_clueless(self) -> bool:
        """Whether nothing that is known of the labels bears on any text."""
        odds, is_scored = self.adapted.odds, any(x.scores.any() for x in self.first.views)
        return bool(len(odds)) and not is_scored and not np.ptp(odds, axis=0).any()

    def scores(self, documents: Sequence[Document]) -> Scores:
        """For documents of the target, each with its `lang`."""
        adapted, places = self.adapted, self.features.places(_texts(documents))
        reasons = unknown_rows((places >= 0) & (not self.is_clueless))
        for row in reasons:
            if not (lang := documents[row].lang):
                reasons[row] = "the text has no words"
            elif not self.features.bridges.reaches(lang):
                reasons[row] = no_bridge(lang)
        odds, support = (_at(each, places) for each in (adapted.odds, adapted.support))
        return scores_of(odds, support, adapted.thresholds, reasons, None, adapted.clear_misfit)


def fit(training: Training, cache: Cache | None = None) -> Fitted:
    return fitted(learn(training, cache))


def learn(training: Training, cache: Cache | None = None, params: Params = DEFAULT) -> Learned:
    """With the same `cache`, the same target is read once, whatever its labels."""
    cache, kind = cache or Cache(), training.kind
    if kind == "one" and not training.unlabelled:
        raise Error(
            f"The only label is {training.labels[0]!r}, and there is no collection to tell it "
            "from. Give the unlabelled documents too, or add examples of a second label."
        )
    target = _texts([*training.unlabelled, *training.corrections])
    wanted = sorted(each.lang for each in target)
    own = sorted(str(x.lang) for x in training.labelled)
    own = own or [each.lang for each in label_texts(training.codebook, [])]
    native = {str(x.lang) for x in (*training.corrections, *(y.item for y in training.taught))}
    settings = replace(training.settings, multi_label=False)
    bridges = cache(_bridges, settings, own, wanted, native)

    cutter = None
    if kind == "tags" and (training.labelled or training.task.has_codebook):
        cutter = Cutter.of([x.text for x in training.labelled], [x.text for x in target])
    if cutter:
        bare = replace(training.task, corrected={})
        given = replace(training, task=bare, unlabelled=(), corrections=(), taught=())
        learned = cache(_by_passages, given, frozenset(target), cutter, bridges, params)
        assert learned.pooled
        anchors = _anchors(labelled_texts(training.corrections), learned.features, training)
        adapted = learned.pooled.corrected(anchors, params)
        learned = replace(learned, training=training, adapted=adapted)
    else:
        learned = _by_texts(training, target, bridges, cache, params)
    teaching = Teaching.of(training, learned.features, learned.adapted, params)
    return replace(learned, adapted=teaching.adapted, teaching=teaching) if teaching else learned


def _by_texts(
    training: Training, target: Sequence[Text], bridges: Bridges, cache: Cache, params: Params
) -> Learned:
    examples, labelled = divide(training, [each.lang for each in target])
    kind, settings = training.kind, training.settings
    bridges, budget = economised(bridges, settings, target, len(examples) * (kind == "classes"))
    lessons = cache(Lessons.of, examples, training.codebook, kind, bridges)
    wording = cache(Wording.of, frozenset([*target, *(x.text for x in labelled)]), bridges)
    # What the target may spend does not depend on its labels, so that more of them read the same.
    reserved = params.examples_share * budget * any(x.text not in wording.rows for x in examples)
    features = cache(Features.of, wording, wording.known(lessons.terms), budget - reserved, params)
    first = cache(first_scores, features, lessons, kind, params.examples_share * budget, params)
    anchors = _anchors(labelled, features, training)
    _warn_if_words_fail(first, training)
    adapted = adapt(first.views, features.langs, features.neighbourhood, anchors, kind, params)
    return Learned(training, params, features, lessons, first, adapted)


def _by_passages(
    training: Training,
    target: frozenset[Text],
    cutter: Cutter,
    bridges: Bridges,
    params: Params,
) -> Learned:
    """Fit the passages as a target of their own, and pool their answers."""
    wording = Wording.of(target, replace(bridges, encoders=()))
    cut = {text: cutter(text.text, text.lang) for text in wording.rows}
    passages = chain.from_iterable((Text(x.lang, y) for y in cut[x]) for x in cut)
    own = _by_texts(training, list(islice(passages, _PASSAGES)), bridges, Cache(), params)
    scorer = distil(own.features, own.lessons, own.first.heads, own.adapted, params)
    whole = Features.of(wording, wording.known(own.lessons.terms), 0, params)
    whole = replace(whole, bridges=bridges, encoders=own.features.encoders)
    pooled = Pooled.of(whole, cutter, cut, scorer, own.adapted)
    return replace(own, features=whole, adapted=pooled.adapted, pooled=pooled)


def _anchors(
    labelled: Sequence[Labelled], features: Features, training: Training
) -> Anchors | None:
    placed = [each for each in labelled if each.text in features.rows]
    rows = features.places([each.text for each in placed])
    return Anchors(rows, indicators(placed, training.labels)) if placed else None


def coordinates(settings: Settings, documents: Sequence[Document], cache: Cache) -> Array:
    """A unit row for each document, or zeros. Their products say how alike two documents are."""
    texts = _texts(documents)
    bridges = find_bridges(settings, [], [each.lang for each in texts if each.lang])
    wording = cache(Wording.of, frozenset(each for each in texts if each.lang), bridges)
    features = cache(Features.of, wording, wording.known(()), settings.budget, DEFAULT)
    near = features.neighbourhood
    return _at(near.coordinates if near else np.zeros((0, 1), "f4"), features.places(texts))


def fitted(learned: Learned) -> Fitted:
    if learned.is_clueless:
        raise Error(
            "No word of the examples or of the codebook occurs in the collection, so nothing tells "
            "the labels apart. Give fuller descriptions or examples, or use an encoder."
        )
    features, lessons, adapted = learned.features, learned.lessons, learned.adapted
    bridges, heads = features.bridges, learned.first.heads
    pooled = learned.pooled
    scorer = pooled.scorer if pooled else distil(features, lessons, heads, adapted, learned.params)
    model = pooled.model(adapted) if pooled else scorer
    covered = {
        lang: coverage(table, *bag.stemmed[:2])
        for lang, bag in (lessons.words.bags | features.words.bags).items()
        if heads.terms and (table := bridges.table(lang))
    }
    pretrained = [VECTORS] * bool(bridges.embedder) + [ENCODER] * bool(bridges.encoders)
    used = dict.fromkeys(filter(None, [bridges.embedder, *features.encoders]))
    fits = adapted.odds[:, 0] > 0
    return Fitted(
        model,
        lessons.languages,
        bridges=[LEXICON] * bool(covered) + pretrained,
        coverage={lang: share for lang, (share, _) in covered.items()},
        missed={lang: missed for lang, (_, missed) in covered.items()},
        changed=adapted.changed,
        rounds=[{"changed": changed} for changed in adapted.changed_by_round],
        needs=pretrained if scorer.fallback else [],
        encoders=[each.description() for each in used],
        fitting_share=float(fits.mean()) if learned.training.kind == "one" and len(fits) else None,
        trust=learned.teaching.accounts if learned.teaching else [],
        verdicts=learned.teaching.verdicts(model) if learned.teaching else None,
    )


def _bridges(
    settings: Settings, own: Sequence[str], target: Sequence[str], native: set[str]
) -> Bridges:
    bridges = find_bridges(settings, own, target, native)
    check_reach(bridges, settings, own, target)
    return bridges


def _texts(documents: Sequence[Document]) -> list[Text]:
    return [Text(each.lang or "", each.text) for each in documents]


def _at(values: Array, places: Array) -> Array:
    """The place -1 gets zeros."""
    return np.concatenate([values, np.zeros((1, *values.shape[1:]), values.dtype)])[places]


def _warn_if_words_fail(first: FirstScores, training: Training) -> None:
    if first.heads.sentences or training.kind == "one":
        return
    judged = [x for x in first.views if x.targets.sum(axis=0).min() >= _ENOUGH_EXAMPLES]
    if max((x.skill or 0 for x in judged), default=1) < _LEAST_SKILL:
        log.warning(
            "Words alone tell these labels apart poorly, even among the examples, so expect weak "
            "answers. The method auto, with its encoders, reads whole sentences and does better."
        )
