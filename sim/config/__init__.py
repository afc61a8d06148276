"""Turns what a user typed or saved into a checked experiment. Nothing here plays a game."""
