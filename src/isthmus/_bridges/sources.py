"""Which lexicon a user asked for."""

from collections.abc import Sequence

from isthmus._bridges.cedict import dictionary
from isthmus._bridges.lexicon import Lexicon, blend
from isthmus._core.atomic import StrPath

DICTIONARY = "dictionary"


def open_lexicon(specs: Sequence[StrPath] = ()) -> Lexicon:
    """Each spec is a lexicon file or the word "dictionary", the default. Several are blended."""
    lexicons = [
        dictionary() if spec == DICTIONARY else Lexicon.load(spec) for spec in specs or [DICTIONARY]
    ]
    return lexicons[0] if len(lexicons) == 1 else blend(lexicons)
