"""How long to wait for a server or a program."""

import os

from isthmus._core.errors import Error


def patience(usual: float) -> float:
    """In seconds. ISTHMUS_TIMEOUT overrules the `usual`."""
    given = os.environ.get("ISTHMUS_TIMEOUT", "").strip()
    if given and not (given.replace(".", "", 1).isdecimal() and float(given)):
        raise Error(f"ISTHMUS_TIMEOUT is {given!r}. Set it to a number of seconds.")
    return float(given or usual)
