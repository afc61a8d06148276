"""The standard study of a game. Each module asks one question; see `docs/audit.md`."""
