"""Join a teacher's labels to the adapted answers, as far as it earns trust in each language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.special import log_expit, log_softmax, logsumexp

from isthmus._classify.default.adaptation import Adapted
from isthmus._classify.default.params import Params
from isthmus._classify.default.reading.features import Features
from isthmus._classify.default.reading.words import Text
from isthmus._classify.default.scoring.scorer import scores_of
from isthmus._classify.default.stages.algebra import local_kernel
from isthmus._classify.default.stages.tagging import best_thresholds
from isthmus._classify.default.stages.teaching import OTHERS, lessons, reliabilities
from isthmus._classify.default.stages.trust import Reliability, Trial
from isthmus._classify.model import Model, Verdict
from isthmus._classify.task import Task
from isthmus._classify.training import Training
from isthmus._classify.translated import original
from isthmus._classify.verdicts import text_mark
from isthmus._core.arrays import Array, sigmoid, softmax
from isthmus._core.records import Document
from isthmus._core.sampling import shuffle_key
from isthmus._text.language import main_languages

_SHARED_WORDS = 0.5  # of the kernel: a teacher may go by a word that the encoders pass over
_SUPPORT_ODDS = 6.0  # the log odds that some label fits, for a unit of support
_CLEAR_SUPPORT = 0.4  # stands in where only its sign is known


@dataclass(frozen=True)
class _Questions:
    """Between a task's labels and the arrays of `stages.trust`. "None" may be one more class."""

    task: Task
    has_none: bool

    @property
    def are_classes(self) -> bool:
        return self.task.kind == "classes"

    @property
    def weight(self) -> float:
        """Of a teacher's answer. Among classes it errs where the local model does. On tags,
        agreement understates it, since the local model is often wrong even where it is sure.
        """
        return 0.9 if self.are_classes else 1.5

    def said(self, values: Sequence[Sequence[str] | None]) -> Array:
        labels = self.task.labels
        given = np.array([[x in (value or ()) for x in labels] for value in values], float)
        given = given.reshape(len(values), len(labels))
        if not self.are_classes:
            return np.stack([1 - given, given], axis=-1)
        return np.c_[given, 1 - given.sum(axis=1)][:, None, : len(labels) + self.has_none]

    def odds(self, odds: Array, support: Array) -> Array:
        odds = odds.astype(float)
        if not self.are_classes:
            return np.stack([0 * odds, odds], axis=-1)
        fits = _SUPPORT_ODDS * support[:, None]
        with_none = np.c_[log_softmax(odds, axis=1) + log_expit(fits), log_expit(-fits)]
        return (with_none if self.has_none else odds)[:, None]

    def parted(self, odds: Array, support: Array) -> tuple[Array, Array]:
        """The reverse of `odds`."""
        if not self.are_classes:
            return odds[..., 1] - odds[..., 0], support
        own = odds[:, 0, : len(self.task.labels)]
        if self.has_none:
            support = (logsumexp(own, axis=1) - odds[:, 0, -1]) / _SUPPORT_ODDS
        return own - own.mean(axis=1, keepdims=True), support


@dataclass(frozen=True)
class Teaching:
    """The teacher's answers for `documents`, and `adapted` with what they taught.

    `places` are the documents' rows of it, or -1. `accounts` tell how it did in each language.
    """

    adapted: Adapted
    questions: _Questions
    documents: Sequence[Document]
    values: Sequence[tuple[str, ...]]
    places: Array
    reliable: Mapping[str, Reliability]
    accounts: list[dict[str, Any]]

    @classmethod
    def of(
        cls, training: Training, features: Features, adapted: Adapted, params: Params
    ) -> Self | None:
        if not (latest := {x.item.text: x for x in training.taught if x.value is not None}):
            return None
        adapted = _without_guesswork(adapted, features, unknown := _unknown(training, features))
        taught = [latest[text] for text in sorted(latest, key=shuffle_key)]
        documents, values = [x.item for x in taught], [x.value or () for x in taught]
        questions = _Questions(training.task, has_none=training.offered_none or () in values)
        places = features.places([Text(str(x.lang), x.text) for x in documents])
        langs = np.array([str(original(x).lang) for x in documents])
        odds, said = questions.odds(adapted.odds, adapted.support), questions.said(values)
        corrected = {x.text: x.labels for x in training.corrections}
        labels = questions.said([corrected.get(x.text) for x in documents])
        is_corrected = np.array([x.text in corrected for x in documents])
        is_checked = is_corrected & labels.any(axis=(1, 2))
        is_open = ~is_corrected & (places >= 0)

        def trial(among: Array | bool) -> Trial:
            own, checked = is_open & among, is_checked & among
            # Its scores show how common a class is, but not a tag, nor "none of these".
            has_level = questions.are_classes and not unknown.intersection(langs[own])
            levelled = len(training.labels) * has_level
            return Trial(odds[places[own]], said[own], labels[checked], said[checked], levelled)

        trials = {lang: trial(langs == lang) for lang in sorted({*langs.tolist()})}
        reliable = reliabilities(trials, trial(True))
        accounts = [
            {"lang": lang, "answers": int((langs == lang).sum()), "trust": reliable[lang].trust}
            | _agreements(trials[lang], adapted.thresholds, training.kind == "tags")
            for lang in trials
        ]
        is_trusted = is_open & np.array([reliable[lang].trust > 0 for lang in langs])
        if is_trusted.any():
            hints = np.array([reliable[x].hints(y) for x, y in zip(langs, said, strict=True)])
            spoken = {x.text: str(original(x).lang) for x in training.unlabelled}
            of_rows = [
                reliable.get(spoken.get(x.text, OTHERS), reliable[OTHERS]) for x in features.texts
            ]
            adapted = _taught(
                adapted, questions, of_rows, places[is_trusted], hints[is_trusted], features, params
            )
        return cls(adapted, questions, documents, values, places, reliable, accounts)

    def verdicts(self, model: Model) -> dict[str, Verdict]:
        """The `model` scores the documents that took no part in fitting."""
        adapted, questions, found = self.adapted, self.questions, dict[str, Verdict]()
        langs = np.array([(str(x.lang), str(original(x).lang)) for x in self.documents])
        for lang, spoken in np.unique(langs, axis=0).tolist():
            rows = np.flatnonzero((langs == (lang, spoken)).all(axis=1)).tolist()
            documents, values = [self.documents[i] for i in rows], [self.values[i] for i in rows]
            if not (reliability := self.reliable[spoken]).trust:
                found |= {text_mark(x): Verdict(y) for x, y in zip(documents, values, strict=True)}
                continue
            places = self.places[rows]
            odds, support = adapted.odds[places], adapted.support[places]
            if len(apart := np.flatnonzero(places < 0)):
                scores = model.score([documents[i].text for i in apart], lang, explain=False)
                chances = scores.probabilities.astype(float).clip(1e-6, 1 - 1e-6)
                plain = np.log(chances if questions.are_classes else chances / (1 - chances))
                plain[list(scores.reasons)] = 0
                sign = np.ones(len(apart)) if scores.misfits is None else 1 - 2.0 * scores.misfits
                joint = questions.odds(plain, _CLEAR_SUPPORT * sign)
                said = questions.said([values[i] for i in apart])
                joint += questions.weight * reliability.hints(said)
                odds[apart], support[apart] = questions.parted(joint, sign)
            final = scores_of(odds, support, adapted.thresholds, {}).probabilities.tolist()
            verdicts = map(Verdict, values, final, (support < 0).tolist())
            found.update(zip(map(text_mark, documents), verdicts, strict=True))
        return found


def _unknown(training: Training, features: Features) -> set[str]:
    """The main languages in which the local model has nothing to go by, so is no judge."""
    bridges = features.bridges
    if not (known := bridges.trained_on):
        return set()
    langs = {*main_languages(features.langs.tolist())} - known
    langs -= {x.lang for x in (*training.labelled, *training.corrections)}
    return {lang for lang in langs if not bridges.translates(lang)}


def _without_guesswork(adapted: Adapted, features: Features, unknown: set[str]) -> Adapted:
    kept = ~np.isin(features.langs, [*unknown])
    return replace(
        adapted,
        odds=adapted.odds * kept[:, None],
        support=adapted.support * kept,
        gains=adapted.gains * float(kept.mean()),
    )


def _taught(
    adapted: Adapted,
    questions: _Questions,
    reliable: Sequence[Reliability],
    rows: Array,
    hints: Array,
    features: Features,
    params: Params,
) -> Adapted:
    """`reliable` has an entry for each text. One in a language without trust stays as it is."""
    before = questions.odds(adapted.odds, adapted.support)
    odds = np.array([each.local(own) for each, own in zip(reliable, before, strict=True)])
    factor = float(np.mean([each.sharpness for each in reliable]))
    if (near := features.neighbourhood) and len(rows) > 1:

        def kernel(columns: Array) -> Array:
            meaning = local_kernel(near.coordinates @ near.coordinates[columns].T, params.locality)
            return meaning + _SHARED_WORDS * (near.words @ near.words[columns].T).toarray()

        odds, kept = lessons(odds, rows, hints, kernel)
        factor *= kept
    odds[rows] += questions.weight * hints
    odds = np.where(np.array([each.trust > 0 for each in reliable])[:, None, None], odds, before)
    odds, support = questions.parted(odds, adapted.support)
    is_tags = questions.task.kind == "tags"
    return replace(
        adapted,
        odds=odds.astype(adapted.odds.dtype),
        support=support,
        gains=adapted.gains * factor,
        intercept=adapted.intercept * factor,
        support_slope=adapted.support_slope / factor,
        thresholds=best_thresholds(sigmoid(odds)) if is_tags else adapted.thresholds,
    )


def _agreements(trial: Trial, thresholds: Array | None, are_tags: bool) -> dict[str, Any]:
    """The share of equal answers. For tags, the share of those given that the other gave too."""

    def share(one: Array, other: Array) -> float | None:
        one, other = (x[..., 1:] if are_tags else x for x in (one, other))
        return float(2 * (one * other).sum() / ((one + other).sum() or 1)) if len(one) else None

    chances = softmax(trial.odds)
    local = chances.argmax(axis=-1) if thresholds is None else 1 * (chances[..., 1] >= thresholds)
    return {
        "with_model": share(trial.said, np.eye(chances.shape[-1])[local])
        if trial.odds.any()
        else None,
        "checked": len(trial.labels),
        "with_person": share(trial.said_too, trial.labels),
    }
