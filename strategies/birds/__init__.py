"""Bots for Birds of Pair o' Dice."""

from strategies.birds.default import default
from strategies.birds.house import collector, early_bird, loner, twitcher

__all__ = ["collector", "default", "early_bird", "loner", "twitcher"]
