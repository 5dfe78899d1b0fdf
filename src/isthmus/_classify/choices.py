"""What a user can choose. It imports nothing heavy, since `--help` lists these."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from isthmus._core.atomic import StrPath
from isthmus._core.errors import Error

METHODS = ("auto", "fast", "ib", "nb", "svm", "tsvm", "local-lsa")
TRANSFERS = ("base", "fold", "foldc", "trtd", "trtdc")
RULES = ("classical", "franz", "yang")

# The methods that take each option.
OWNERS = {
    "encoder": ("auto", "fast"),
    "budget": ("auto",),
    "transfer": ("local-lsa",),
    "rule": ("local-lsa",),
}

TRANSFER, RULE = "trtd", "franz"
BUDGET = 80_000  # tokens that `auto` may encode while fitting: time against accuracy on long text
LLM_DOCUMENTS = 300  # that a teacher reads: an hour on a laptop, and enough to judge it


@dataclass(frozen=True)
class Settings:
    method: str = "auto"
    lexicon: Sequence[str] = ()
    encoders: Sequence[str] = ()  # none named stands for the default
    budget: int = BUDGET
    transfer: str = TRANSFER
    rule: str = RULE
    multi_label: bool = False

    def __post_init__(self) -> None:
        for name, known in (("method", METHODS), ("transfer", TRANSFERS), ("rule", RULES)):
            if (value := getattr(self, name)) not in known:
                raise Error(f"There is no {name} {value!r}. Choose one of: {', '.join(known)}.")
        if self.budget < 0:
            raise Error("The budget is a number of tokens, so it cannot be negative.")

    def ignored(self) -> list[str]:
        """The options that were given, and belong to another method."""
        given = {
            "encoder": bool({*self.encoders} - {"none"}),
            "budget": self.budget != BUDGET,
            "transfer": self.transfer != TRANSFER,
            "rule": self.rule != RULE,
        }
        return [name for name in given if given[name] and self.method not in OWNERS[name]]


def as_names(given: StrPath | Iterable[StrPath] | None) -> list[str]:
    several = [given] if isinstance(given, str | os.PathLike) else given or ()
    return [os.fspath(name) for name in several]
