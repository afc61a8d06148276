"""Finding the mistakes in a game or a bot, and their lines."""
