"""sim.Estimate, against scipy, arithmetic and repeated sampling. No game is played."""

import io
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sim import Estimate, InputError
from sim.stats.copies import with_copies_marked

SAMPLES = 600
FEWEST_HITS = stats.binom.ppf(0.001, SAMPLES, 0.95)  # A true 95% interval has fewer 1 time in 1000.
MOST_HITS = stats.binom.ppf(0.999, SAMPLES, 0.95)


def games(**columns):
    return pd.DataFrame(columns).rename_axis("game").reset_index()


def paired_scores(rng, count=30):
    """The means are 20 and 25, and most of the luck is shared."""
    luck = rng.normal(0, 5, count)
    return games(before=rng.normal(20 + luck, 1), after=rng.normal(25 + luck, 1))


@pytest.fixture
def rows():
    return paired_scores(np.random.default_rng(1))


def ends(estimate):
    return pytest.approx((estimate.low, estimate.high))


@pytest.mark.parametrize(("family", "level"), [(1, 0.95), (5, 0.99)])
def test_a_mean_has_students_interval(rows, family, level):
    mean = Estimate.of(rows, "before", family=family)
    assert mean.value == pytest.approx(rows["before"].mean())
    assert tuple(stats.ttest_1samp(rows["before"], 0).confidence_interval(level)) == ends(mean)


def test_a_value_is_a_name_a_function_or_numbers_and_gaps_are_left_out(rows):
    ways = "before", lambda table: table["before"], rows["before"], rows["before"].tolist()
    assert len({Estimate.of(rows, way) for way in ways}) == 1
    with_gaps = Estimate.of(rows, rows["before"].where(rows["game"] < 10))
    assert with_gaps == Estimate.of(rows[:10], "before")


@pytest.mark.parametrize("wins", [0, 3, 50, 100])
def test_a_rate_has_agresti_and_coulls_interval(wins):
    z = stats.norm.ppf(0.975)
    centre = (wins + z * z / 2) / (100 + z * z)
    reach = z * math.sqrt(centre * (1 - centre) / (100 + z * z))
    rate = Estimate.of(games(won=np.arange(100) < wins), "won")
    assert tuple(rate) == pytest.approx(
        (wins / 100, max(centre - reach, 0), min(centre + reach, 1))
    )


def test_shared_wins_are_a_rate_under_any_name():
    ties = Estimate.of(games(share=[0.5] * 10), "share")
    assert ties.low < 0.4 and ties.high > 0.6


def test_a_difference_is_paired_by_game_in_any_order_of_rows(rows):
    change = Estimate.of(rows[::-1], "after") - Estimate.of(rows, "before")
    assert tuple(stats.ttest_rel(rows["after"], rows["before"]).confidence_interval()) == ends(
        change
    )


def test_a_difference_of_other_games_adds_the_variances(rows):
    first, second = rows[:15], rows[15:]
    change = Estimate.of(second, "after") - Estimate.of(first, "before")
    error = math.hypot(second["after"].sem(), first["before"].sem())
    assert change.reach == pytest.approx(stats.t.ppf(0.975, 14) * error)


def test_rates_that_never_differed_are_not_certain_to_be_alike():
    rate = Estimate.of(games(won=[True, False] * 50), "won")
    assert (rate - rate).high > 1 - 0.05 ** (1 / 100)  # The exact bound after 0 in 100.


def test_a_ratio_has_fiellers_interval(rows):
    """At each end r, a t test of after - r * before stands exactly at 5%."""
    ratio = Estimate.of(rows, "after") / Estimate.of(rows, "before")
    assert ratio.low < rows["after"].sum() / rows["before"].sum() < ratio.high
    for end in (ratio.low, ratio.high):
        test = stats.ttest_1samp(rows["after"] - end * rows["before"], 0)
        assert test.pvalue == pytest.approx(0.05)


def test_a_ratio_to_what_may_be_zero_has_no_ends(rows):
    before = Estimate.of(rows, "before")
    ratio = before / (before - before.value + 0.1)
    assert (ratio.low, ratio.high) == (-math.inf, math.inf)


def test_per_divides_the_totals(rows):
    ratio = rows["after"].sum() / rows["before"].sum()
    error = (rows["after"] - ratio * rows["before"]).sem() / rows["before"].mean()
    expected = ratio, *stats.t.interval(0.95, 29, ratio, error)
    assert tuple(Estimate.of(rows, "after", per="before")) == pytest.approx(expected)


@pytest.mark.parametrize("column", ["before", "won"])
def test_two_seats_of_one_game_count_as_one_game(rows, column):
    rows["won"] = rows["before"] > 20
    twice = Estimate.of(pd.concat([rows, rows]), column)
    assert tuple(twice) == pytest.approx(tuple(Estimate.of(rows, column)))


def a_mean(rng):
    return Estimate.of(paired_scores(rng, 8), "before")


def a_paired_difference(rng):
    rows = paired_scores(rng, 8)
    return Estimate.of(rows, "after") - Estimate.of(rows, "before")


def a_ratio(rng):
    rows = paired_scores(rng, 8)
    return Estimate.of(rows, "after") / Estimate.of(rows, "before")


def a_rare_rate(rng):
    return Estimate.of(games(won=rng.random(100) < 0.01), "won")


def a_rare_change(rng):
    luck = rng.random(100)
    rows = games(before=luck < 0.3, after=luck < 0.32)
    return Estimate.of(rows, "after") - Estimate.of(rows, "before")


def a_ratio_of_rates(rng):
    luck = rng.random(100)
    rows = games(before=luck < 0.4, after=luck < 0.02)
    return Estimate.of(rows, "after") / Estimate.of(rows, "before")


@pytest.mark.parametrize(
    ("sample", "truth", "most"),
    [
        (a_mean, 20, MOST_HITS),
        (a_paired_difference, 5, MOST_HITS),
        (a_ratio, 1.25, MOST_HITS),
        (a_rare_rate, 0.01, SAMPLES),  # Those of rates err on the wide side.
        (a_rare_change, 0.02, SAMPLES),
        (a_ratio_of_rates, 0.05, SAMPLES),
    ],
)
def test_an_interval_holds_the_truth_95_times_in_100(sample, truth, most):
    rng = np.random.default_rng(2)
    estimates = (sample(rng) for _ in range(SAMPLES))
    assert FEWEST_HITS <= sum(each.low <= truth <= each.high for each in estimates) <= most


def test_numbers_move_an_estimate_and_keep_its_pairing(rows):
    before, after = Estimate.of(rows, "before"), Estimate.of(rows, "after")
    test = stats.ttest_1samp(1 - 2 * rows["before"] + rows["after"] / 4, 0)
    assert tuple(test.confidence_interval()) == ends(1 - np.float64(2) * before + after / 4)


def test_estimates_without_games_combine_by_their_ends():
    one, other = Estimate(6, 4, 8), Estimate(3, 2, 4)
    assert one - other == Estimate(3, 0, 6)
    assert one / other == Estimate(2, 1, 4)
    assert -12 / other == Estimate(-4, -6, -3)


def test_no_games_give_no_value_and_one_game_no_interval(rows):
    nothing, one, whole = (Estimate.of(part, "before") for part in (rows[:0], rows[:1], rows))
    assert {str(each) for each in (nothing, whole - nothing, nothing / whole)} == {"unknown"}
    assert all(str(each).endswith("± ?") for each in (one, whole - one, one / whole, whole / one))


@pytest.mark.parametrize(
    ("estimate", "spec", "text"),
    [
        (Estimate(51.26, 50.75, 51.77), "", "51.3 ± 0.6"),
        (Estimate(0.3812, 0.372, 0.39), "", "0.38 ± 0.01"),
        (Estimate(1234.5, 1234, 1235), "+.2f", "+1,234.50 ± 0.50"),
        (Estimate(0.25, 0.2459, 0.252), ".1%", "25.0% ± 0.5"),
        (Estimate(-0.001, -1, 1), "", "0.0 ± 1.1"),
        (Estimate(2, -math.inf, math.inf), "", "2.0 ± ?"),
    ],
)
def test_the_text_rounds_the_longer_side_outwards(estimate, spec, text):
    assert format(estimate, spec) == text


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda rows: Estimate.of(rows, "befor"), 'Did you mean "before"'),
        (lambda rows: Estimate.of(rows["before"], "before"), "a table with the column game"),
        (lambda rows: Estimate.of(rows[["before"]], "before"), "a table with the column game"),
        (lambda rows: Estimate.of(rows, [1]), "for each row"),
        (lambda rows: Estimate.of(rows.assign(bot="default"), "bot"), "for each row"),
        (lambda rows: Estimate.of(rows[:5], rows["before"]), "must come from the rows"),
        (lambda rows: Estimate.of(rows, rows["before"] / 0), "infinite"),
        (lambda rows: Estimate.of(rows, "after", per=-rows["before"]), "cannot be negative"),
        (lambda rows: Estimate.of(rows, "after", family=0), "family must be a whole number"),
        (lambda rows: Estimate(1, 0, 2) * Estimate(1, 0, 2), "not by an Estimate"),
        (lambda rows: f"{Estimate(1, 0, 2):>9}", "takes a format like"),
    ],
)
def test_bad_input_is_named(rows, mistake, message):
    with pytest.raises(InputError, match=message):
        mistake(rows)


def test_an_interval_covers_the_spread_of_a_learned_bots_copies():
    rows = pd.DataFrame({"game": range(600), "score": [10, 10, 12, 12, 17, 17] * 100})
    assert Estimate.of(rows, "score").reach < 0.3
    rows = with_copies_marked(rows)
    score = Estimate.of(rows.query("score > 0"), "score")
    assert score.reach == pytest.approx(4.303 * np.std([10, 12, 17], ddof=1) / 3**0.5, rel=0.002)
    assert (score - score).reach == 0


MINE = pd.DataFrame({"game": range(600), "seat": 1, "note": 0})


@pytest.mark.parametrize(
    "reshaped",
    [
        lambda rows: rows.merge(MINE),
        lambda rows: MINE.merge(rows),
        lambda rows: MINE.merge(rows.merge(rows, on=["game", "score"])),
        lambda rows: rows[["game", "score"]].merge(MINE),
        lambda rows: MINE[["seat"]][:1].merge(rows[["game", "seat", "score"]]),
        lambda rows: pd.concat([MINE[:0], rows[["game", "score"]]]),
        lambda rows: rows.pivot_table("score", "game").reset_index(),
        lambda rows: rows.groupby("game", as_index=False)["score"].max(),
        lambda rows: pd.read_csv(io.StringIO(rows.to_csv())),
    ],
)
def test_the_copies_are_still_covered_once_a_table_is_reshaped(reshaped):
    rows = pd.DataFrame({"game": range(600), "seat": 1, "score": [10, 10, 12, 12, 17, 17] * 100})
    assert Estimate.of(reshaped(rows), "score").reach < 0.3
    reach = Estimate.of(reshaped(with_copies_marked(rows)), "score").reach
    assert reach == pytest.approx(4.303 * np.std([10, 12, 17], ddof=1) / 3**0.5, rel=0.002)
