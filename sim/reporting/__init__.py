"""Shows an analysis as words, charts and tables, in a terminal or on a page."""
