"""What a user can choose. It imports nothing heavy, since `--help` lists these."""

from collections.abc import Sequence
from dataclasses import dataclass

from isthmus._core.errors import Error

METHODS = ("auto", "fast", "ib", "nb", "svm", "tsvm", "local-lsa")
TRANSFERS = ("base", "fold", "foldc", "trtd", "trtdc")
RULES = ("classical", "franz", "yang")

BUDGET = 80_000  # tokens that `auto` may encode while fitting: time against accuracy on long text


@dataclass(frozen=True)
class Settings:
    method: str
    lexicon: Sequence[str]
    encoder: str | None
    budget: int
    transfer: str
    rule: str

    def __post_init__(self) -> None:
        for name, known in (("method", METHODS), ("transfer", TRANSFERS), ("rule", RULES)):
            if (value := getattr(self, name)) not in known:
                raise Error(f"There is no {name} {value!r}. Choose one of: {', '.join(known)}.")
        if self.budget < 0:
            raise Error("The budget is a number of tokens, so it cannot be negative.")
