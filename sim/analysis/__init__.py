"""Turns a run's stored rows into figures, with one module for each topic."""
