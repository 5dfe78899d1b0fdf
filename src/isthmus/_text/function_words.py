"""Stop words. Published English and Chinese lists drop words of content, so those are our own."""

from functools import cache

import stopwords

_ENGLISH = """
about above after again against all also am an and any are aren as at be because been before being
below between both but by can cannot could couldn did didn do does doesn doing don down during each
few for from further had hadn has hasn have haven having he her here hers herself him himself his
how if in into is isn it its itself just ll may me might more most must my myself no nor not of off
on once only or other ought our ours ourselves out over own re same shall she should shouldn so some
such than that the their theirs them themselves then there these they this those through to too
under until up upon ve very was wasn we were weren what when where whether which while who whom whose
why will with would wouldn you your yours yourself yourselves
"""

_CHINESE = """
的 地 得 了 着 过 之 所 吗 呢 吧 啊 呀 嘛 哦 么 是 有 在 和 与 及 以及 或 或者 而 而且 并 并且 但 但是 却 则
就 都 也 还 又 再 才 很 更 最 太 不 没 没有 把 被 让 给 对 对于 关于 从 向 往 到 于 以 为 为了 由 由于 因 因为
所以 因此 如果 虽然 将 会 能 可 可以 要 已 已经 等 个 一 一个 一些 些 各 每 该 此 其 其中 其他 这 那 这个 那个
这些 那些 这样 那样 这种 这里 那里 这是 就是 还是 不是 也是 我 你 您 他 她 它 我们 你们 他们 她们 它们 自己 们
什么 怎么 怎样 如何 为什么 哪 哪个 哪些 哪里 谁 多少 上 下 中 里 时 后 前 来 去
"""

_OWN = {"en": _ENGLISH, "zh": _CHINESE}


@cache
def function_words(lang: str | None) -> frozenset[str]:
    if lang in _OWN:
        return frozenset(_OWN[lang].split())
    return frozenset(stopwords.safe_get_stopwords(lang) if lang else ())
