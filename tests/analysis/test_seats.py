import numpy as np
import pandas as pd
import pytest

from sim.analysis.line_ups import MIXED, SOLE_BOT, line_ups, with_sole_bot
from sim.analysis.seats import bot_win_rates, fairness
from sim.stats.sums import sums


def seats_of(*groups):
    """Each group is (a letter for each seat's bot, the winning seat or 0, how many such games)."""
    players = len(groups[0][0])
    times = [count for *_, count in groups]
    bots = np.repeat([list(bots) for bots, *_ in groups], times, axis=0)
    winners = np.repeat([winner for _, winner, _ in groups], times)
    seat = np.tile(np.arange(1, players + 1), len(bots))
    rows = {"game": np.arange(len(bots)).repeat(players), "seat": seat}
    wins = (seat == winners.repeat(players)).astype(float)
    return with_sole_bot(pd.DataFrame({**rows, "bot": pd.Categorical(bots.ravel()), "win": wins}))


def judge(*groups, bot="a", tolerance=0.02):
    won = sum(count for bots, winner, count in groups if winner and set(bots) == {bot})
    return fairness(sums(seats_of(*groups), ["win"], [SOLE_BOT, "seat"]), won, bot, tolerance)


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        (51_000, 49_000, "fair"),  # Significant, and too small to matter.
        (53_000, 47_000, "tilted"),
        (52_000, 48_000, "undecided"),
        (55, 45, "undecided"),
    ],
)
def test_a_verdict_compares_the_interval_with_the_tolerance(first, second, verdict):
    assert judge(("aa", 1, first), ("aa", 2, second)).verdict == verdict


def test_the_verdict_is_corrected_over_the_seats():
    """Seat 1 has 26.0% ± 0.43 z: inside 27% at z = 1.96, and not at 2.50."""
    found = judge(("aaaa", 1, 2704), ("aaaa", 2, 2565), ("aaaa", 3, 2565), ("aaaa", 4, 2566))
    assert found.seats.loc[1, "high"] < 0.27
    assert found.verdict == "undecided"


def test_unfinished_games_tilt_nothing():
    found = judge(("aa", 1, 40_000), ("aa", 2, 40_000), ("aa", 0, 20_000))
    assert (found.fair_share, found.verdict) == (0.4, "fair")


def test_games_that_nobody_won_change_no_verdict():
    for first, second in (53_000, 47_000), (52_000, 48_000), (51_000, 49_000):
        won = ("aa", 1, first), ("aa", 2, second)
        assert judge(*won, ("aa", 0, 90_000)).verdict == judge(*won).verdict


def test_seats_that_seldom_win_are_not_called_fair():
    assert judge(("aa", 0, 10_000)).verdict == "undecided"
    assert judge(("aa", 0, 98_000), ("aa", 1, 2_000)).verdict == "tilted"
    assert judge(("aa", 0, 200_000), ("aa", 1, 50_000), ("aa", 2, 50_000)).verdict == "undecided"


def test_only_seats_that_surely_differ_from_their_share_are_named():
    found = judge(("aaaa", 1, 3100), ("aaaa", 2, 2480), ("aaaa", 3, 2200), ("aaaa", 4, 2220))
    assert (found.favoured, found.disfavoured) == ([1], [3, 4])


@pytest.mark.parametrize(("first", "second"), [(1, 0), (52, 48)])
def test_a_small_run_asks_for_enough_games_to_halve_the_tolerance(first, second):
    needed = judge(("aa", 1, first), ("aa", 2, second)).games_to_decide
    assert needed == pytest.approx((2.241 * 0.5 / 0.01) ** 2, rel=0.01)


def test_mixed_tables_do_not_count_towards_a_verdict():
    found = judge(("aa", 1, 6000), ("aa", 2, 4000), ("ab", 2, 50_000), ("bb", 2, 50_000))
    assert (found.games, found.seats.loc[1, "win"], found.verdict) == (10_000, 0.6, "tilted")


def test_the_games_that_would_decide_do_decide():
    needed = judge(("aa", 1, 2550), ("aa", 2, 2450)).games_to_decide
    assert needed == pytest.approx((2.241 * 0.5 / 0.01) ** 2, rel=0.02)
    more = int(needed * 1.02 / 100)
    assert judge(("aa", 1, 51 * more), ("aa", 2, 49 * more)).verdict == "fair"


def rates_of(*groups):
    return bot_win_rates(sums(seats_of(*groups), ["win"], [MIXED, "bot"]))


def test_a_bot_wins_for_each_seat_held_leaving_out_its_own_tables():
    rates = rates_of(("abb", 1, 60), ("abb", 2, 40), ("aaa", 1, 500))
    assert rates["win"].to_dict() == {"a": 0.6, "b": 0.2}


def test_a_bot_that_is_always_alone_has_exactly_its_share():
    assert (
        rates_of(("aa", 1, 7), ("aa", 2, 3)).loc["a", ["win", "low", "high"]].tolist() == [0.5] * 3
    )


def test_unless_some_games_have_no_winner():
    rate = rates_of(("aa", 1, 7), ("aa", 0, 3)).loc["a"]
    assert rate["low"] < rate["win"] == 0.35 < rate["high"]


def test_a_line_up_has_one_name_whatever_its_order():
    names = line_ups(seats_of(("aba", 1, 1), ("baa", 1, 1), ("bbb", 1, 1), ("cab", 1, 1)))
    assert names.tolist() == ["2 × a + b", "2 × a + b", "3 × b", "a + b + c"]
