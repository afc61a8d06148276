"""Bots for Diced Veggies."""

from strategies.diced_veggies.gardener import default
from strategies.diced_veggies.house import grocer, hawker, specialist

__all__ = ["default", "grocer", "hawker", "specialist"]
