"""Ways from one language to another: a lexicon, word vectors and a sentence encoder."""
