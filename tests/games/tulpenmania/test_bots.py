import re

import pytest
from support import play, player, rules_for, run

from sim.engine.narration import tell
from sim.games.tulpenmania import GAME

HOUSE = ["value", "chaser", "rentier"]


def bubbles(bots, games=2000):
    return run("tulpenmania", bots=bots, games=games).bubbles(by="good").iloc[0]


def test_four_value_bots_seldom_bubble():
    assert bubbles("value")["bubble_high"] < 0.05


def test_four_chasers_nearly_always_do():
    assert bubbles("chaser")["bubble_low"] > 0.8


def test_a_bubble_bursts_more_often_when_chasers_retreat():
    retreating = bubbles(["chaser", "chaser", "rentier"])
    stubborn = bubbles(["chaser:reserve=0", "chaser:reserve=0", "rentier"])
    assert retreating["has_burst_low"] > stubborn["has_burst_high"]


def test_a_rentier_is_paid_more_than_it_pays():
    seats = run("tulpenmania", bots=["rentier", "value"], games=1000).seats
    rentier = seats[seats["bot"] == "rentier"]
    assert rentier["paid_by_rivals"].mean() > 1.2 * rentier["paid_to_rivals"].mean()


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("rival", [*HOUSE, "random"])
def test_default_beats_a_table_of_any_other_bot(rival, players):
    results = run("tulpenmania", bots=["default", rival], players=players, games=2000, trace=0)
    assert results.win_rates("bot").set_index("bot").loc["default", "low"] > 1 / players + 0.05


@pytest.mark.parametrize("bot", ["default", *HOUSE])
@pytest.mark.parametrize("tokens_leave", ["on_turn", "at_week_end"])
def test_bots_finish_their_games_and_make_money(bot, tokens_leave):
    rows = play(GAME, [bot] * 4, 500, rules={"tokens_leave": tokens_leave}, checked=True)
    assert rows.games["finished"].all()
    assert rows.seats["score"].mean() > 70


@pytest.mark.parametrize(
    ("bot", "knobs"), [*((bot, {}) for bot in HOUSE), ("default", {"whim": 1})]
)
def test_house_bots_vary_their_openings_and_default_can_be_made_to(bot, knobs):
    """With one kind of card and one kind of contract, only the bots can make an opening differ."""
    rules = {f"futures.F{n}.{die}": 4 for n in range(1, 25) for die in ("black", "white", "gray")}
    rules |= {f"tulips.{kind}.copies_1k": 0 for kind in ("Switser", "Gouda", "Brabanson")}
    rules |= {"tulips.Anvers.copies_1k": 12}
    table = rules_for(GAME, 4, rules | {"max_moves": 16})
    told = (tell(GAME, table, [player(GAME, bot, **knobs)] * 4, 1, game) for game in range(12))
    openings = {tuple(re.findall(r"\(\+\d+\)|leaves", text)) for text in told}
    assert len(openings) > 3
