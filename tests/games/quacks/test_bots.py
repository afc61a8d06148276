"""The bots of Quacks: single choices in set positions, and then whole games, compiled."""

import csv

import numpy as np
import pytest
from games.quacks.table import (
    B2,
    B4,
    BLACK,
    BOOM,
    G1,
    G2,
    G4,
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
    Table,
    buy,
    put,
    take,
)
from games.quacks.table import blank_die as blank_die
from support import Position, play, player

from sim.games.quacks import GAME
from sim.games.quacks.chips import Chip, Colour
from sim.games.quacks.derive import books_on_shelf
from sim.games.quacks.rules import Book
from sim.games.quacks.state import Card, Move, Question
from sim.kernel import GAME_OVER, detail_of, kind_of, move_of
from sim.records.declarations import declared
from strategies.quacks.knobs import WORTHS, read_books
from strategies.quacks.tuned import TUNED_FILE

COLOURS = ["green", "blue", "red", "yellow", "purple", "black", "locoweed"]


def shopping(table, bot="default", barred=(), **knobs):
    """All that the seat to move buys, with some kinds of move kept off its list."""
    bought, (chooser, memory, *_) = [], player(GAME, bot, **knobs)
    while table.state.question == Question.SHOP and table.state.to_move == 0:
        moves = table.listed()
        kept = [move for move in table.moves() if kind_of(move) not in barred]
        moves.count, moves.move[: len(kept)] = len(kept), kept
        move = chooser.choose(table.state, table.rules, moves, memory[0], table.luck.table)
        table.play(move)
        bought.append(move)
    return bought


def tuned_rows():
    rows = csv.DictReader(TUNED_FILE.read_text("utf-8").splitlines())
    return {(row.pop("colour"), row.pop("book"), row.pop("without")): row for row in rows}


def tastes(table, **knobs):
    memory = player(GAME, "default", **knobs).knobs
    read_books(table.state, table.rules, memory[0])
    return np.array(memory[0].taste.tolist())


def test_each_single_book_is_played_by_its_own_tuned_row_with_and_without_its_colour():
    rows, rules = tuned_rows(), Table(books="random").rules
    for colour in COLOURS:
        for book in books_on_shelf(rules, Colour[colour.upper()]):
            name = Book(book).name.lower()
            table = Table(**{f"{colour}_book": name})
            free = ("all", "set1") if name in ("set1", "official") else (colour, name)
            for worths, key in (
                ("tuned", (*free, "false")),
                (f"without_{colour}", (colour, name, "true")),
            ):
                typed = tastes(table, worths="untuned", **rows[key])
                assert tastes(table, worths=worths) == pytest.approx(typed)


def test_two_books_keep_their_own_tuned_worths_and_share_the_rest():
    red, blue = (tuned_rows()[colour, "pumpkin", "false"] for colour in ("red", "blue"))
    knobs = {knob: (float(red[knob]) + float(blue[knob])) / 2 for knob in red}
    knobs |= {k: row[k] for c, row in (("red", red), ("blue", blue)) for k in (c, f"{c}_step")}
    table = Table(red_book="pumpkin", blue_book="pumpkin")
    assert tastes(table) == pytest.approx(tastes(table, worths="untuned", **knobs))


def test_every_book_has_a_row_of_worths():
    rules = Table(books="random").rules
    for colour in COLOURS:
        for book in books_on_shelf(rules, Colour[colour.upper()]):
            assert WORTHS[Colour[colour.upper()], Book(book)].any()


@pytest.mark.parametrize(
    ("bag", "choices"),
    [
        ((W1, G4), ["DRAW", "DRAW", "DRAW"]),
        ((W2, *[G4] * 19), ["DRAW", "STOP", "DRAW"]),
        ((W2, W2, O1, O1), ["STOP", "STOP", "DRAW"]),
        ((W2, W2, W2, O1), ["STOP", "STOP", "STOP"]),
    ],
)
def test_who_draws_at_what_risk(bag, choices):
    table = Table(round=6).draw(W3, W3, O6, O6, G4, O1, O1, O1).fill_bag(*bag)
    made = [Move(table.choice_of(bot)).name for bot in ("default", "careful", "greedy")]
    assert made == choices


@pytest.mark.parametrize(("rival_has", "choice"), [(46, Move.STOP), (51, Move.DRAW)])
def test_in_the_last_round_it_gambles_only_when_stopping_would_lose(rival_has, choice):
    """It has 40. Stopping brings 5 points and 4 for its coins, and the rival's pot brings 1."""
    table = Table(round=9, points=[40, 40]).draw(W3, W3, *[O6] * 3).draw(*BOOM, seat=1)
    table.players[1].points = rival_has
    assert table.fill_bag(W2, W2, G4, G4, G4).choice_of("default") == choice


def test_it_draws_under_blues_cover_what_it_would_not_without():
    def choice(blue_book):
        table = Table(round=7, blue_book=blue_book).draw(W3, W3, O6, O6, B2)
        return table.draw(*[O6] * 7, seat=1).fill_bag(W2, W2, W3, O1).choice_of("default")

    assert (choice("set2"), choice("set3")) == (Move.DRAW, Move.STOP)


def test_it_flasks_a_late_white_3_and_not_an_early_white_1():
    bag = W1, W1, W1, W2, *[G4] * 8
    late = Table(round=7).draw(W2, W2, W3).fill_bag(*bag)
    assert late.choice_of("default") == Move.USE_FLASK
    assert Table(round=7).draw(W1).fill_bag(*bag).choice_of("default") == Move.DRAW


@pytest.mark.parametrize(("chips", "restarts"), [(BOOM, True), ((G4, G4, O1, O1, W1), False)])
def test_it_takes_a_second_chance_after_a_bad_start(chips, restarts):
    table = Table(card=Card.A_SECOND_CHANCE).draw(*chips)
    assert (table.choice_of("default") == Move.START_AGAIN) == restarts


@pytest.mark.parametrize(
    ("rules", "chips", "bag", "choice"),
    [
        ({}, (B4,), (W1, O1, G4), put(G4)),
        ({}, (W3, W3, B2), (W2, W3), Move.PASS),
        ({}, (W2, Y1), (O1,), Move.RETURN_WHITE),
        ({"yellow_book": "pumpkin"}, (O1, W1, O1, Y1), (), move_of(Move.MOVE_PUMPKIN, 0)),
        ({"books": "pumpkin"}, (O1, BLACK, G4, O1, Y1), (), move_of(Move.MOVE_PUMPKIN, 3)),
        ({"blue_book": "pumpkin", "round": 9}, (O1, B4), (), Move.PASS),
    ],
)
def test_its_choices_as_a_chip_is_placed(rules, chips, bag, choice):
    assert Table(**rules).fill_bag(*bag).draw(*chips).choice_of("default") == choice


def test_it_trades_a_pumpkin_for_a_4_chip():
    choice = Table(blue_book="pumpkin").draw(O1, B4).choice_of("default")
    assert kind_of(choice) == Move.TAKE_CHIP


@pytest.mark.usefixtures("blank_die")
@pytest.mark.parametrize(
    ("rules", "chips", "choice"),
    [
        ({"green_book": "set2"}, (G1,), take(O1)),
        ({"green_book": "set3"}, (G4, G2, W3, W2, W2), move_of(Move.ADVANCE, 6)),
        ({"green_book": "set4"}, (G1,), move_of(Move.MOVE_DROPLET, 1)),
        ({"green_book": "set4", "round": 9}, (G1,), Move.PASS),
        ({"round": 9}, [PURPLE] * 3, move_of(Move.USE_PURPLES, 3)),
        ({"purple_book": "set2", "round": 9}, [PURPLE] * 2, move_of(Move.USE_PURPLES, 2)),
        ({"purple_book": "set4"}, (G1, *[PURPLE] * 3), move_of(Move.DOUBLE_UPGRADE, G1)),
        ({"red_book": "set2", "round": 9}, (R4, O6), put(R4)),
        ({"red_book": "set2"}, (R1, W3), put(R1)),  # On to a ruby.
        ({"red_book": "set2"}, (R1, O6, O6, W3), Move.PASS),  # Off one, for one more coin.
        ({"round": 8}, (O6, O6, O6, *BOOM), move_of(Move.TAKE_POINTS, 6)),
    ],
)
def test_its_choices_after_brewing(rules, chips, choice):
    assert Table(**rules).draw(*chips).stop().choice_of("default") == choice


def test_it_takes_the_coins_after_an_early_explosion():
    assert Table(round=1).draw(*BOOM).stop().choice_of("default") in map(buy, range(O1, BLACK))


def test_it_shops_by_worth_against_price_and_from_the_listed_moves_alone():
    def table(**rules):
        return Table(round=6, **rules).draw(O6, O6).stop()  # 13 coins.

    assert buy(G4) in shopping(table(**{"prices.green_4_set1.coins": 5}))
    assert buy(R2) in shopping(table(), red_step=0.7, red=2)
    assert buy(R2) not in shopping(table(), red=-2)
    without = shopping(table(), barred=[Move.BUY_RED, Move.BUY_BLACK], red=2)
    assert sum(table().state.price[detail_of(move)] for move in without) >= 11


@pytest.mark.parametrize("books", ["set2", "pumpkin"])
def test_with_no_memory_it_nearly_always_chooses_the_same(books):
    game, same = Position(GAME, 2, {"books": books}), []
    seats = [player(GAME, "default") for _ in range(2)]
    while game.state.to_move != GAME_OVER:
        bot, memory, *_ = seats[game.state.to_move]
        move = bot.choose(game.state, game.rules, game.listed(), memory[0], game.luck.table)
        same.append(move == game.choice_of("default"))
        game.play(move)
    assert np.mean(same) > 0.97


def games(bots, count=300, **rules):
    return play(GAME, bots, count, rules=rules, checked=True)


@pytest.mark.parametrize("books", ["set1", "random"])
@pytest.mark.parametrize("rival", ["careful", "greedy", "fond", "random"])
def test_default_beats_any_other_bot(rival, books):
    """Three standard errors of 400 games are 7.5 points."""
    assert games(["default", rival], 400, books=books).seats["win"][:, 0].mean() > 0.575


def test_the_house_bots_live_up_to_their_names():
    bots = ["careful", "greedy", "fond", player(GAME, "fond", colour="yellow")]
    seats = games(bots, fortune_cards=False).seat_columns
    explosions = seats["explosions"].mean(axis=0)
    assert explosions[0] < 0.2 and explosions[1] > 5
    assert seats["green_bought"].mean(axis=0)[2] > 6
    assert seats["yellow_bought"].mean(axis=0)[3] > 5


@pytest.mark.parametrize("colour", COLOURS)
def test_it_buys_more_of_a_pumpkin_book_as_its_price_falls(colour):
    chips = [f"{colour}_{n}" for n in (1, 2, 4)] if colour in COLOURS[:4] else [colour]

    def bought(price):
        prices = {f"prices.{chip}_pumpkin.coins": price * n for n, chip in enumerate(chips, 1)}
        rows = games(["default"] * 2, 60, **{f"{colour}_book": "pumpkin"}, **prices)
        return rows.seat_columns[f"{colour}_bought"].mean()

    assert bought(3) > bought(16) + 1


@pytest.mark.parametrize(("cards", "least"), [(False, 38), (True, 46)])
def test_it_scores_as_published_bots_do(cards, least):
    assert games(["default"] * 4, fortune_cards=cards).seats["score"].mean() > least


OTHER_READINGS = {
    name: not rule.default for name, rule in declared(GAME.rules).items() if rule.kind is bool
}
NO_WHITES = {f"chips.white_{n}.in_bag": 0 for n in (1, 2, 3)}


@pytest.mark.parametrize("books", ["pumpkin", "random"])
@pytest.mark.parametrize(
    "rules",
    [
        OTHER_READINGS | {"fortune_cards": True},
        {"white_limit": 3},
        {"white_limit": 20, "starting_rubies": 20},
        NO_WHITES | {"chips.orange_1.in_bag": 0, "chips.green_1.in_bag": 0},
        NO_WHITES | {"chips.white_3.in_bag": 1, "white_limit": 3},
        {"chips.orange_1.in_bag": 20, "chips.orange_1.in_box": 200},
        {f"chips.{chip.name}.in_box": 0 for chip in Chip if G1 < chip < Chip.NONE},
    ],
    ids=["readings", "low limit", "high limit", "empty bag", "one white", "pumpkins", "no supply"],
)
def test_the_referee_finds_no_fault_at_the_edges_of_the_rules(books, rules):
    rows = games(["default", "greedy", "fond", "random"], 150, books=books, **rules)
    assert rows.games["finished"].all()
