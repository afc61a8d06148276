"""A run's folder on disk: how it is written, locked, read and merged."""
