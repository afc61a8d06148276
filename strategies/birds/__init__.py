"""Bots for Birds of Pair o' Dice."""

from strategies.birds.house import collector, early_bird, loner, twitcher
from strategies.birds.watcher import default

__all__ = ["collector", "default", "early_bird", "loner", "twitcher"]
