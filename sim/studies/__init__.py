"""Questions that take several runs: tune, balance, audit and a designer's own study."""
