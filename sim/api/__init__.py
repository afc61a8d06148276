"""The functions behind the commands. They import pandas and numba only once the input is good."""
