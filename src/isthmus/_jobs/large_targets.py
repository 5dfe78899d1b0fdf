"""A large target repays a model that learns to do without its encoders."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from isthmus._classify.default.reading.words import Text
from isthmus._classify.default.scoring.scorer import Scorer
from isthmus._classify.default.tutoring import LARGE, texts_of, tutored
from isthmus._classify.fitting import Fit
from isthmus._formats import Reader
from isthmus._formats.files import File
from isthmus._parallel.sampling import Sample, draw


def with_tutoring(
    fits: Mapping[str, Fit], reader: Reader, files: Sequence[File], first: Sample
) -> dict[str, Fit]:
    """`first` is the sample of `files` on which they were fitted."""

    @cache
    def more() -> list[Text]:
        wider = first if first.whole else draw(reader, files, LARGE)
        if wider.whole and len(wider.documents) <= LARGE:
            return []
        summary = next(iter(fits.values())).summary
        likely = {*summary["labelled_languages"], *summary["target_languages"]}
        return texts_of(wider.documents, likely)

    def improved(fit: Fit) -> Fit:
        if not isinstance(model := fit.fitted.model, Scorer):
            return fit
        return replace(fit, fitted=replace(fit.fitted, model=tutored(model, more)))

    return {name: improved(fit) for name, fit in fits.items()}
