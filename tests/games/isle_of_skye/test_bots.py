"""Isle of Skye's bots, and the study of its Adjacency Scrolls."""

import numpy as np
import pytest
from games.isle_of_skye.table import SIDES, Table
from support import play, player, run

import sim
from sim.games.isle_of_skye import GAME
from sim.games.isle_of_skye.state import Move
from sim.kernel import detail_of, move_of

IDLE = ["most_gold"] * 4  # Scoring tiles that no placing can change.
FARM_SCROLL = {f"new_tiles.new_farm.{spot}": "pasture" for spot in (*SIDES, "middle")}
FARM_SCROLL["adjacency_scrolls"] = "on"


def build_by(table, bot, *tiles):
    table.hold(*tiles)
    for _ in tiles:
        table.play(table.choice_of(bot))
    return table


@pytest.mark.parametrize("bot", ["default", "miser", "merchant", "opportunist"])
@pytest.mark.parametrize(("goal", "tile", "points"), [("mountains", 41, 2), ("lake", 34, 4)])
def test_a_bot_builds_for_the_scoring_tiles(bot, goal, tile, points):
    assert build_by(Table().set_goals(goal, *IDLE[1:]), bot, tile).points(goal) == points


@pytest.mark.parametrize(("slots", "points"), [("mountains lake", 4), ("lake mountains", 0)])
def test_default_ignores_a_scoring_tile_that_will_not_score_again(slots, points):
    table = Table().set_goals(*slots.split(), *IDLE[2:])
    table.state.round = 6  # Slot A is over.
    assert build_by(table, "default", 34).points("lake") == points


def test_default_plans_two_tiles_together():
    table = Table().set_goals("sheep", "large_areas", *IDLE[2:])
    table.state.round = 6
    assert build_by(table, "default", 34, 6).points("large_areas") == 3


def test_default_puts_a_farm_beside_its_adjacency_scroll():
    table = Table(rules=FARM_SCROLL).set_goals(*IDLE).lay(("new_farm", 0, 1, 0))
    assert build_by(table, "default", 53).scroll("new_farm") == 2


def test_default_leaves_the_squares_beside_that_scroll_for_farms():
    table = Table(rules=FARM_SCROLL).set_goals(*IDLE).lay(("new_farm", 0, 1, 0))
    table.lay((34, 1, 0, 0), (5, -1, 0, 0), (64, 0, -1, 0))
    build_by(table, "default", 41)
    assert table.players[0].territory.placed[1].empty_sides == 3


def test_default_discards_the_worst_tile_and_asks_more_for_the_best():
    table = Table().set_goals(*["sheep"] * 4)
    table.players["gold"] = 20
    table.deal(70, 60, 18)  # Three sheep, none and one.
    assert table.choice_of("default") == move_of(Move.DISCARD, 1)
    for _ in range(3):
        table.play(table.choice_of("default"))
    dear, _, cheap = table.players[0].offers["price"]
    assert cheap < dear < 20 - cheap


@pytest.mark.parametrize(("price", "buys"), [(2, True), (90, False)])
def test_default_buys_a_tile_that_is_worth_its_price(price, buys):
    table = Table().set_goals("lake", "sheep", "lake", "lake")
    table.state.round, table.players["gold"] = 6, 200
    table.deal(70, 60, 18, seat=1)
    table.price((1, 1), (price, price))
    assert table.choice_of("default") == (table.purchase(1, 0) if buys else Move.PASS)


def test_the_house_bots_stake_different_shares_of_their_gold():
    table = Table()
    table.players["gold"] = 40
    table.play(move_of(Move.DISCARD, 0), move_of(Move.PRICE, 1))
    asked = [detail_of(table.choice_of(bot)) for bot in ("miser", "opportunist", "merchant")]
    assert asked == sorted(set(asked))


@pytest.mark.parametrize("rival", ["miser", "merchant", "opportunist"])
def test_default_beats_each_house_bot(rival):
    rules = {"adjacency_scrolls": "on"}
    wins = play(GAME, [rival, "default"] * 2, 300, rules=rules, checked=True).seats["win"]
    assert wins[:, 1::2].sum(axis=1).mean() > 0.5 + 3 * 0.5 / np.sqrt(300)


def test_minding_the_empty_squares_earns_more_from_adjacency_scrolls():
    def points(**knobs):
        bots, rules = [player(GAME, "default", **knobs)] * 4, {"adjacency_scrolls": "on"}
        seats = play(GAME, bots, 300, rules=rules, checked=True).seat_columns
        names = [n for n in seats.dtype.names if n.startswith("adjacent") and n.endswith("points")]
        return sum(seats[name] for name in names).sum(axis=1)

    gain = points() - points(courting=0, keeping=0)
    assert gain.mean() > 3 * gain.std() / np.sqrt(300)


def test_the_study_answers_each_question_from_its_runs():
    found = run("adjacency-scrolls", games=160, players=3)
    findings = found.findings.groupby("question", sort=False)
    assert len(findings) == 7
    assert found.findings["question"][0] == "What does adding them do to the game?"

    (folder,) = found.out.glob("arms-*/")
    arms = sim.load(folder)
    change = arms.compare("score").iloc[0]
    assert found.findings["size"][0] == pytest.approx(change["difference"])
    base, on, blank = (rows for _, rows in arms.seats.groupby("condition"))
    by_game = (on["score"].to_numpy() - base["score"].to_numpy()).reshape(-1, 3).mean(axis=1)
    reach = 1.975 * by_game.std(ddof=1) / np.sqrt(160)  # The t of 159 degrees of freedom.
    assert found.findings["high"][0] == pytest.approx(by_game.mean() + reach, abs=1e-3)

    assert base["adjacent_farm_scrolls"].sum() == 0 < blank["adjacent_farm_scrolls"].sum()
    assert blank["adjacent_farm_points"].sum() == 0
    cattle = on["adjacent_cattle_points"].sum() / on["adjacent_cattle_scrolls"].sum()
    answer = findings.get_group("Is the cattle scroll too weak?")["answer"].iloc[0]
    assert f"It scores {cattle:.1f} ±" in answer
