"""Bots for Busy Bees."""

from strategies.busy_bees.default import default
from strategies.busy_bees.house import brawler, builder, raider

__all__ = ["brawler", "builder", "default", "raider"]
