"""Sizes past which input is refused. docs/inputs.md states them."""

ARCHIVE_BYTES = 4 << 30  # a model or lexicon, unpacked
LABELS = 1_000  # more than this is nearly always a wrong label column
