"""The table of methods. Each is imported when used, so `predict` never waits for fitting code."""

from pkgutil import resolve_name
from typing import Any, NamedTuple

from isthmus._classify.model import Model
from isthmus._core.archive import State


class Method(NamedTuple):
    """`fit` and `model` are names to import. `model_1` reads format 1, if `model` does not."""

    fit: str
    model: str
    model_1: str | None = None
    # Enough for the first paper's 18,000 unlabelled pages.
    target: int = 20_000
    # Examples held, of one label and in all.
    per_label: float = float("inf")
    examples: float = float("inf")
    pools: bool = False  # it learns from class counts, and holds examples only to check them
    any_kind: bool = False  # tags, one label, and labels with no example
    caches: bool = False


# For the default method, more of either side costs time, and no longer raises accuracy much.
_DEFAULT = Method(
    "default.fitting:fit",
    "default.scoring.passages:stored_model",
    "default.scoring.format_1:WordModel.from_state",
    target=5_000,
    per_label=2_000,
    examples=4_000,
    any_kind=True,
    caches=True,
)
_LING = Method("ling.fitting:fit", "ling.model:TranslatedModel.from_state")
_POOLED = _LING._replace(per_label=200, examples=5_000, pools=True)

TABLE = {
    "auto": _DEFAULT,
    "fast": _DEFAULT,
    "ib": _POOLED,
    "nb": _POOLED,
    "svm": _LING,
    "tsvm": _LING,
    "local-lsa": Method("wu.fitting:fit", "wu.model:NeighborsModel.from_state"),
}


def imported(name: str) -> Any:
    return resolve_name(f"{__package__}.{name}")


def stored_model(method: str, state: State, *, format_1: bool = False) -> Model:
    row = TABLE[method]
    return imported((format_1 and row.model_1) or row.model)(state)
