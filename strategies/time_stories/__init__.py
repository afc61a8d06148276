"""Bots for T.I.M.E Stories."""

from strategies.time_stories.house import completist, huddle, sprinter
from strategies.time_stories.pathfinder import default

__all__ = ["completist", "default", "huddle", "sprinter"]
