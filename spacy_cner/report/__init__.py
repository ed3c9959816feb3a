"""Self-contained HTML pages, and the table of a collection's entities."""
