"""Bots for A Game of Ores."""

from strategies.ores.default import default
from strategies.ores.house import hoarder, miner, saboteur

__all__ = ["default", "hoarder", "miner", "saboteur"]
