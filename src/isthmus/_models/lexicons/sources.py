"""Which lexicon a user asked for."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from isthmus._core.atomic import StrPath
from isthmus._models.lexicons.cedict import dictionary
from isthmus._models.lexicons.lexicon import Lexicon, blend

DICTIONARY = "dictionary"


def open_lexicon(specs: Sequence[StrPath] = ()) -> Lexicon:
    """Each spec is a lexicon file or the word "dictionary", the default. Several are blended."""
    changes = []
    for spec in specs:
        with suppress(OSError):  # loading says what is wrong
            status = Path(spec).stat()
            changes.append((status.st_ino, status.st_mtime_ns, status.st_size))
    return _opened(tuple(os.fspath(spec) for spec in specs), tuple(changes))


@lru_cache(2)
def _opened(specs: tuple[str, ...], changes: object) -> Lexicon:
    """The same object until a file changes, so that what was derived from it can be kept."""
    lexicons = [
        dictionary() if spec == DICTIONARY else Lexicon.load(spec) for spec in specs or [DICTIONARY]
    ]
    return lexicons[0] if len(lexicons) == 1 else blend(lexicons)
