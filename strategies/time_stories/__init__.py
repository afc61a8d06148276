"""Bots for T.I.M.E Stories."""

from strategies.time_stories.default import default
from strategies.time_stories.house import completist, huddle, sprinter

__all__ = ["completist", "default", "huddle", "sprinter"]
