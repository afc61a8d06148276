"""From an experiment to stored results: conditions, chunks, workers and files."""
