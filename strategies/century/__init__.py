"""Bots for Century: Spice Road. All plan alike, and differ in what they prize."""

from strategies.century.default import default
from strategies.century.house import builder, rusher, scavenger

__all__ = ["builder", "default", "rusher", "scavenger"]
