"""Plays the games of a run, on this machine or on a cluster, and stores them."""
