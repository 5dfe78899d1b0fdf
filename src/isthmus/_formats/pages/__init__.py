"""Web pages, and crawls of them."""
