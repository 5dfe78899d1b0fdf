"""The table of methods. Each is imported when used, so `predict` never waits for fitting code."""

from collections.abc import Callable
from pkgutil import resolve_name

from isthmus._classify.model import Fitted, Model
from isthmus._classify.training import Training

# Each method's fit function and model class.
_METHODS = {
    "auto": ("adaptive.fitting:fit", "adaptive.model:AdaptedModel"),
    "fast": ("adaptive.fitting:fit", "adaptive.model:AdaptedModel"),
    "ib": ("ling:fit", "ling_model:TranslatedModel"),
    "nb": ("ling:fit", "ling_model:TranslatedModel"),
    "svm": ("ling:fit", "ling_model:TranslatedModel"),
    "tsvm": ("ling:fit", "ling_model:TranslatedModel"),
    "local-lsa": ("wu:fit", "wu_model:NeighborsModel"),
}


def fit_function(method: str) -> Callable[[Training], Fitted]:
    return resolve_name(f"{__package__}.{_METHODS[method][0]}")


def model_class(method: str) -> type[Model]:
    return resolve_name(f"{__package__}.{_METHODS[method][1]}")
