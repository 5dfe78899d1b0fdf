"""What a label's description says that the label is not about."""

import re

_VERB = r"(?:include|cover|count|code|use|apply)(?:e?d|s)?(?: (?:for|to))?"
_SUBJECT = r"(?:(?:note:|but|and|however,?|it|which|this(?: \w+)?) ){0,5}"
# After "that", "who" or "of", these describe the label's own subject.
_ANYWHERE = (
    r"(?<!that )(?<!who )(?<!\w which )\b(?:excludes|excl\.|(?:exclusions|exceptions)(?=:))"
    r"|(?<=\S)(?<!\bof)(?<!\bfor)(?<!\bby) "
    r"(?:excluding|except(?: for)?|other than|but not|not including|apart from"
    r"|with the exception of|excluye(?:ndo)?|excepto|no incluye"
    r"|exclui|exceto|não inclui|exclut|sauf|außer|ausgenommen)\b"
    r"|但?不包[括含]|但?不含|(?<=[，。；（])排除"
)
_DENIAL = rf"(?:(?:does|do|should|must) ?n[o'’]t(?: be)?|never) {_VERB}|excluded (?:is|are)"
# These count only where a later clause starts: "is not pleased" is a description.
_OPENING = (
    rf"(?:(?<=[,;.:(—–])|(?<= -)) ?{_SUBJECT}(?:{_DENIAL}|exclusion criteria|exc(?:lus|ept)ion(?=:)"
    r"|not(?!-| only| just| necessarily| for.profit)(?: about| including| for)?"
    r"|exclud(?:e[sd]?(?=:)|es?|ing))\b"
    rf"|\A(?:(?:does|do) ?n[o'’]t (?:include|cover)\b|exclude(?=:))"
)
_INCLUSION = r",? (?:(?:and|but) includ(?:es|ing)|includes)\b"
_REST = rf"(?!{_INCLUSION})(?:[^.。()（）]|\.(?=\w)|(?<=\.[a-z])\.|[(（][^()（）]*[)）])"
_EXCLUSION = re.compile(
    rf"(?:{_OPENING}|\b{_SUBJECT}(?:{_ANYWHERE})|{_ANYWHERE})"
    rf" ?(?:[:：](?P<list>(?:{_REST})+)|(?P<clause>(?:(?![;；]){_REST})+))"
    rf"|(?<=[.;(]) ?(?P<subject>[^.;()]{{1,80}}) (?:is|are) (?:excluded|not {_VERB})"
    r"(?: here)?(?=[.;)]|\Z)"
    r"|(?<=[，。；（])(?P<chinese>[^，。；（）]{1,40})除外",
    re.IGNORECASE,
)
_LEFT_OVER = re.compile(r"[(（] ?[)）]|[ ,;，；:—–-]+(?=[.。;)]|\Z)|(?<=[.。]) ?[.。]|\A[ .;]+")


def parted(description: str) -> tuple[str, tuple[str, ...]]:
    """`Hospitals; excludes schools` is `Hospitals` and the exclusion `schools`."""
    line = " ".join(description.split())
    found = [x[str(x.lastgroup)] for x in _EXCLUSION.finditer(line)]
    if not found:
        return description, ()
    rest = _EXCLUSION.sub("", line)
    for _ in range(2):  # taking out one mark may leave another dangling
        rest = _LEFT_OVER.sub("", rest)
    parts = (part.strip() for each in found for part in re.split("[;；]", each))
    return " ".join(rest.split()), tuple(filter(None, parts))
