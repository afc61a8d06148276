"""A summary in words, figures, a terminal and a page."""
