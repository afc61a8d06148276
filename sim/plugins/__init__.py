"""Finding, loading and sending games and bots, whether they are shipped or a user's own."""
