"""The rules of Quacks, in the rulebook's order, without its books and cards."""

from collections import Counter
from copy import deepcopy
from fractions import Fraction

import pytest
from games.quacks.table import (
    B1,
    B2,
    B4,
    BLACK,
    BOOM,
    G1,
    G2,
    G4,
    LOCO,
    O1,
    O6,
    PURPLE,
    R1,
    R2,
    R4,
    W1,
    W2,
    W3,
    Y1,
    Y2,
    Y4,
    Table,
    buy,
)
from games.quacks.table import blank_die as blank_die
from support import Position, near, rules_for

from sim.games.quacks import GAME, brewing, evaluation
from sim.games.quacks.bags import add
from sim.games.quacks.cards import tails_below
from sim.games.quacks.chips import Colour
from sim.games.quacks.rules import Book
from sim.games.quacks.state import Move
from sim.kernel import GAME_OVER, InputError, Scores, Trace, move_of
from sim.records.operations import new

pytestmark = pytest.mark.usefixtures("blank_die")
ROLL_DIE = evaluation.roll_die


def test_the_setup():
    state = Position(GAME, 4).state
    for player in state.players:
        held = {chip: n for chip, n in enumerate(player.bag.count) if n}
        assert held == {W1: 4, W2: 2, W3: 1, O1: 1, G1: 1}
        assert (player.points, player.rubies, player.droplet, player.has_flask) == (0, 1, 0, True)
    assert state.supply[[W1, W2, W3, O1, G1, G2]].tolist() == [4, 0, 0, 16, 11, 10]
    assert state.supply.sum() - state.supply[[O6, LOCO]].sum() + 4 * 9 == 216


def test_the_track():
    track = rules_for(GAME, 2)[0].track
    rubies = [5, 9, 13, 16, 20, 24, 28, 30, 34, 36, 40, 42, 46, 50, 52]
    assert track["rubies"].nonzero()[0].tolist() == rubies
    assert track["coins"].tolist() == [*range(15), *sorted([*range(15, 34)] * 2), 35]
    first_with = [track["points"].tolist().index(points) for points in range(1, 16)]
    assert first_with == [6, 10, 14, 18, 22, 26, 29, 32, 35, 38, 41, 44, 48, 51, 53]


@pytest.mark.parametrize(
    ("books", "green", "blue", "red", "yellow", "purple"),
    [
        ("set1", [4, 8, 14], [5, 10, 19], [6, 10, 16], [8, 12, 18], 9),
        ("set2", [6, 11, 18], [5, 10, 19], [4, 8, 14], [9, 13, 19], 12),
        ("set3", [6, 11, 21], [4, 8, 14], [5, 9, 15], [8, 12, 18], 10),
        ("set4", [4, 8, 14], [5, 10, 19], [7, 11, 17], [8, 12, 18], 11),
        ("pumpkin", [5, 9, 15], [4, 10, 18], [4, 9, 16], [5, 13, 21], 10),
    ],
)
def test_the_prices(books, green, blue, red, yellow, purple):
    prices = Table(books=books).state.price[O1:LOCO].tolist()
    assert prices == [3, 22, *green, *blue, *red, *yellow, purple, 10]


@pytest.mark.parametrize(("book", "price"), [("set5", 8), ("set6", 10), ("pumpkin", 8)])
def test_locoweeds_price(book, price):
    assert Table(locoweed_book=book).state.price[LOCO] == price


def books_of(table):
    return [Book(book).name.lower() for book in table.state.book[Colour.GREEN :]]


def test_a_set_has_the_official_black_and_no_locoweed_and_a_colours_own_rule_wins():
    assert books_of(Table()) == ["set1"] * 5 + ["official", "none"]
    assert books_of(Table(books="pumpkin")) == ["pumpkin"] * 7
    mixed = Table(books="pumpkin", blue_book="set3", black_book="official", locoweed_book="none")
    assert books_of(mixed) == ["pumpkin", "set3", *["pumpkin"] * 3, "official", "none"]


def test_random_books_are_drawn_evenly_from_each_colours_own():
    table, games = Table(books="random"), 600
    seen = [Counter() for _ in range(7)]
    for _ in range(games):
        table.state = new(GAME.state)[0]
        table.state.round = 1
        GAME.setup(table.state, table.rules, table.luck)
        for counter, book in zip(seen, books_of(table), strict=True):
            counter[book] += 1
    shelves = [{"set1", "set2", "set3", "set4"}] * 5 + [{"official"}, {"set5", "set6"}]
    for counter, shelf in zip(seen, shelves, strict=True):
        assert set(counter) == shelf | {"pumpkin"}
        assert all(near(n / games, 1 / len(counter), games) for n in counter.values())


def test_a_price_and_a_supply_are_rules():
    table = Table(**{"prices.red_1_set1.coins": 1, "chips.orange_1.in_box": 2})
    assert table.draw(W3).stop().on_sale() == [G1, R1]


def test_rules_that_do_not_fit_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"white_3.in_box is 3, and the starting bags .* 4"):
        rules_for(GAME, 4, {"chips.white_3.in_box": 3})
    (tmp_path / "few.csv").write_text("chip,coins\norange_1_official,3\n")
    with pytest.raises(InputError, match='no row "orange_6_official"'):
        rules_for(GAME, 4, {"prices": tmp_path / "few.csv"})


@pytest.mark.parametrize(
    ("own", "lead", "rats"),
    [(19, 20, 0), (17, 20, 1), (16, 20, 2), (4, 5, 1), (5, 7, 0), (3, 12, 3), (51, 68, 7)],
)
def test_rats_start_a_pot_past_the_droplet(own, lead, rats):
    table = Table(points=[own, lead])
    table.me.droplet = 2
    assert table.draw(O1).spaces() == [2 + rats + 1]
    assert table.each("rats") == [rats, 0]


def test_the_tails_repeat_in_each_lap():
    tails = [t + lap for lap in (0, 50, 100) for t in (1, 4, 7, 10, *range(12, 49, 2))]
    assert all(tails_below(n) == sum(t < n for t in tails) for n in range(150))
    assert tails_below(68) - tails_below(39) == 12


def test_chips_land_their_value_apart_and_the_next_space_scores():
    table = Table().draw(W2, O1, G4, W3).stop()
    assert table.spaces() == [2, 3, 7, 10]
    assert (table.me.points, table.state.coins) == (2, 11)


def test_a_chip_must_be_drawn_and_an_empty_bag_forces_a_stop():
    table = Table().fill_bag(O1).read_card()
    assert table.moves() == [Move.DRAW]
    table.play(Move.DRAW, Move.DRAW)
    assert table.moves() == [Move.STOP]


def test_everyone_chooses_before_anyone_draws():
    table = Table(3).read_card()
    table.play(Move.DRAW, Move.DRAW)
    assert [table.chips(seat) for seat in range(3)] == [[], [], []]
    table.play(Move.DRAW)
    assert [len(table.chips(seat)) for seat in range(3)] == [1, 1, 1]


def test_a_redeal_forgets_what_a_rival_chose():
    outcomes = []
    for choice in (Move.DRAW, Move.STOP):
        table = Table().draw(W3, W3).draw(O1, seat=1).fill_bag(W2, O1, O1, O1)
        table.play(choice)
        outcomes.append([])
        for _ in range(20):
            GAME.redeal(table.state, table.rules, 1, table.luck.table)
            outcomes[-1].append(table.pot.will_draw)
    assert outcomes[0] == outcomes[1]
    assert set(outcomes[0]) == {0, 1}


def test_whites_of_more_than_7_explode_the_pot_and_the_last_still_counts():
    table = Table().draw(W3, W2, W2)
    assert not table.pot.has_exploded
    table.draw(W1)
    assert (table.pot.has_exploded, table.pot.has_stopped, table.pot.tip) == (True, True, 8)
    assert table.me.ledger.explosions == 1


def test_the_flask_takes_back_a_white_once_and_stays_empty():
    table = Table().fill_bag(O1).draw(O1)
    assert Move.USE_FLASK not in table.moves()
    table.draw(W3).play(Move.USE_FLASK)
    assert (table.pot.tip, table.pot.whites, table.me.bag.count[W3]) == (1, 0, 1)
    assert table.moves() == [Move.DRAW, Move.STOP]
    assert Move.USE_FLASK not in table.draw(W1).moves()
    assert not table.stop().finish_round().me.has_flask


def test_a_pot_ends_at_the_spoon():
    table = Table()
    table.me.droplet = 50
    assert table.draw(B4).moves() == [Move.STOP]
    assert table.spaces() == [52]
    assert (table.stop().me.points, table.state.coins, table.me.rubies) == (15, 35, 1)


@pytest.mark.parametrize(
    ("stop_at", "explosions", "space"),
    [(6, Fraction(11, 105), Fraction(892, 105)), (7, Fraction(41, 105), Fraction(1013, 105))],
)
def test_the_first_rounds_exact_odds(stop_at, explosions, space):
    table = Table(round=1).read_card()

    def odds(state):
        player = state.players[0]
        if player.pot.whites >= stop_at:
            return int(player.pot.has_exploded), int(player.pot.tip) + 1
        explodes = scores = 0
        for chip in player.bag.count.nonzero()[0]:
            after = deepcopy(state)
            add(after.players[0].bag, chip, -1)
            brewing.play_chip(after, table.rules, chip, table.luck.table)
            chance = Fraction(int(player.bag.count[chip]), int(player.bag.size))
            key = after.players[0].bag.count.tobytes()
            known[key] = known.get(key) or odds(after)
            explodes, scores = explodes + chance * known[key][0], scores + chance * known[key][1]
        return explodes, scores

    known = {}
    assert odds(table.state) == (explosions, space)


def test_a_draw_is_even_over_the_chips_in_the_bag():
    table, draws, seen = Table(), 3000, Counter()
    for _ in range(draws):
        chip = brewing.draw(table.me.bag, table.luck.table)
        add(table.me.bag, chip, 1)
        seen[chip] += 1
    for chip, count in {W1: 4, W2: 2, W3: 1, O1: 1, G1: 1}.items():
        assert near(seen[chip] / draws, count / 9, draws)


def rolls(table):
    return table.stop().players["ledger"]["die_rolls"].tolist()


def test_the_furthest_unexploded_pots_roll_the_die():
    table = Table(4).draw(*BOOM).draw(G4, seat=1).draw(G4, seat=2).draw(W3, seat=3)
    assert rolls(table) == [0, 1, 1, 0]
    assert rolls(Table().draw(*BOOM).draw(*BOOM, seat=1)) == [0, 0]
    assert rolls(Table().draw(O6, O6, W2).draw(O6, O6, W3, seat=1)) == [0, 1]  # Two 15s.


def test_the_dies_faces():
    table, throws, seen = Table(), 1800, Counter()
    me = table.me
    for _ in range(throws):
        me.points = me.rubies = me.droplet = 0
        table.fill_bag().state.supply[O1] = 1
        ROLL_DIE(table.state, me, table.luck.table)
        seen[me.points, me.rubies, me.droplet, me.bag.count[O1]] += 1
    sides = {(1, 0, 0, 0): 2, (2, 0, 0, 0): 1, (0, 1, 0, 0): 1, (0, 0, 1, 0): 1, (0, 0, 0, 1): 1}
    assert set(seen) == set(sides)
    assert all(near(seen[face] / throws, n / 6, throws) for face, n in sides.items())


def test_an_exploded_pot_gets_its_ruby_and_either_points_or_coins():
    table = Table().draw(*BOOM).stop()
    assert (table.me.rubies, table.me.points) == (2, 0)
    table.play(move_of(Move.TAKE_POINTS, 1))
    assert table.me.points == 1
    assert not table.on_sale()

    table = Table().draw(*BOOM).stop()
    table.play(buy(O1))
    assert not table.offered(Move.TAKE_POINTS)
    assert table.finish_round().me.points == 0


def test_two_chips_of_different_colours_may_be_bought():
    table = Table().draw(O6, O6, W2).stop()
    table.play(buy(G1))
    assert table.on_sale() == [O1, B1, B2, R1, R2, Y1, PURPLE, BLACK]  # With 11 of 15 coins.
    table.play(buy(O1))
    assert not table.on_sale()
    assert (table.me.bag.count[G1], table.state.supply[G1]) == (2, 12)


@pytest.mark.parametrize(
    ("round", "rules", "colours"),
    [
        (1, {}, [O1, G1, B1, R1, BLACK]),
        (2, {}, [O1, G1, B1, R1, Y1, BLACK]),
        (3, {}, [O1, G1, B1, R1, Y1, PURPLE, BLACK]),
        (1, {"orange_6": True, "locoweed_book": "set5"}, [O1, O6, G1, B1, R1, BLACK, LOCO]),
    ],
)
def test_what_is_on_sale(round, rules, colours):
    table = Table(round=round, **rules).draw(*[O6] * 6).stop()
    assert [c for c in table.on_sale() if c not in (G2, G4, B2, B4, R2, R4, Y2, Y4)] == colours


def test_two_rubies_move_the_droplet_or_refill_the_flask_as_often_as_they_last():
    table = Table().draw(O1)
    table.me.rubies, table.me.has_flask = 7, False
    step = move_of(Move.MOVE_DROPLET, 1)
    table.stop().play(Move.REFILL_FLASK)
    assert table.moves() == [step, Move.PASS]
    table.play(step, step)
    assert (table.me.rubies, table.me.droplet, table.me.has_flask) == (1, 2, True)


def test_a_new_round_refills_the_bags_and_passes_the_start_and_the_sixth_adds_a_white():
    table = Table(3, round=5).fill_bag().draw(O1, W1).stop().finish_round()
    assert (table.state.round, table.state.to_move, table.chips()) == (6, 2, [])
    assert table.me.bag.count[[W1, O1]].tolist() == [2, 1]
    assert table.players[1].bag.count[W1] == 5
    assert table.stop().finish_round().players[1].bag.count[W1] == 5


def test_the_last_round_turns_coins_and_rubies_into_points():
    table = Table(3, round=9, starting_rubies=[5, 1, 0])
    table.draw(*[O6] * 3).draw(O6, O6, O6, *BOOM, seat=1).draw(W3, W1, seat=2).stop()
    assert table.state.to_move == GAME_OVER
    assert table.each("points") == [4 + 17 // 5 + 2, 6, 5 // 5]


def test_the_furthest_pot_of_the_last_round_breaks_a_tie():
    table, scores = Table(round=9).draw(W1).draw(W2, seat=1).stop(), new(Scores)[0]
    GAME.score(table.state, table.rules, scores)
    assert scores.points[0] == scores.points[1]
    assert scores.tie_break[1][0] > scores.tie_break[0][0]


def test_a_chip_is_offered_once_in_a_visit_to_the_shop():
    table, trace = Table().draw(O6).stop(), new(Trace)[0]
    for move in (buy(O1), buy(G1)):
        GAME.watch(table.state, table.rules, move, trace)
        table.play(move)
    picks = dict(zip(GAME.items(table.rules), trace.picks[0].tolist(), strict=False))
    offered = {name: pick for name, pick in picks.items() if any(pick)}
    assert offered == {"orange_1": (1, 1), "green_1": (1, 1), "blue_1": (1, 0), "red_1": (1, 0)}


def test_the_check_notices_a_chip_that_changes_its_kind():
    table = Position(GAME, 2)
    GAME.check(table.state, table.rules)
    add(table.state.players[1].bag, G1, -1)
    add(table.state.players[1].bag, R1, 1)
    with pytest.raises(AssertionError, match="chips came or went"):
        GAME.check(table.state, table.rules)
