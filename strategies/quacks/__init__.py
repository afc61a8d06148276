"""Bots for The Quacks of Quedlinburg."""

from strategies.quacks.quack import default

__all__ = ["default"]
