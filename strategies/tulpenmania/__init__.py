"""Bots for TulpenMania."""

from strategies.tulpenmania.house import chaser, rentier, value
from strategies.tulpenmania.merchant import default

__all__ = ["chaser", "default", "rentier", "value"]
