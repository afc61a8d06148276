"""A search for any game. `docs/search.md` says how it works, and why it is not textbook UCT."""
