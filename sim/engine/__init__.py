"""The engine plays games: the loop, the search, and the Python and compiled builds."""
