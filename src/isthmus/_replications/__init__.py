"""The experiments of the two papers, run again on other data."""
