"""The bot `learned`: it learns any game by self-play. `docs/learning.md` says how."""
