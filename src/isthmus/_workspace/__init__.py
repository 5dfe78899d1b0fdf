"""Documents, passages, topics and labels in one SQLite file. It stores and searches."""
