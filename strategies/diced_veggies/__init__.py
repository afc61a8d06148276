"""Bots for Diced Veggies."""

from strategies.diced_veggies.default import default
from strategies.diced_veggies.house import foreman, grocer, specialist

__all__ = ["default", "foreman", "grocer", "specialist"]
