"""What has letters but is no word of any language: @names, links, file names and hashes."""

import re

from isthmus._text.placeholders import without_placeholders

_ENDINGS = (
    "com|org|net|edu|gov|info|io|co|cn|hk|tw|jp|kr|uk|ru|de|fr|ly|tv"
    "|jpe?g|png|gif|webp|heic|mp[34]|mov|pdf|docx?|xlsx?|zip|html?"
)
# Compiled on first use, which most runs never reach.
_ADDRESS = rf"""(?ix)(?=[!-~＠回转轉])(?:
      (?:(?<![a-z])(?:rt|cc|via)\ |回复|回覆|转发|轉發)?(?<![a-z0-9])[@＠]
        (?: [a-z0-9_]+(?:[.@-][a-z0-9_]+)*(?!\w)
          | [\w·-]{{1,15}}(?=[\s:：@＠]) | [\w·-]{{1,8}}$  # Chinese ends a name only with these
          | [a-z0-9_]+ )
    | (?<![a-z0-9_.+%-])
        (?: (?:[a-z]{{2,10}}://|www\.|mailto:|magnet:|data:[a-z]+/|doi:|[a-z]:\\)[!-~]*
          | [a-z0-9_.+%-]++@[a-z0-9-]+(?:\.[a-z0-9-]+)+
          | (?:[a-z0-9_-]++\.)+(?-i:{_ENDINGS}|JPE?G|PNG|PDF|HEIC|MOV|COM)(?![a-z0-9])(?:/[!-~]*)?
          | (?:[a-z0-9-]++\.)+[a-z]{{2,}}/[!-~]+
          | (?<!/)/?[ur]/[a-z0-9_-]{{3,}}
          | (?:0x)?(?=[a-f-]*\d)[0-9a-f]{{8}}[0-9a-f-]{{16,}} )
    )"""
# Most texts have none of these, and finding that out is many times quicker.
_SIGN = (
    r"[@/.:0-9](?:(?<=@)|(?<=[a-zA-Z]:)[/\\?a-zA-Z0-9]|(?<=[urUR]/)|(?<=[a-zA-Z0-9_-]\.)[a-zA-Z]{2}"
    r"|(?<=[wW]\.)|(?<=[0-9])[a-fA-F][0-9](?:[0-9a-fA-F-]{4}|(?<=[0-9a-fA-F-]{7})))"
)
_SIGN_IN_TEXT, _SIGN_IN_BYTES = re.compile(_SIGN), re.compile(_SIGN.encode())


def without_addresses(text: str) -> str:
    """The text with a space for each. What an export writes for a missing text becomes empty."""
    text = without_placeholders(text)
    # Little of a Chinese text is ASCII, so that part alone is the quickest to rule out.
    has_sign = _SIGN_IN_BYTES.search(text.encode("ascii", "ignore")) and _SIGN_IN_TEXT.search(text)
    if not has_sign and "＠" not in text:
        return text
    return without_placeholders(re.sub(_ADDRESS, " ", text))
