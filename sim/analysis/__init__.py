"""DataFrames in, DataFrames out. Each table holds one condition, in order of game and seat."""
