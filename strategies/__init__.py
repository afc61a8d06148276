"""The shipped bots: the generic ones, and a module for each game."""
