"""The one exception, and the log that carries everything short of one."""

import logging
from importlib import import_module
from types import ModuleType

log = logging.getLogger("isthmus")


class Error(Exception):
    """A mistake that the user can mend. The message gives the cause and the remedy."""


def require(module: str, *, extra: str, purpose: str) -> ModuleType:
    """Import a module that comes with an optional extra."""
    try:
        return import_module(module)
    except ImportError as error:
        raise Error(
            f"{purpose} needs the '{extra}' extra. "
            f'In a clone of Isthmus, run: pip install ".[{extra}]"'
        ) from error
