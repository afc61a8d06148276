"""Bots for A Game of Ores."""

from strategies.ores.house import hoarder, miner, saboteur
from strategies.ores.magnate import default

__all__ = ["default", "hoarder", "miner", "saboteur"]
