"""Typed classes as flat records of 64-bit words, which Python, NumPy and compiled code share."""
