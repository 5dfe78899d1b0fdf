"""Pretrained multilingual models: sentence vectors and word vectors."""
