"""The summary is added up a chunk at a time. Here it is worked out again from the whole tables."""

import json

import numpy as np
import pandas as pd
import pytest
from support import near, run, words
from toys import guess_with, score

import sim
from sim.kernel import bot
from sim.plugins import registry

pytestmark = pytest.mark.xdist_group("results")


@pytest.fixture(scope="module")
def tulips(tmp_path_factory):
    return run("tulpenmania", games=6000, trace=3000, out=tmp_path_factory.mktemp("run"))


def condition(results):
    (found,) = json.loads(json.dumps(results.summary(), allow_nan=False))["conditions"]
    return found


def test_seats_come_from_the_games_that_default_had_to_itself(tulips):
    seats = tulips.seats
    own = seats[(seats["bot"] == "default").groupby(seats["game"]).transform("all")]
    expected = own.groupby("seat")["win"].mean().tolist()
    assert [seat["win"] for seat in condition(tulips)["seats"]] == pytest.approx(expected)
    assert tulips.win_rates(by="seat")["win"].tolist() == pytest.approx(expected)


def test_bots_come_from_the_mixed_tables(tulips):
    seats = tulips.seats
    mixed = seats[seats.groupby("game")["bot"].transform("nunique") > 1]
    expected = mixed.groupby("bot", observed=True)["win"].mean().to_dict()
    assert {b["bot"]: b["win"] for b in condition(tulips)["bots"]} == pytest.approx(expected)


def test_win_rates_by_any_columns_count_every_game(tulips):
    rows = tulips.seats.merge(tulips.games)
    expected = rows.groupby(["ending", "seat"], observed=True)["win"].mean().to_dict()
    found = tulips.win_rates(by=["ending", "seat"]).set_index(["ending", "seat"])
    assert found["win"].to_dict() == pytest.approx(expected)
    assert tulips.win_rates(by="condition")["win"].tolist() == pytest.approx([0.25])
    with pytest.raises(sim.InputError, match='Did you mean "seat"'):
        tulips.win_rates(by="seats")


def test_measures_and_counts(tulips):
    found = condition(tulips)
    for name, values in (("rounds", tulips.games["rounds"]), ("sales", tulips.seats["sales"])):
        tails = np.percentile(values, [5, 50, 95, 100], method="inverted_cdf")
        stated = [found["measures"][name][key] for key in ("mean", "p5", "p50", "p95", "max")]
        assert stated == pytest.approx([values.mean(), *tails])
    winners = tulips.seats[tulips.seats["win"] > 0].groupby("game").size()
    assert (found["games"], found["ties"]) == (6000, (winners > 1).sum())


def test_bubbles_are_those_of_a_plain_search(tulips):
    prices = tulips.market[tulips.market["good"] == "first_pick"]
    dear = pd.Series(np.where(prices["price"] >= 1.5 * prices["value"], "x", "."))
    expected = dear.groupby(prices["game"].to_numpy()).agg("".join).str.contains("xxx")
    assert 0 < expected.sum() < 3000
    assert tulips.bubbles()["bubble"].tolist() == expected.tolist()
    assert f"{expected.mean():.1%}" in repr(tulips)
    assert tulips.bubbles(ratio=50)["bubble"].sum() == 0
    by_line_up = tulips.bubbles(by="line_up")
    assert (len(by_line_up), by_line_up["games"].sum()) == (35, 3000)


def test_the_market_has_a_row_for_each_week_and_good(tulips):
    assert len(tulips.market) == 9 * tulips.games["rounds"][:3000].sum()


def test_pick_rates_are_taken_over_offered(tulips):
    totals = tulips.items.groupby("item", observed=True)[["taken", "offered"]].sum()
    found = tulips.pick_rates().set_index("item")["pick_rate"]
    assert found.to_dict() == pytest.approx((totals["taken"] / totals["offered"]).to_dict())


def test_a_part_can_be_loaded(tulips):
    part = sim.load(tulips.out, conditions=[0], games=range(2990, 3010))
    assert part.games["game"].tolist() == list(range(2990, 3010))
    assert set(part.market["game"]) == set(range(2990, 3000))
    assert condition(sim.load(tulips.out, games="1k"))["games"] == 1000
    for options in ({"conditions": 1}, {"games": range(7000, 8000)}):
        with pytest.raises(sim.InputError):
            sim.load(tulips.out, **options)


def test_the_seat_figure_draws_the_rates_in_the_table(tulips):
    (axes,) = tulips.plot.win_rates().axes
    assert list(axes.lines[0].get_ydata()) == tulips.win_rates()["win"].tolist()


def test_pigs_first_seat_is_found_favoured_by_the_exact_amount():
    found = condition(run(bots="hold_at:total=20", games=200_000))
    assert (found["verdict"], found["fair_share"]) == ("tilted", 0.5)
    assert near(found["seats"][0]["win"], 0.534698, 200_000)
    assert found["bots"] == [{"bot": "hold_at:total=20", "win": 0.5, "low": 0.5, "high": 0.5}]


def test_the_tolerance_decides_what_is_fair():
    assert condition(run(bots="hold_at", games=50_000, tolerance=5))["verdict"] == "fair"


def test_mixed_tables_get_no_verdict():
    assert condition(run(bots=["default", "random"], games=1000))["verdict"] is None


def test_the_verdict_rests_on_default_or_else_the_first_listed():
    for bots, judge in ((["random", "default"], "default"), (["random", "hold_at"], "random")):
        assert f"between {judge} bots, seat" in " ".join(
            repr(run(bots=bots, seating="mixes", games=999)).split()
        )


def test_the_summary_says_when_another_bot_gives_another_verdict():
    """The first seat wins 53.5% between holders at 20, and 51.3% at random."""
    text = " ".join(repr(run(bots=["hold_at", "random"], seating="mixes", games=400_000)).split())
    assert "the seats are tilted" in text
    assert "Another bot gives another verdict: between random bots the seats are fair" in text


def test_two_fair_verdicts_agree_however_their_seats_lean():
    """With this head start the first seat wins 44.8% holding at 3, and 49.9% holding at 35."""
    options = {"seating": "mixes", "games": 200_000, "tolerance": 10, "rules": {"head_start": 4}}
    text = " ".join(repr(run(bots=["hold_at:total=3", "hold_at:total=35"], **options)).split())
    assert "the seats are fair" in text and "give the same verdict" in text


def test_unfinished_games_are_counted_and_said():
    results = run(games=2000, rules={"max_moves": 80})
    unfinished = (~results.games["finished"]).sum()
    assert (
        0
        < unfinished
        == condition(results)["unfinished"]
        == (results.games["ending"] == "unfinished").sum()
    )
    assert f"{unfinished:,} of 2,000 games never finished" in repr(results)
    assert condition(results)["fair_share"] < 0.5


@pytest.mark.parametrize(
    "options", [{"games": 1}, {"games": 2, "trace": 0}, {"games": 9, "rules": {"max_moves": 1}}]
)
@pytest.mark.parametrize("game", ["pig", "tulpenmania"])
def test_the_smallest_runs_still_report(game, options):
    results = run(game, **options)
    assert condition(results)["verdict"] == "undecided"
    assert "nan" not in repr(results).replace("Mania", "")
    assert ">nan" not in results.report().read_text("utf-8")
    assert "rad" in results.bubbles() and "rad" in results.bubbles(by="line_up")
    assert "pick_rate" in results.pick_rates()


def together(state, rules, scores):
    score(state, rules, scores)
    right = 0
    for seat in range(rules.players):
        scores.side[seat] = 0
        right += state.right[seat]
    scores.nobody_wins = right < 3


@pytest.mark.parametrize("players", [1, 3])
def test_a_cooperative_or_solo_game_has_a_win_rate_and_no_verdict(
    players, monkeypatch, brief_training
):
    game = guess_with(score=together, cooperative=True)
    monkeypatch.setattr(registry, "installed_games", lambda *_: {"guess": game})
    results = run("guess", players=players, games=20_000, report=True)
    found = condition(results)
    assert found["verdict"] is None
    assert near(found["seats"][0]["win"], 5 / 16, 20_000)  # Three or four guesses right of four.
    for end in ("low", "high"):
        assert found["bots"][0][end] == pytest.approx(found["seats"][0][end])


@bot("guess")
def zealot(state, rules, moves, knobs, rng):
    return moves.move[0]


def test_a_cooperative_game_seats_whole_teams_and_speaks_of_no_seat(install, brief_training):
    install(guess_with(score=together, cooperative=True), zealot)
    results = run("guess", players=4, games=4000, sweep={"max_moves": [100, 2]}, report=True)
    seats = results.seats
    assert (seats.groupby(["condition", "game"])["bot"].nunique() == 1).all()
    assert seats["bot"].value_counts().tolist() == [16_000, 16_000]
    assert "lowers the table's win rate" in words(results)
    for text in (words(results), words(sim.load(results.out, conditions=0))):
        assert "How often does the table win?" in text and "seat" not in text.lower()
    assert "--seating" not in (results.out / "report.html").read_text("utf-8")
