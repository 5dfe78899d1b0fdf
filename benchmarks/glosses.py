"""How many glosses are in a sentence's translation: python -m benchmarks.glosses DATA"""

import re
import sys
from pathlib import Path

import Stemmer
import stopwords

from benchmarks.tasks import rows
from isthmus import Classifier

LABELLED = ("bbc-thucnews", "sib200-zh")
STEMMER, STOP_WORDS = Stemmer.Stemmer("porter"), set(stopwords.get_stopwords("en"))


def stems(text: str) -> set[str]:
    """Those of its content words, or of all if it has none."""
    words = re.findall("[a-z0-9]+", text.lower())
    return set(STEMMER.stemWords([word for word in words if word not in STOP_WORDS] or words))


def main(data: Path) -> None:
    # The design was tried on rows 0, 4, 8...
    pairs = rows(data / "parallel" / "zh-en.jsonl")[2::12]
    texts = [{"text": pair["zh"], "lang": "zh"} for pair in pairs]
    print("| Labelled set | Words | Glossed | Whole gloss found | Any word of it found |")
    for name in LABELLED:
        classifier = Classifier(method="fast").fit(
            rows(data / "classify" / name / "train.jsonl"), texts
        )
        words, found = 0, []
        for pair, answer in zip(pairs, classifier.predict(texts, explain=True), strict=True):
            english = set(STEMMER.stemWords(re.findall("[a-z0-9]+", pair["en"].lower())))
            chinese = [word for word in answer.words or () if not word["word"].isascii()]
            words += len(chinese)
            found += [[x in english for x in stems(w["gloss"])] for w in chinese if w["gloss"]]
        whole, part = (sum(map(rule, found)) / len(found) for rule in (all, any))
        print(f"| {name} | {words:,} | {len(found) / words:.3f} | {whole:.3f} | {part:.3f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
