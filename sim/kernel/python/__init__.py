"""The Python build: a game's own functions on real ints, lists and objects. It is the reference."""
