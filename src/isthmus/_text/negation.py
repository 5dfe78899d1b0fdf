"""Which words of a text are negated. The analyzer drops "not" as a stop word."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from isthmus._text.analyzer import Token, tokens, words

NOT = "not"  # stands for a negation in any language

_NEGATIONS = {
    "ar": "لا ليس ليست لم لن غير مش ولا",
    "de": r"nicht kein\w{0,2} nie niemals ohne",
    "en": r"not no never cannot without nor hardly \w+n['’]t dont didnt doesnt isnt wasnt wont",
    "es": "no nunca jamás sin ni",
    "fr": "ne n(?=['’]) pas jamais sans aucun aucune",
    "hi": "नहीं",
    "id": "tidak bukan tak tanpa",
    "it": "non mai senza",
    "nl": "niet geen nooit zonder",
    "pl": "nie bez nigdy",
    "pt": "não nunca sem nem",
    "ru": "не нет ни без никогда",
    "sv": "inte ingen aldrig utan",
    "uk": "не ні без ніколи",
    "vi": "không chưa chẳng",
}
_UNSPACED = {"zh": "没有|沒有|不是|[不没沒未别別]", "th": "ไม่"}

# Whole words that only negate. Others that start alike do not, such as 不过 ("but").
_CHINESE = (
    "[并从绝毫决也都还却再就永尚很太更我他她]?[不没未]"
    "(?:有|是|会|能|要|太|再|够|用|曾|可|可能|必|得|想|算|怎么|大|很|该|应|应该|肯|敢|愿|法|什么|到)?"
    "|别|别再|无|无法|毫无|并非|绝非|非|勿|请勿"
)
_WHOLE_WORDS = {"zh": _CHINESE, "ja": "ない|なかった|ません|ず", "ko": "안|못|않.*|없.*|아니.*"}
_FOLLOWS = ("ja", "ko")  # where a negation comes after its word
_CLAUSE_END = re.compile(r"[.,;:!?。，；：！？、،\n]")


def negated(text: str, lang: str, held: list[str]) -> list[str]:
    """The first word of content after each negation in its clause. `held` has the text's words.

    In 不错 ("good") the negation is part of a word, so what follows it is not among them.
    """
    pattern = _pattern(lang)
    clauses = pattern.findall(text) if pattern else []
    known = set(held) if clauses else set()
    return [word for clause in clauses for word in words(clause, lang)[:1] if word in known]


def holds_negation(term: str, lang: str) -> bool:
    """Whether an unspaced word has a negation in it, which its other parts would not show."""
    return lang in _UNSPACED and bool(re.search(_UNSPACED[lang], term))


def glossed(
    text: str, lang: str, gloss: Callable[[str], str | None]
) -> Iterator[tuple[Token, str | None]]:
    """Each word of content with the gloss of its term, as in "not best" if it is negated.

    A negation whose word has no gloss, or comes first, is given by itself.
    """
    content = {token.start for token in tokens(text, lang)}
    negation: Token | None = None
    for token in tokens(text, lang, stop_words=True):
        own = gloss(token.term) if token.start in content else None
        if negation and _CLAUSE_END.search(text, negation.end, token.start):
            yield negation, NOT
            negation = None
        if _negates(text, token, lang) and not (own and lang == "zh" and len(token.word) > 1):
            if negation and lang in _UNSPACED:  # French says one negation in two words
                yield negation, NOT
            negation = token
        elif token.start in content:
            if negation and own and lang not in _FOLLOWS:
                token, own = token._replace(start=negation.start), f"{NOT} {own}"
            elif negation:
                yield negation, NOT
            yield token, own or _negated_gloss(token.term, lang, gloss)
            negation = None
    if negation:
        yield negation, NOT


def _negates(text: str, token: Token, lang: str) -> bool:
    if whole := _WHOLE_WORDS.get(lang) or _UNSPACED.get(lang):
        return bool(re.fullmatch(whole, token.word))
    either = "|".join(_NEGATIONS.get(lang, "").split())
    written = text[token.start : token.end + 2]  # with the ends of "n'est" and "don't"
    return bool(either and re.match(rf"(?:{either})(?!\w)", written, re.IGNORECASE))


def _negated_gloss(term: str, lang: str, gloss: Callable[[str], str | None]) -> str | None:
    """For a word that the segmenter left stuck to its negation, as in 不干净."""
    for cut in range(len(term) - 2, 0, -1) if lang == "zh" else ():
        if re.fullmatch(_CHINESE, term[:cut]) and (rest := gloss(term[cut:])):
            return f"{NOT} {rest}"
    return None


@cache
def _pattern(lang: str) -> re.Pattern[str] | None:
    if lang in _UNSPACED:
        return re.compile(rf"(?:{_UNSPACED[lang]})([^\s.,;:!?。，；：！？、]{{1,12}})")
    if lang not in _NEGATIONS:
        return None
    either = "|".join(_NEGATIONS[lang].split())
    return re.compile(rf"(?<!\w)(?:{either})(?!\w)([^.,;:!?،\n]{{1,40}})", re.IGNORECASE)
