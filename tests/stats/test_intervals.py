import numpy as np
import pandas as pd
import pig_solver
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from support import play

from sim.games import pig
from sim.stats import distributions, intervals
from sim.stats.differences import differences, paired_sums, stratified_differences
from sim.stats.sums import add, sums


def rows(values, games=None, **columns):
    games = range(len(values)) if games is None else games
    return pd.DataFrame({"game": games, "x": values, **columns})


def test_students_multiplier_is_scipys_for_few_games_and_for_many():
    freedom = np.array([1, 2.5, 30, 99, 100, 350.5, 10**4, 10**12, np.inf, np.nan])
    family = np.array([[1], [7], [10**6]])
    expected = stats.t.isf(0.025 / family, freedom)
    assert intervals.t_for(freedom, family) == pytest.approx(expected, rel=1e-8, nan_ok=True)


def test_a_mean_has_students_interval():
    values = [3, 1, 4, 1, 5, 9, 2, 6]
    found = intervals.means(sums(rows(values), ["x"])).iloc[0]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (found["mean"], found["low"], found["high"]) == pytest.approx((31 / 8, *expected))


def test_one_game_gives_a_mean_no_interval():
    assert intervals.means(sums(rows([3, 5], [0, 0]), ["x"]))[["low", "high"]].isna().all(axis=None)


def test_a_second_seat_with_the_same_result_is_no_second_sample():
    values = [3, 1, 4, 1, 5]
    once = intervals.means(sums(rows(values), ["x"]))
    twice = intervals.means(sums(rows(np.repeat(values, 2), np.repeat(range(5), 2)), ["x"]))
    pd.testing.assert_frame_equal(once, twice)


def test_one_seat_has_agresti_and_coulls_interval():
    z2 = 1.959964**2
    centre = (30 + z2 / 2) / (100 + z2)
    half = (z2 * centre * (1 - centre) / (100 + z2)) ** 0.5
    found = intervals.win_rates(sums(rows([1] * 30 + [0] * 70), ["x"])).iloc[0]
    assert tuple(found[["win", "low", "high"]]) == pytest.approx(
        (0.3, centre - half, centre + half)
    )


def test_a_bot_that_never_won_is_not_certain_never_to():
    found = intervals.win_rates(sums(rows([0] * 100), ["x"])).iloc[0]
    assert found["low"] == 0 and 0.03 < found["high"] < 0.05


@pytest.mark.parametrize(("seats", "chance"), [(1, 0.25), (1, 0.01), (3, 0.75), (3, 0.99)])
def test_intervals_hold_the_truth_for_a_bot_in_any_number_of_seats(seats, chance):
    """One of the bot's seats wins with this chance. 2,000 trials know coverage to ± 1 point."""
    trials, games = 2000, 200
    wins = np.zeros((trials * games, seats))
    wins[:, 0] = np.random.default_rng(1).random(trials * games) < chance
    game = np.arange(trials * games).repeat(seats)
    found = intervals.win_rates(
        sums(rows(wins.ravel(), game, trial=game // games), ["x"], ["trial"])
    )
    covered = ((found["low"] <= chance / seats) & (chance / seats <= found["high"])).mean()
    assert 0.935 <= covered <= (0.97 if 0.1 < chance < 0.9 else 0.995)


def test_intervals_hold_the_truth_for_a_group_of_any_size_that_always_has_the_winner():
    """It holds 1 to 4 seats, 2.5 on average, and one of them wins."""
    trials, games = 1000, 200
    sizes = np.random.default_rng(1).integers(1, 5, trials * games)
    game = np.arange(trials * games).repeat(sizes)
    wins = np.diff(game, prepend=-1)
    found = intervals.win_rates(sums(rows(wins, game, trial=game // games), ["x"], ["trial"]))
    assert 0.925 <= ((found["low"] <= 0.4) & (found["high"] >= 0.4)).mean() <= 0.985


def shared_by_four(happens, games):
    """Rows for many trials, in which an event is that of all four seats of a game, or of none."""
    game = np.arange(len(happens)).repeat(4)
    return rows(happens.repeat(4).astype(float), game, trial=game // games)


def coverage(found, truth):
    return ((found["low"] <= truth) & (truth <= found["high"])).mean()


@pytest.mark.parametrize("games", [20, 200])
@pytest.mark.parametrize("chance", [0.005, 0.08, 0.5, 0.97])
def test_intervals_hold_the_truth_for_a_team_and_for_a_yes_or_no(games, chance):
    """2,000 trials know coverage to ± 1 point."""
    happens = np.random.default_rng(1).random(2000 * games) < chance
    tally = sums(shared_by_four(happens, games), ["x"], ["trial"])
    assert coverage(intervals.win_rates(tally, in_teams=True), chance) >= 0.935
    assert coverage(intervals.means(tally, is_rate=True), chance) >= 0.935


@pytest.mark.parametrize("games", [20, 200])
@pytest.mark.parametrize(("was", "now"), [(0, 0.01), (0, 0.08), (0.5, 0.55), (0.99, 0.8)])
@pytest.mark.parametrize("is_paired", [True, False])
def test_and_so_do_those_of_their_differences(games, was, now, is_paired):
    luck = np.random.default_rng(1).random((2, 2000 * games))
    before, after = luck[0] < was, luck[0 if is_paired else 1] < now
    sides = (shared_by_four(happens, games) for happens in (before, after))
    found = differences(paired_sums(*sides, ["x"], ["trial"]), 1, True, False)
    assert coverage(found, now - was) >= 0.935


def test_a_difference_within_strata_is_not_fooled_by_them_and_holds_the_truth():
    """One stratum has both more treated rows and higher values. Each game has luck of its own."""
    rng, trials, games = np.random.default_rng(1), 400, 60
    game = np.arange(trials * games).repeat(8)
    stratum, luck = game % 2, rng.normal(size=trials * games)[game]
    is_treated = rng.random(len(game)) < 0.2 + 0.6 * stratum
    values = 10 * stratum + luck + is_treated * (0.5 + luck) + rng.normal(size=len(game))
    table = rows(values, game, trial=game // games, stratum=stratum)
    tally = paired_sums(table[~is_treated], table[is_treated], ["x"], ["trial", "stratum"])
    found = pd.concat(stratified_differences(own, "trial") for _, own in tally.groupby("trial"))
    assert 0.915 <= coverage(found, 0.5) <= 0.98


def test_intervals_hold_pigs_exact_win_rate():
    trials, games = 1000, 400
    wins = play(pig.GAME, ["hold_at"] * 2, trials * games).seats["win"][:, 0]
    found = intervals.win_rates(
        sums(rows(wins, trial=np.arange(trials).repeat(games)), ["x"], ["trial"])
    )
    truth = pig_solver.win_rates([pig_solver.hold_at(20)] * 2)[0]
    assert 0.925 <= ((found["low"] <= truth) & (truth <= found["high"])).mean() <= 0.975


cases = st.lists(
    st.tuples(
        st.integers(0, 40),
        st.sampled_from("abc"),
        st.integers(0, 2),
        st.none() | st.integers(-9, 9),
    ),
    min_size=1,
    max_size=40,
)


@given(cases, st.integers(0, 40))
def test_sums_are_those_of_pandas_however_the_games_are_split(cases, split):
    table = pd.DataFrame(cases, columns=["game", "a", "b", "x"]).astype({"x": float})
    parts = table[table["game"] < split], table[table["game"] >= split]
    found = add(sums(part, ["x"], ["a", "b"]) for part in parts).loc["x"]
    each = table.groupby(["a", "b", "game"])["x"].agg(x="sum", n="count")
    each = each.assign(games=each.n > 0, nn=each.n**2, xn=each.x * each.n, xx=each.x**2)
    assert found.to_dict() == each.groupby(["a", "b"]).sum().to_dict()


@pytest.mark.parametrize("by", [[], ["a"]])
def test_a_total_can_be_added_to_again(by):
    one = sums(rows([2, 3], a="a"), ["x"], by)
    assert add([add([one, one]), one])[["games", "x"]].to_numpy().tolist() == [[6, 15]]


@given(st.lists(st.integers(-50, 50), min_size=1, max_size=60))
def test_percentiles_are_numpys(values):
    counts = distributions.histogram(distributions.counts(rows(values), ["x"]), "x")
    expected = np.percentile(values, [5, 50, 95, 100], method="inverted_cdf")
    assert list(distributions.percentiles(counts).values()) == list(expected)


def test_counts_of_fractions_stay_few():
    values = 1 + np.random.default_rng(1).random(100_000)
    assert len(distributions.counts(rows(values), ["x"])) <= 1001


def test_the_deals_share_holds_the_truth_about_95_times_in_100():
    """A deal that makes the odds 0.1 or 0.7 has a variance of 0.09, of the result's 0.24."""
    rng, held = np.random.default_rng(1), 0
    for _ in range(400):
        odds = rng.choice([0.1, 0.7], 500)
        wins = (rng.random(500) < odds for _ in range(2))
        share = intervals.deal_share(*(np.column_stack([won, ~won]).astype(float) for won in wins))
        held += share["low"] <= 0.375 <= share["high"]
    assert 368 <= held <= 396
