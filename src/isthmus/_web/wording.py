"""Messages from the layers below, for a reader who has no command line."""

import re

_IN_THE_PAGE = {
    r"use --encoder none": "start the app with --encoder none",
    r"name it with --lang\. If it is, give a --lexicon .*? knows it": "add the file again and name "
    "it under “More options”. If it is, label some passages, or let a language model code",
    r"with --coder\. To overwrite, add --force .*?\)": "under “Who labelled it”. To overwrite, "
    "tick the box below that",
    r"documents drawn at random, and give them as corrections": "of the passages that it coded",
    r"Where --label-column is repeated": "Where several label columns are ticked",
    r"Add --day-first or --month-first, or": "Choose the order above, or",
    r"with --text-column": "under “Text”",
    r"with --label-column": "under “Label”",
    r"with --id-column": "under “More options”",
    r"with --lang\b(?!-)": "under “More options”",
    r"with --lang-column": "under “More options”",
    r", such as --encoding utf-16-le": " under “More options”",
    r"with --encoding": "under “More options”",
}
_COMMAND_LINE = re.compile(r"(?<![^\s(`])--(?!encoder none)[a-z][a-z-]+|`isthmus |in Python\b")
_SENTENCE_END = re.compile(r"(?<=[.?])\s+(?=[A-Z`-])")
_QUOTED = re.compile(r"(?<!\w)'[^']*'(?!\w)")


def for_page(message: str) -> str:
    """A remedy is put in the page's terms, or left out if only a command could follow it."""
    for pattern, words in _IN_THE_PAGE.items():
        message = re.sub(pattern, words, message)
    cause, *rest = _SENTENCE_END.split(message)
    if _names_a_flag(cause):
        cause = _COMMAND_LINE.sub(lambda flag: f"“{flag[0].strip('-`').replace('-', ' ')}”", cause)
    return " ".join([cause, *(sentence for sentence in rest if not _names_a_flag(sentence))])


def _names_a_flag(sentence: str) -> bool:
    """The user's own words, which are quoted, may hold anything."""
    return bool(_COMMAND_LINE.search(_QUOTED.sub("", sentence)))
