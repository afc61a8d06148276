"""One condition's stored games, added up a chunk at a time into all that a report says."""
