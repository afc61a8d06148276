"""The ingredient books, in a module for each colour.

A module's `act` is called when a chip of its colour takes effect, for the seat to move. A book that
offers a choice lists the answers with `allow`, and the module's `answer` is given the one chosen.
"""
