"""Numbers that the environment may overrule."""

import os

from isthmus._core.errors import Error


def patience(usual: float) -> float:
    """The seconds to wait for a server or a program."""
    return positive("ISTHMUS_TIMEOUT", usual)


def positive(name: str, usual: float) -> float:
    given = os.environ.get(name, "").strip()
    if given and not (given.replace(".", "", 1).isdecimal() and float(given)):
        raise Error(f"{name} is {given!r}. Set it to a number above 0.")
    return float(given or usual)
