"""Bots for postal Century. All plan alike, and differ in what they prize."""

from strategies.century_postal.default import default
from strategies.century_postal.house import builder, rusher, scavenger

__all__ = ["builder", "default", "rusher", "scavenger"]
