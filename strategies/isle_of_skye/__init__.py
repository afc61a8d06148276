"""Bots for Isle of Skye."""

from strategies.isle_of_skye.default import default
from strategies.isle_of_skye.house import merchant, miser, opportunist

__all__ = ["default", "merchant", "miser", "opportunist"]
