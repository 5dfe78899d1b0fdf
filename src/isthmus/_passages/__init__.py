"""Cut documents into passages, and search them."""
