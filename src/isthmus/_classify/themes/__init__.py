"""Themes of a collection that has no codebook yet."""
