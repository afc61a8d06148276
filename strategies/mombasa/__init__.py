"""Bots for Mombasa."""

from strategies.mombasa.house import accountant, dabbler, default, investor, jeweller

__all__ = ["accountant", "dabbler", "default", "investor", "jeweller"]
