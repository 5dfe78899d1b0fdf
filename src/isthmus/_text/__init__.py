"""The one analyzer, and the counts and weights made from its terms."""
