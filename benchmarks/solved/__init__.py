"""Small games whose values under best play are known."""
