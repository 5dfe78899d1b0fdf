"""Stop words. Where the published list has words of content or lacks articles, we keep our own."""

from functools import cache

import stopwords

_ENGLISH = """
about above after again against all also am an and any are aren as at be because been before being
below between both but by can cannot could couldn did didn do does doesn doing don down during
each few for from further had hadn has hasn have haven having he her here hers herself him himself
his how if in into is isn it its itself just ll may me might more most must my myself no nor not
of off on once only or other ought our ours ourselves out over own re same shall she should
shouldn so some such than that the their theirs them themselves then there these they this those
through to too under until up upon ve very was wasn we were weren what when where whether which
while who whom whose why will with would wouldn you your yours yourself yourselves
"""

_CHINESE = """
的 地 得 了 着 过 之 所 吗 呢 吧 啊 呀 嘛 哦 么 是 有 在 和 与 及 以及 或 或者 而 而且
并 并且 但 但是 却 则 就 都 也 还 又 再 才 很 更 最 太 不 没 没有 把 被 让 给 对 对于
关于 从 向 往 到 于 以 为 为了 由 由于 因 因为 所以 因此 如果 虽然 将 会 能 可 可以 要 已
已经 等 个 一 一个 一些 些 各 每 该 此 其 其中 其他 这 那 这个 那个 这些 那些 这样 那样
这种 这里 那里 这是 就是 还是 不是 也是 我 你 您 他 她 它 我们 你们 他们 她们 它们 自己 们
什么 怎么 怎样 如何 为什么 哪 哪个 哪些 哪里 谁 多少 上 下 中 里 时 后 前 来 去
"""

_FRENCH = """
à afin ai ainsi alors après as au aucun aussi autre autres aux avaient avait avant avec avez avoir
avons car ce ceci cela celle celles celui ces cet cette ceux chaque chez comme comment dans de
depuis des donc dont du elle elles en encore entre es est et étaient était étant été êtes être eu
eux il ils je jusqu la le les leur leurs lors lorsqu lorsque lui ma mais me même mes moi moins mon
ne ni nos notre nous on ont ou où par parce pas peu peut plus pour pourquoi qu quand que quel
quelle quelles quels qui quoi sa sans se selon sera serait ses si soit sommes son sont sous suis
sur ta te tes toi ton tous tout toute toutes très tu un une vers vos votre vous
"""

_SPANISH = """
al algo algunas algunos ante antes aquí así aunque cada como cómo con cual cuál cuando cuándo de
del desde donde dónde durante el él ella ellas ellos en entre era eran es esa esas ese eso esos
esta está están estar estas este esto estos fue fueron ha había han hasta hay la las le les lo los
más me mi mis mucho muy ni no nos nosotros nuestra nuestro otra otras otro otros para pero por
porque puede que qué quien quién se sea ser si sí sido sin sobre son su sus también tan te todas
todo todos tu tus un una unas uno unos usted ya yo
"""

_RUSSIAN = """
а без бы был была были было быть в вам вас весь во вот все всё всех вы где да даже для до его ее
её ей если есть еще ещё же за и из или им их к как когда которая которые который кто ли между меня
мне может мы на над нас не него нее неё нет ни них но о об он она они оно от очень по под после
при с свой себя со так также там то того тоже только том ты у уже чем что чтобы эта эти это этого
этой этом этот я
"""

_ARABIC = """
أن أو أي أيضا إذا إلا إلى إن التي الذي الذين الى ان او أنه أنها بعد بعض به بها بين تلك تم ثم حتى
حيث خلال ذلك على عليه عن عند عندما غير في فيه فيها قبل قد كان كانت كل كما كيف لا لكن لم لن له لها
ما ماذا مع من منذ هذا هذه هل هم هناك هو هي و وفي وقد ولا ومن وهو وهي يكون يمكن
"""

_JAPANESE = """
あ あっ あの あり ある い いる う から が こと この これ さ し した して する その それ た
だ だっ ため っ て で です でも と として な ない など なっ なる に について の ので は へ
ば ます また まし まで も もの や よう より られ る れ れる を ん
"""

_OWN = {
    "ar": _ARABIC,
    "en": _ENGLISH,
    "es": _SPANISH,
    "fr": _FRENCH,
    "ja": _JAPANESE,
    "ru": _RUSSIAN,
    "zh": _CHINESE,
}


@cache
def function_words(lang: str | None) -> frozenset[str]:
    if lang in _OWN:
        return frozenset(_OWN[lang].split())
    return frozenset(stopwords.safe_get_stopwords(lang) if lang else ())
