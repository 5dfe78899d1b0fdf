"""NLTK's TextTiling on Choi's set: python -m benchmarks.peers.texttiling DATA"""

import sys
from itertools import accumulate
from pathlib import Path

from nltk.tokenize import TextTilingTokenizer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from benchmarks.segmentation import Sample, choi, measure


def cut(sample: Sample) -> list[int]:
    tiles = TextTilingTokenizer(stopwords=ENGLISH_STOP_WORDS).tokenize(sample.text)
    return [0, *accumulate(map(len, tiles[:-1]))]


if __name__ == "__main__":
    # NLTK cuts only at blank lines, so each sentence is made a paragraph.
    pk, milliseconds = measure(cut, choi(Path(sys.argv[1]), "\n\n"))
    print(f"NLTK TextTiling: Pk {pk:.3f}, {milliseconds:.0f} ms a document")
