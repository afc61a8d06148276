import numpy as np
import pytest
from games.ores.table import ENDLESS, LOW, ONE_TURN, SUMMED, Table, always, holding
from support import near, player, rules_for

from sim.engine.match import Match
from sim.games.ores import GAME
from sim.games.ores.rules import Ability, Holds
from sim.games.ores.state import Move, Phase, purchase_of, use_of
from sim.kernel import kind_of

EQUIPMENT, CUT, STRIP, STALL, DEFENCE = Ability
HOUSE = ["hoarder", "miner", "saboteur"]


def alone_among(bot, field, players=4, games=120, **rules):
    """The rows of one bot, which takes each seat in turn."""
    bots = [player(GAME, bot), player(GAME, field)]
    is_field = np.arange(players) != np.arange(games)[:, None] % players
    rows = Match(GAME, rules_for(GAME, players, rules), bots, checked=True).play(1, 0, is_field)
    return rows.seats[~is_field]


@pytest.mark.parametrize("players", [2, 4, 6])
@pytest.mark.parametrize("field", HOUSE)
def test_default_beats_a_table_of_any_house_bot(field, players):
    assert alone_among("default", field, players, 60, **ONE_TURN, **ENDLESS)["win"].mean() > 0.7


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("rules", [{}, SUMMED])
@pytest.mark.parametrize("field", HOUSE)
def test_default_beats_a_table_of_any_house_bot_where_cards_last(field, rules, players):
    assert alone_among("default", field, players, 60, **rules)["win"].mean() > 0.7


@pytest.mark.parametrize("rules", [{}, SUMMED, ONE_TURN | ENDLESS])
@pytest.mark.parametrize("bot", HOUSE)
def test_no_house_bot_gets_its_share_at_a_table_of_default(bot, rules):
    assert alone_among(bot, "default", **rules)["win"].mean() < 0.125


def test_a_hoarder_of_one_turn_cards_beats_miners_unless_hands_are_limited():
    assert alone_among("hoarder", "miner", **ONE_TURN)["win"].mean() > 0.95
    assert alone_among("hoarder", "miner", games=800, hand_limit=10, **ONE_TURN)["win"].mean() < 0.4


@pytest.mark.parametrize(("output", "buys"), [(19, False), (21, True)])
def test_a_hoarder_buys_a_summed_card_only_if_it_repays_its_price(output, buys):
    """A tenth of 20 ore at 500 is a low card's 1,000."""
    table = Table(base_output=output, **ONE_TURN, **SUMMED).settle()
    table.state.open_sites = 0
    assert table.choice_of("hoarder") == (purchase_of(EQUIPMENT, LOW, 2) if buys else Move.DONE)


def test_default_plays_lasting_equipment_at_once_and_saves_any_other():
    hands = [(EQUIPMENT, LOW, 3)], []
    assert holding(*hands).choice_of("default") == use_of(EQUIPMENT, LOW, 0, True)
    assert holding(*hands, **ONE_TURN).choice_of("default") == Move.PASS


@pytest.mark.parametrize("bot", ["default", "saboteur"])
def test_equal_targets_are_equally_likely(bot):
    table, tries = holding([(STALL,)], [], [], **ONE_TURN), 300
    first = use_of(STALL, LOW, 1, False)
    assert near(sum(table.choice_of(bot) == first for _ in range(tries)) / tries, 0.5, tries)


def test_default_stalls_a_mine_that_equipment_has_made_worth_it_within_the_turn():
    """A tenth of 5,000 is less than a stall's 1,000. Eight low cards more than double the ore."""
    table, (bot, knobs, *_) = (
        holding([(STALL,)], [(EQUIPMENT, LOW, 8)], **ONE_TURN),
        player(GAME, "default", spite=0.1),
    )

    def choice():
        return bot.choose(table.state, table.rules, table.listed(), knobs[0], table.luck.table)

    assert choice() == Move.PASS
    table.play(Move.PASS)
    table.use(EQUIPMENT, mine=1, run=True)
    assert choice() == use_of(STALL, LOW, 1, False)


@pytest.mark.parametrize("bot", ["default", *HOUSE])
def test_no_bot_buys_what_cannot_repay_in_the_last_turn(bot):
    table = Table(rules=always(5), turns=3, starting_money=50_000).settle().end_turn(2)
    assert table.on_to(Phase.BUYING).choice_of(bot) == Move.DONE


def test_a_miner_with_an_asking_price_waits_for_it_until_the_last_turn():
    table = Table(turns=3).settle().end_turn()
    table.state.open_sites = 0
    assert table.choice_of("miner", asking=550) == Move.HOLD
    assert kind_of(table.choice_of("miner", asking=500)) == Move.SELL
    assert kind_of(table.end_turn().choice_of("miner", asking=550)) == Move.SELL


def test_default_holds_cheap_ore_only_when_it_can_spare_the_money():
    table = Table(starting_money=30_000).settle().end_turn()
    table.state.price[Holds.GRANITE] = 50
    assert table.choice_of("default") == Move.HOLD
    table.players[0].money = 0
    assert kind_of(table.choice_of("default")) == Move.SELL


def test_at_the_last_harvest_default_lays_its_defences_and_then_its_stack():
    table = holding([(EQUIPMENT, LOW, 30), (DEFENCE, LOW, 9)], [], turns=2, **ONE_TURN, **ENDLESS)
    assert table.choice_of("default") == use_of(DEFENCE, LOW, 0, True)
    table.use(DEFENCE, run=True)
    assert table.choice_of("default") == use_of(EQUIPMENT, LOW, 0, True)


def test_default_lets_a_rival_finish_a_stack_and_then_stalls_it():
    table = holding([(EQUIPMENT, LOW, 30)], [(STALL,)], [], **ONE_TURN, **ENDLESS)
    table.use(EQUIPMENT, run=True)
    assert table.choice_of("default") == Move.PASS
    table.play(Move.PASS)
    assert table.players[0].hand_size == 0
    assert table.choice_of("default") == use_of(STALL, LOW, 0, False)
