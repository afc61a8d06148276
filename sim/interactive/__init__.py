"""Games that Python or a person plays a move at a time."""
