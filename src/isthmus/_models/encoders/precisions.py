"""The kinds of arithmetic that an encoder can run in. Their vectors differ slightly."""

import os

from isthmus._core.errors import Error

FLOAT32, INT8, GPU = "float32", "int8", "gpu"


def asked_for() -> str | None:
    """The user's choice, which goes before a saved model's."""
    value = os.environ.get("ISTHMUS_PRECISION", "").strip().lower()
    if value not in ("", FLOAT32, INT8, GPU):
        raise Error(f"ISTHMUS_PRECISION is {value!r}. Unset it, or use {INT8}, {FLOAT32} or {GPU}.")
    return value or None
