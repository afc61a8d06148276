"""Statistics that know nothing of games: sums, intervals, differences and distributions."""
