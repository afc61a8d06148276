"""Finds the mistakes in a game or a bot, and names their lines."""
