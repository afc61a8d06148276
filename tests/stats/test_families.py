import numpy as np
import pandas as pd
import pytest

from sim.stats.copies import COPIES, copy_for
from sim.stats.families import estimates_of


@pytest.mark.parametrize("noise", ["none", "alike", "uneven"])
def test_a_familys_intervals_all_hold_in_about_19_runs_of_20(noise):
    """Each copy has an error of its own in each sample, whose true mean is 0."""
    rng, games, size, runs = np.random.default_rng(1), 240, 8, 150
    sizes = {"none": [0] * size, "alike": [0.1] * size, "uneven": [0.02, 0.05, 0.1, 0.15] * 2}

    def misses():
        samples = {
            key: pd.Series(rng.normal(0, sd, COPIES)[copy_for(np.arange(games))])
            + rng.choice([-1, 0, 1], games)
            for key, sd in enumerate(sizes[noise])
        }
        estimates = estimates_of(samples, size, has_copies=True).values()
        return any(each.low > 0 or each.high < 0 for each in estimates)

    assert sum(misses() for _ in range(runs)) <= 13  # 7.5 are expected, and 14 once in 50 times.


def test_games_that_never_differed_are_no_certainty():
    (estimate,) = estimates_of({"": pd.Series(np.zeros(100))}, 1, has_copies=False).values()
    assert estimate.high > 0.03  # Three in a hundred may differ, by the rule of three.
