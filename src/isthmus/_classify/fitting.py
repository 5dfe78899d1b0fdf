"""The one way from labels, texts and a codebook to a fitted model for each variable."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

from isthmus._classify.aids import NO_AIDS, Aids
from isthmus._classify.cache import Cache
from isthmus._classify.choices import Settings
from isthmus._classify.methods import TABLE, imported
from isthmus._classify.model import Fitted
from isthmus._classify.task import Task
from isthmus._classify.training import Training, gather, in_languages
from isthmus._classify.translated import Translation, original
from isthmus._core.codebook import Codebook
from isthmus._core.errors import Error
from isthmus._core.labels import Label
from isthmus._core.records import Document
from isthmus._core.version import __version__
from isthmus._text.language import main_languages


@dataclass(frozen=True)
class Fit:
    """One variable's model, what it learned from, and the account of a `teacher` that was asked."""

    training: Training
    fitted: Fitted
    aids: Aids = NO_AIDS
    teacher: Mapping[str, Any] = field(default_factory=dict)
    translation: Translation | None = None

    @property
    def task(self) -> Task:
        task, verdicts = self.training.task, self.fitted.verdicts
        return replace(task, taught=verdicts) if verdicts else task

    @property
    def summary(self) -> dict[str, Any]:
        training, found = self.training, vars(self.fitted)
        target = [original(each).lang for each in (*training.unlabelled, *training.corrections)]
        summary: dict[str, Any] = {
            "method": training.settings.method,
            "version": __version__,
            "kind": training.kind,
            "labels": dict(training.counts),
            "examples": training.examples,
            "corrections": len(training.task.corrected),
            "without_label": training.without_label,
            "unlabelled": len(training.unlabelled),
            "sampled": training.is_sample,
            "target_languages": main_languages(target),
            **{name: found[name] for name in found if name not in ("model", "verdicts")},
        }
        if self.teacher:
            summary["teacher"] = self.teacher
        if self.translation:
            summary["translation"] = asdict(self.translation)
        if self.translation and self.translation.languages:
            summary["needs"] = [*self.fitted.needs, f"translator `{self.translation.name}`"]
        return summary


def fit(
    labels: Iterable[Label],
    texts: Iterable[Document],
    codebook: Codebook | None = None,
    *,
    settings: Settings,
    cache: Cache | None = None,
    is_sample: bool = False,
    aids: Aids = NO_AIDS,
) -> dict[str, Fit]:
    """Learn from all labels that are neither blind nor the model's own, and adapt to `texts`.

    The variables share the `cache`, so each text is read once.
    """
    gathered = partial(_gathered, settings, (codebook or Codebook()).by_variable(), is_sample)
    translation, cache = None, cache or Cache()
    accounts: Mapping[str, Mapping[str, Any]] = {}
    if aids.translator:
        from isthmus._classify.translating import translated

        labels, texts, translation = translated(labels, texts, codebook, settings, aids, gathered)
    trainings = gathered(labels, texts)
    if aids.teaches:
        from isthmus._classify.teacher.session import taught

        trainings, coding = taught(trainings, aids, cache)
        accounts, aids = coding.accounts, replace(aids, prompt=coding.prompt)
    aids = replace(aids, whole=None)
    return {
        name: Fit(training, by_method(training, cache), aids, accounts.get(name, {}), translation)
        for name, training in trainings.items()
    }


def by_method(training: Training, cache: Cache | None = None) -> Fitted:
    method = TABLE[training.settings.method]
    function = imported(method.fit)
    return function(training, cache) if method.caches else function(training)


def _gathered(
    settings: Settings,
    books: Mapping[str, Codebook],
    is_sample: bool,
    labels: Iterable[Label],
    texts: Iterable[Document],
) -> dict[str, Training]:
    if settings.multi_label and {x.scale for x in books.values()} not in ({"tags"}, {"nominal"}):
        raise Error("The codebook's `type` says which labels are tags. Leave out --multi-label.")
    if len(books) > 1:
        labels, texts = list(labels), in_languages(list(texts))
    return {
        name: gather(
            settings, (x for x in labels if x.variable == name), texts, book, is_sample=is_sample
        )
        for name, book in books.items()
    }
