"""The shipped games, one folder each. A folder that defines a `Game` is found by existing."""
