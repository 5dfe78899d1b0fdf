"""Benchmarks. Each takes a folder of data; docs/benchmarks.md has the commands and results."""
