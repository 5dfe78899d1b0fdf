"""Label in one language, classify in another."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from isthmus._core.errors import Error
from isthmus._core.records import Document, Prediction
from isthmus._core.version import __version__

__all__ = ["Classifier", "Document", "Error", "Prediction", "Workspace", "__version__", "read"]

if _TYPE_CHECKING:
    from isthmus._classify.classifier import Classifier
    from isthmus._formats import read
    from isthmus._workspace import Workspace
else:
    # Loaded on first use, so that `isthmus --help` does not wait for NumPy.
    _HOMES = {"Classifier": "_classify.classifier", "Workspace": "_workspace", "read": "_formats"}

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'isthmus' has no attribute {name!r}")
        return getattr(_import_module(f"isthmus.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
