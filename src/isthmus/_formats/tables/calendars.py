"""Years that are counted from another start than the common era's."""

import re

NUMERAL = r"[\d〇○零一二三四五六七八九十廿卅百]+"

_HAN_DIGITS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
# The year before each era's first. These calendars have the Gregorian months and days.
_ERAS = {
    **dict.fromkeys(("令和", "令", "reiwa", "r"), 2018),
    **dict.fromkeys(("平成", "平", "heisei", "h"), 1988),
    **dict.fromkeys(("昭和", "昭", "showa", "shōwa", "s"), 1925),
    **dict.fromkeys(("大正", "taisho", "taishō", "t"), 1911),
    **dict.fromkeys(("明治", "meiji", "m"), 1867),
    **dict.fromkeys(("民國", "民国", "roc", "주체"), 1911),
    "단기": -2333,
}
_ERA = re.compile(
    rf"(?<![a-z\d])({'|'.join(_ERAS)})\.? ?(元|{NUMERAL})(?:\(\d{{4}}\))?(?= ?[年년./-])",
    re.IGNORECASE,
)
_MINGUO = re.compile(r"(?<![\d./-])1[0-4]\d(?= ?年|[-/.]\d\d?[-/.]\d)")
_BUDDHIST = re.compile(r"(?:พ\.ศ\.? ?|B\.?E\.? ?)?(?<!\d)(\d{4})(?!\d)(?: B\.?E\b\.?)?")
_BUDDHIST_YEARS, _BUDDHIST_LEAD = range(2484, 2600), 543  # since the year has begun in January
# Calendars with months of their own, whose years can pass for the common era's.
_OTHER = re.compile(
    r"[农農阴陰旧舊][历曆暦]|음력|公元前|紀元前|民[國国]前|ዓ[./]? ?ም|वि\.? ?सं|शक|বঙ্গাব্দ"
    r"|\b(?:[Ss]aka|B\.?[CS]|BCE|E\.?C|V\.?S)\b"
)


def in_common_era(text: str) -> str | None:
    """A date with its year rewritten. None if its months are not the Gregorian ones."""
    if _OTHER.search(text):
        return None
    text = _ERA.sub(lambda found: str(_ERAS[found[1].lower()] + number_of(found[2])), text)
    text = _MINGUO.sub(lambda found: str(_ERAS["民國"] + int(found[0])), text)
    return _BUDDHIST.sub(_from_buddhist, text)


def _from_buddhist(found: re.Match[str]) -> str:
    return str(int(found[1]) - _BUDDHIST_LEAD) if int(found[1]) in _BUDDHIST_YEARS else found[0]


def number_of(numeral: str) -> int:
    """24, 二〇二四, 二十四, 一百一十三, or 元 for a first year."""
    digits = numeral.replace("元", "1").replace("廿", "二十").replace("卅", "三十")
    digits, total = digits.translate(_HAN_DIGITS), 0
    for sign, worth in (("百", 100), ("十", 10)):
        if sign in digits:
            count, _, digits = digits.partition(sign)
            total += worth * int(re.sub(r"\D", "", count) or 1)
    return total + int(re.sub(r"\D", "", digits) or 0)
