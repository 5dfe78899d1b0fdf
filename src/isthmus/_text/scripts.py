"""Character classes of the scripts that are written without spaces."""

# With the radicals and compatibility forms that text copied from a PDF is full of.
HAN = "\u3400-\u4dbf\u4e00-\u9fff\u2f00-\u2fd5\uf900-\ufad9\u3007\U00020000-\U000323af"
KANA = "\u3041-\u309f\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
SOUTHEAST_ASIAN = "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0edf\u1000-\u1049\u1050-\u109f\u1780-\u17d3"
