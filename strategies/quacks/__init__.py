"""Bots for The Quacks of Quedlinburg."""

from strategies.quacks.default import default
from strategies.quacks.house import careful, fond, greedy

__all__ = ["careful", "default", "fond", "greedy"]
