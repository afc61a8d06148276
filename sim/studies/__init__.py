"""Questions that take several runs: tune, balance and audit."""
