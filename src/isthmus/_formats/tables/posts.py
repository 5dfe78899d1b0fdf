"""How social platforms lay out a post: where all of its text is, and what is about other things."""

import re
from collections.abc import Mapping
from typing import Any

from isthmus._formats.tables.nesting import field, has_field

# Beside a text that the platform has cut short.
FULLER = (
    "full_text",
    "extended_tweet.full_text",
    "note_tweet.text",
    "note_tweet.note_tweet_results.result.text",
    "longText.longTextContent",
    "retweeted_status.text",
    "retweeted_status.full_text",
    "retweeted_status.extended_tweet.full_text",
)
_OTHERS = re.compile(
    r"(?:^|[._])(?:user|author|owner|account|profile|creator|sender|from|channel|subreddit|music"
    r"|sound|audio|sticker|place|poi|location|geo|media|attachments?|card|embed|preview|entities"
    r"|quoted?|retweeted|parent|share|poll|error|status_msg)(?:_?[a-zA-Z_]*)?\.",
)


def is_about_another(path: str) -> bool:
    """Whether a field lies inside the post's author, its music, a post that it quotes or such."""
    return bool(_OTHERS.search(path))


def full_text(row: Mapping[str, Any], text: str, fuller: tuple[str, ...]) -> str:
    """On Twitter a retweet only repeats its original. On Weibo it adds words of its own."""
    paths = (x for x in fuller if text.startswith("RT @") or "retweeted_status." not in x)
    found = [field(row, path) for path in paths if has_field(row, path)]
    longest = max((x for x in found if isinstance(x, str)), key=len, default="")
    is_cut = text.startswith("RT @") and "…" in text[-3:]
    return longest if longest and (is_cut or len(longest) > len(text)) else text


def joined_pieces(pieces: list[Any]) -> str | None:
    """Telegram cuts a message where its style changes. None for any other list."""
    if not any(isinstance(piece, dict) for piece in pieces):
        return None
    texts = [piece.get("text") if isinstance(piece, dict) else piece for piece in pieces]
    return "".join(texts) if all(isinstance(text, str) for text in texts) else None  # type: ignore[arg-type]


def is_object(value: Any) -> bool:
    """Whether it has fields of its own, and so is no text."""
    if isinstance(value, list):
        return any(isinstance(item, dict) for item in value) and joined_pieces(value) is None
    return isinstance(value, dict)
