"""What a search and a topic both accept."""

from isthmus._core import language_codes
from isthmus._core.errors import Error
from isthmus._core.limits import QUERY_SIZE
from isthmus._core.records import clean
from isthmus._passages.search_index import NO_LANGUAGE

_MOST_HITS = 2**31  # more than any workspace holds, and SQLite can store it


def checked_query(query: str) -> str:
    query = clean(query).strip()
    if len(query) > QUERY_SIZE:
        raise Error(f"A query has at most {QUERY_SIZE:,} characters. Keep its most telling words.")
    return query


def checked_language(name: str) -> str:
    """Passages with no letters are filed under a code of their own."""
    return name if name == NO_LANGUAGE else language_codes.checked_language(name)


def checked_top(top: int) -> int:
    if top < 1:
        raise Error(f"Cannot keep the top {top} passages. Ask for at least 1.")
    return min(top, _MOST_HITS)
