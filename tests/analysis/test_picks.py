import pandas as pd

from sim.analysis.picks import pick_rates, tally_picks


def test_a_pick_rate_is_taken_over_offered():
    keys = {"game": [0, 0, 1, 1], "seat": [1, 2, 1, 2]}
    items = pd.DataFrame({**keys, "item": "axe", "offered": [4, 1, 3, 0], "taken": [2, 0, 1, 0]})
    found = pick_rates(tally_picks(items, pd.DataFrame({**keys, "win": [1.0, 0, 0, 1]}))).loc["axe"]
    assert found[["pick_rate", "taken_per_seat", "takers_win"]].tolist() == [3 / 8, 3 / 4, 1 / 2]
    assert found["low"] < 3 / 8 < found["high"]
