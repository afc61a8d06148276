"""Check a game and its bots in a child process, so that a crash or a hang is a message."""
