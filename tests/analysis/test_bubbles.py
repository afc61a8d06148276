import numpy as np
import pandas as pd
import pytest

from sim.analysis.bubbles import gains_by_round, mark_bubbles, measure_bubbles


def market(prices, value=10.0, game=0, good="tulip", traded=True):
    rounds = np.arange(1, len(prices) + 1)
    rows = {"game": game, "round": rounds, "good": good, "price": np.array(prices, float)}
    return pd.DataFrame({**rows, "value": value, "traded": traded})


def measured(*markets, **options):
    return measure_bubbles(mark_bubbles(pd.concat(markets), **options))


def test_the_sizes_of_mispricing():
    """The gaps are -2, 2, 5 and -5, on a value of 10."""
    found = measured(market([8, 12, 15, 5], traded=[True, False, False, False])).iloc[0]
    sizes = found[["rad", "rd", "amplitude", "boom", "turnover", "bubble"]].tolist()
    assert sizes == pytest.approx([0.35, 0, 1, 2, 0.25, 0])


def test_the_sizes_are_shares_of_the_mean_value():
    found = measured(market([2, 12], value=[2, 6])).iloc[0]
    assert found[["rad", "rd", "amplitude"]].tolist() == [0.75, 0.75, 1.5]


def test_a_bubble_starts_with_its_first_period_and_bursts_at_or_below_value():
    found = measured(market([10, 15, 20, 16, 12, 9])).iloc[0]
    assert found[["bubble", "start", "burst", "boom"]].tolist() == [1, 2, 6, 4]
    assert measured(market([15, 15, 15, 10])).loc[0, "burst"] == 4


def test_a_bubble_may_never_burst():
    found = measured(market([5, 15, 15, 15, 11])).iloc[0]
    assert found["bubble"] == 1 and np.isnan(found["burst"])


def test_the_periods_must_run_unbroken():
    assert measured(market([15, 15, 14, 15, 15])).loc[0, "bubble"] == 0
    assert measured(market([15, 15, np.nan, 15, 15])).loc[0, "bubble"] == 0


def test_both_numbers_can_be_changed():
    prices = market([12, 12, 9])
    assert measured(prices, periods=2, ratio=1.2).loc[0, "bubble"] == 1
    assert measured(prices, periods=3, ratio=1.2).loc[0, "bubble"] == 0
    assert measured(prices, periods=2, ratio=1.3).loc[0, "bubble"] == 0


def test_no_run_crosses_from_one_game_or_good_to_the_next():
    later = market([20, 20], game=1).assign(round=[3, 4])
    found = measured(market([20, 20]), later, later.assign(good="wheat", round=[5, 6]))
    assert found["bubble"].tolist() == [0, 0, 0]


def test_a_good_with_no_value_is_passed_over_and_a_mean_value_of_zero_is_left_out():
    found = measured(market([20] * 3, value=np.nan), market([20] * 3, value=0.0, game=1))
    assert found["game"].tolist() == [1]
    assert found[["bubble", "rad"]].isna().all(axis=None)


def test_a_gain_is_against_the_tables_mean():
    scores = [50, 50, 56, 50, 56, 52, 60, 56, 60, 66]
    rounds = pd.DataFrame({"game": 0, "round": np.repeat(range(1, 6), 2), "seat": [1, 2] * 5})
    seats = pd.DataFrame({"game": 0, "seat": [1, 2], "bot": ["a", "b"]})
    found = gains_by_round(
        mark_bubbles(market([10, 20, 20, 20, 10])), rounds.assign(score=scores), seats
    )
    first = found[found["bot"] == "a"]
    assert first["gain"].tolist() == [3, -1, 0, -5]
    assert first["in_bubble"].tolist() == [True, True, True, False]
