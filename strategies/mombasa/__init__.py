"""Bots for Mombasa. All price things alike, and differ in what they lean to."""

from strategies.mombasa.default import default
from strategies.mombasa.house import accountant, dabbler, investor, jeweller

__all__ = ["accountant", "dabbler", "default", "investor", "jeweller"]
