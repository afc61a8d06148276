import pytest
from games.birds.table import D6, D8, D10, D12, Table
from support import play

from sim.games.birds import GAME
from sim.games.birds.state import Move, pair_of
from sim.kernel import move_of

HOUSE = ["collector", "early_bird", "loner", "twitcher"]


@pytest.mark.parametrize("bot", ["default", *HOUSE])
def test_a_bot_takes_a_winning_pair_over_a_rich_one(bot):
    table = Table().set(d6=[(1,), (4,), ()], d12=[(12, 12), (), ()]).leave(0, 1, 0, 0, 0)
    assert pair_of(table.choice_of(bot)) == (D6, 1, 1, 4)


def test_default_uses_up_the_only_dice_with_which_a_rival_could_win():
    table = Table().set(d6=[(6, 5), (), ()], d10=[(8, 8), (3, 3), (9, 9)], influence=[30, 20, 5])
    table.leave(0, 9, 9, 0, 9).leave(1, 0, 0, 2, 0)
    assert pair_of(table.choice_of("default")) == (D10, 8, 0, 8)
    assert pair_of(table.choice_of("default", alarm=0)) == (D6, 6, 0, 5)


def test_default_first_takes_the_pair_that_a_rival_could_break():
    table = Table().set(d6=[(6, 5), (2, 1), ()], d8=[(8, 7), (), ()]).leave(0, 9, 9, 9, 9)
    assert pair_of(table.choice_of("default")) == (D6, 6, 0, 5)


@pytest.mark.parametrize(("to_go", "pool"), [((18, 4, 0, 0), D6), ((4, 18, 0, 0), D8)])
def test_default_pays_to_move_on_its_slowest_track(to_go, pool):
    table = Table().set(d6=[(4,), (3,), ()], d8=[(4,), (3,), ()]).leave(0, *to_go)
    assert pair_of(table.choice_of("default"))[0] == pool


def test_default_gives_its_influence_for_the_token_only_when_near_a_win():
    def choice(*to_go):
        table = Table().set(d6=[(1, 1), (), ()], influence=[18, 30, 5]).leave(0, *to_go)
        return table.take(D6, 1, 1).choice_of("default")

    assert (choice(2, 0, 0, 0), choice(9, 9, 9, 9)) == (Move.BUY_TOKEN, Move.SAVE)


@pytest.mark.parametrize(
    ("order", "move"),
    [
        ("as_afforded", move_of(Move.BUY_DICE, D10)),
        ("d8_d12_d10", move_of(Move.BUY_DICE, D8)),
        ("d12_d8_d10", Move.SAVE),
    ],
)
def test_a_bot_buys_dice_in_its_order_and_saves_up_for_them(order, move):
    assert Table().gaining_to(21).choice_of("default", order=order) == move


@pytest.mark.parametrize("bot", ["default", *HOUSE])
def test_a_bot_breaks_a_tie_between_rivals_alike_from_every_seat(bot):
    places = set()
    for seat in range(3):
        dice = [(6,) if other == seat else (6, 6) for other in range(3)]
        table = Table(may_pass="never").set(d12=dice, influence=[9] * 3, to_move=seat)
        pool, _, owner, _ = pair_of(table.choice_of(bot))
        places.add((pool, (owner - seat) % 3))
    assert places == {(D12, 1)}


@pytest.mark.parametrize("players", [3, 4, 5])
@pytest.mark.parametrize("rival", HOUSE)
def test_default_beats_a_table_of_any_house_bot_from_the_last_seat(rival, players):
    wins = play(GAME, [rival] * (players - 1) + ["default"], 500, checked=True).seats["win"]
    assert wins[:, -1].mean() > 1 / players + 0.09  # Four standard errors.


@pytest.mark.parametrize("may_pass", ["to_avoid_paying", "always", "never"])
def test_every_bot_finishes_its_games(may_pass):
    for bot in ["default", *HOUSE]:
        rows = play(GAME, [bot] * 3, 100, rules={"may_pass": may_pass}, checked=True)
        assert rows.games["finished"].all()


def test_the_house_bots_follow_their_plans():
    columns = play(GAME, HOUSE, 200, checked=True).seat_columns
    collector, early_bird, loner, twitcher = (columns[:, seat] for seat in range(4))
    assert set(collector["first_bought"]) <= {D12, -1}
    assert early_bird["tokens_bought"].sum() == columns["tokens_bought"].sum() > 200
    assert loner["paid_to_rivals"].mean() < 1 < 20 < twitcher["paid_to_rivals"].mean()
    assert twitcher["bought_after"].mean() > early_bird["bought_after"].mean()
