import numpy as np
import pytest
from games.diced_veggies.table import SOLD, Table, letters, lot, trays
from support import play, player

from sim.games.diced_veggies import GAME
from sim.games.diced_veggies.moves import Move, hire_of, pick_of
from sim.games.diced_veggies.rules import Face
from sim.games.diced_veggies.state import Phase
from strategies.diced_veggies.worth import hires

HOUSE = ["foreman", "grocer", "specialist"]


def in_garden(tray, week=6, rules=None, **garden):
    table = trays(tray, rainy_faces=2, **rules or {})
    table.state.round = table.state.drafts = week
    table.hold(**garden)
    return table


def turn_of(bot, tray, **position):
    """What it plants, grows and harvests."""
    table, steps = in_garden(tray, **position), []
    for _ in range(3):
        steps.append(table.choice_of(bot))
        table.play(steps[-1])
    return tuple(map(letters, steps))


def test_default_harvests_a_single_plant_only_when_a_seller_makes_it_a_pair():
    assert turn_of("default", "C", grown="C") == ("C", "", "")
    assert turn_of("default", "C $", grown="C", rules=SOLD) == ("", "", "C")


@pytest.mark.parametrize("bot", ["default", "foreman", "specialist"])
def test_a_bot_hires_a_seller_for_the_die_that_harvests_a_pair(bot):
    """In the last week, a pair brings 14/3 coins less two wages, and a single plant 4/3."""
    assert in_garden("T h$", week=12, grown="TT").choice_of(bot) == hire_of(Face.TOMATOES)


@pytest.mark.parametrize("bot", ["default", *HOUSE])
def test_no_bot_pays_a_seller_a_coin_to_sow(bot):
    """A plant takes three dice, and brings 7/3 coins as half of a pair, allowing for rain."""
    assert in_garden("$").choice_of(bot) == Move.PASS


@pytest.mark.parametrize(("wage", "move"), [(1, hire_of(Face.SQUASH)), (2, Move.PASS)])
def test_default_hires_a_seller_for_its_last_plant_if_that_covers_the_wage(wage, move):
    """It sells for 2 coins, at two markets in three."""
    table = in_garden("$", week=12, rules={"seller_wage": wage}, grown="S")
    assert table.choice_of("default") == move


def test_default_pays_no_coin_to_use_a_die_that_is_worth_less():
    assert turn_of("default", "CC pg") == ("C", "C", "")
    assert turn_of("foreman", "CCC pg")[0] == "CC"


def test_in_the_last_week_default_sows_only_what_it_can_sell():
    assert turn_of("default", "CCC TT", week=12) == ("C", "C", "C")
    assert turn_of("default", "CCC gh", week=12, seeds="C", grown="C") == ("", "C", "CC")


@pytest.mark.parametrize(("wage", "kept"), [(1, Face.SELLER), (4, Face.CORN)])
def test_default_keeps_a_seller_that_it_can_sell_first_unless_it_is_too_dear(wage, kept):
    table = Table(rainy_faces=2, seller_wage=wage, **SOLD)
    table.hold(rolled="CCCCC $$$$")
    assert table.choice_of("default") == pick_of(kept, True)


@pytest.mark.parametrize(("wage", "kept"), [(1, Face.CORN), (0, Face.SELLER)])
def test_default_keeps_a_crop_die_before_a_seller_that_stands_in_for_it_unless_it_is_free(
    wage, kept
):
    table = Table(rainy_faces=2, seller_wage=wage)
    table.hold(rolled="CCCCC $$$$")
    assert table.choice_of("default") == pick_of(kept, True)


def test_default_keeps_one_of_several_like_dice_while_it_has_many_left():
    table = Table(rainy_faces=2)
    table.hold(rolled="CTSSA pggh", grown="C")
    assert table.choice_of("default") == pick_of(Face.SQUASH, True)


def test_default_gives_the_die_that_the_neighbour_cannot_use():
    """In the last week, a die is of use only to someone with a plant to harvest."""
    for ripe, gift in (("C", Face.TOMATOES), ("T", Face.CORN)):
        table = Table(rainy_faces=2)
        table.state.round, table.state.drafts, table.state.picks_made = 12, 12, 7
        table.hold(0, rolled="CT", tray="ppppggg")
        table.hold(1, rolled="pp", tray="ppppggg", grown=ripe)
        assert table.choice_of("default") == pick_of(gift, False)


@pytest.mark.parametrize("bot", ["default", *HOUSE])
def test_a_bot_looks_past_the_dearest_lot_to_the_best_two(bot):
    """Two pairs clear 12, where one lot of three and a single clear 10."""
    table = trays("$$", **SOLD)
    table.hold(harvest="CT")
    table.play(*[Move.PASS] * 9)
    assert table.state.phase == Phase.SELLING
    assert table.choice_of(bot) in (lot("C$"), lot("T$"))


@pytest.mark.parametrize(("players", "rules"), [(3, {}), (4, {}), (5, {}), (4, SOLD)])
@pytest.mark.parametrize("rival", HOUSE)
def test_default_beats_a_table_of_any_house_bot(rival, players, rules):
    bots = ["default", *[rival] * (players - 1)]
    wins = play(GAME, bots, 300, rules=rules, checked=True).seats["win"][:, 0]
    assert wins.mean() - 3 * wins.std() / np.sqrt(len(wins)) > 1 / players


@pytest.mark.parametrize("labourer", ["planter", "grower", "harvester", "seller"])
def test_default_hires_each_labourer_unless_it_is_told_not_to(labourer):
    bots = [player(GAME, "default", **{labourer: False}), "default", "default"]
    rows = play(GAME, bots, 50, rules={f"{labourer}_wage": 0}, checked=True)
    hired = rows.seat_columns[f"{labourer}s_hired"].sum(axis=0)
    assert hired[0] == 0 < hired[1]


def test_default_grows_as_many_crops_as_it_is_told_to():
    bots = [player(GAME, "default", crops=crops) for crops in (1, 2, 3, 4)]
    kinds = play(GAME, bots, 50, checked=True).seat_columns["kinds_harvested"]
    assert kinds.max(axis=0).tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    "rules",
    [
        {"crop_dice": 12, "labour_dice": 0, "plots": 12, "months": 6, "weeks_a_month": 6},
        {"crop_dice": 9, "labour_dice": 3, "plots": 12, "lots": 3, "draft": "monthly"},
        {"crop_dice": 1, "labour_dice": 11, "plots": 1, "starting_coins": 0, "seller_wage": 9},
    ],
)
def test_the_bots_play_at_the_bounds_of_the_rules(rules):
    rows = play(GAME, ["default", *HOUSE, "random"], 30, rules=rules, checked=True)
    assert rows.games["finished"].all()


def test_default_stops_counting_on_a_harvester_that_it_is_forbidden():
    """Otherwise it would go on saving pairs of dice for a harvest that it cannot make."""
    table = trays("CC h", rainy_faces=2)
    table.state.round = table.state.drafts = 12
    table.hold(grown="CC")
    table.play(Move.PASS, Move.PASS)
    bot, knobs, *_ = player(GAME, "default")
    moves = table.listed()
    moves.count = 2  # Without the last, which is to hire.
    assert letters(bot.choose(table.state, table.rules, moves, knobs[0], table.luck.table)) == "C"
    assert not hires(knobs[0], Face.HARVESTER) and hires(knobs[0], Face.GROWER)


def test_default_plans_its_turn_again_if_it_is_forbidden_a_seller():
    table = in_garden("T h$", week=12, grown="TT")
    bot, knobs, *_ = player(GAME, "default")
    moves = table.listed()
    moves.count = 2  # Without the last four, which hire the Seller.
    assert bot.choose(table.state, table.rules, moves, knobs[0], table.luck.table) == Move.PASS
    assert not hires(knobs[0], Face.SELLER)
