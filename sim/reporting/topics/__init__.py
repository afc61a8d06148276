"""One module for each topic of a report, with that topic's answer, charts and tables."""
