"""Bots for Busy Bees."""

from strategies.busy_bees.house import brawler, builder, raider
from strategies.busy_bees.racer import default

__all__ = ["brawler", "builder", "default", "raider"]
