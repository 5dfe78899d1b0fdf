"""Rows and columns: delimited text, JSON, workbooks, Parquet and data frames."""
