"""Label in one language, classify in another."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from isthmus import _models  # noqa: F401 (switches telemetry off before any library is loaded)
from isthmus._core.errors import Error
from isthmus._core.records import Document, Prediction
from isthmus._core.version import __version__

__all__ = [
    "Agreement",
    "Assignment",
    "Classifier",
    "Document",
    "Error",
    "Hit",
    "Passage",
    "Prediction",
    "Predictions",
    "TextClassifier",
    "Topic",
    "Workspace",
    "__version__",
    "agree",
    "audit",
    "classify",
    "evaluate",
    "read",
    "regress",
    "shares",
    "themes",
    "translate",
]

if _TYPE_CHECKING:
    from isthmus._classify.classifier import Classifier
    from isthmus._classify.estimator import TextClassifier
    from isthmus._formats import read
    from isthmus._formats.predictions import Predictions
    from isthmus._jobs.agree import agree
    from isthmus._jobs.audit import audit
    from isthmus._jobs.classify import classify
    from isthmus._jobs.evaluate import evaluate
    from isthmus._jobs.regress import regress
    from isthmus._jobs.shares import shares
    from isthmus._jobs.themes import themes
    from isthmus._jobs.topics.workspace import Workspace
    from isthmus._jobs.translate import translate
    from isthmus._workspace.records import Agreement, Assignment, Hit, Passage, Topic
else:
    # Loaded on first use, so that `isthmus --help` does not wait for NumPy.
    _HOMES = {
        "Classifier": "_classify.classifier",
        "Predictions": "_formats.predictions",
        "TextClassifier": "_classify.estimator",
        "Workspace": "_jobs.topics.workspace",
        "agree": "_jobs.agree",
        "audit": "_jobs.audit",
        "classify": "_jobs.classify",
        "evaluate": "_jobs.evaluate",
        "read": "_formats",
        "regress": "_jobs.regress",
        "shares": "_jobs.shares",
        "themes": "_jobs.themes",
        "translate": "_jobs.translate",
    } | dict.fromkeys(("Agreement", "Assignment", "Hit", "Passage", "Topic"), "_workspace.records")

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'isthmus' has no attribute {name!r}")
        return getattr(_import_module(f"isthmus.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
