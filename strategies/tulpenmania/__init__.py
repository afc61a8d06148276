"""Bots for TulpenMania."""

from strategies.tulpenmania.default import default
from strategies.tulpenmania.house import chaser, rentier, value

__all__ = ["chaser", "default", "rentier", "value"]
