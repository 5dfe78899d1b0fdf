"""Search across languages: each word of a query stands for a group of the passages' terms."""

from isthmus._passages.search_index import idf
from isthmus._text import analyzer

Groups = list[dict[str, float]]


class Search:
    def __init__(self, index, lexicon, vectors) -> None:
        self.index, self._lexicon, self._vectors = index, lexicon, vectors

    def groups(self, query: str, source: str | None, lang: str) -> Groups:
        table = self._lexicon().table(source, lang) if source != lang else None
        groups = []
        for term in dict.fromkeys(analyzer.terms(query, source)):
            group = {t: p**0.3 for t, p in table.translations(term)} if table else {}
            group = {t: w for t, w in {**group, term: 1.0}.items() if self.index.frequency(t, lang)}
            size = self.index.sizes[lang]
            df = min(size, sum(w * self.index.frequency(t, lang) for t, w in group.items()))
            groups.append({t: w * idf(df, size) for t, w in group.items()})
        return [group for group in groups if group]
