"""Rows out, to files and to data frames."""
