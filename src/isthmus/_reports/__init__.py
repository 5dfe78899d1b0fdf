"""Self-contained HTML pages, with plots as inline SVG."""
