"""Bots for The Quacks of Quedlinburg."""

from strategies.quacks.house import careful, fond, greedy
from strategies.quacks.quack import default

__all__ = ["careful", "default", "fond", "greedy"]
