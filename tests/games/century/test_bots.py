"""How the bots play face to face or in both games, and the study of the merchant cards."""

import pytest
from games.century.table import FaceToFace, one_among, small_deck
from support import run

import sim
from sim.games import century, century_postal
from sim.games.century.state import Move
from sim.kernel import kind_of, move_of

HOUSE = ["rusher", "builder", "scavenger"]
face_to_face, by_post = (pytest.mark.xdist_group(name) for name in ("century", "century-postal"))
each_game = pytest.mark.parametrize(
    "game",
    [
        pytest.param(century.GAME, id="century", marks=face_to_face),
        pytest.param(century_postal.GAME, id="century-postal", marks=by_post),
    ],
)


@each_game
@pytest.mark.parametrize("rival", HOUSE)
def test_default_beats_a_table_of_each_house_bot(game, rival):
    rows, own = one_among(game, "default", rival, 400)
    assert rows.seats["win"][own].mean() > 0.25 + 4 * (0.25 * 0.75 / 400) ** 0.5


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_face_to_face_default_finishes_and_scores_at_least_1_7_points_a_round(players):
    rows, _ = one_among(century.GAME, "default", "default", 100, players)
    assert rows.games["finished"].all()
    assert rows.seats["score"].mean() / rows.games["rounds"].mean() >= 1.7


@each_game
def test_a_rusher_claims_cheaper_cards_and_a_builder_gains_more_merchants(game):
    rows, own = one_among(game, "rusher", "default", 100)
    points, claims = rows.seat_columns["card_points"], rows.seat_columns["claims"]
    assert points[own].sum() / claims[own].sum() < points[~own].sum() / claims[~own].sum() - 0.5
    rows, own = one_among(game, "builder", "default", 100)
    assert rows.seat_columns["merchants"][own].mean() > rows.seat_columns["merchants"][~own].mean()


def test_it_trades_towards_a_point_card():
    table = FaceToFace()
    table.lay_points("BBBBB", "GGGGG", "RRRRR", "RRRR", "YYRR")
    table.give(0, "YYGGGGB", "GG→BB", "G→RR")
    table.state.merchants.length = 0
    assert table.choice_of("default") == table.plays("GG→BB")["YYBBBBB"]


@pytest.mark.parametrize(("rival_points", "claims"), [(40, True), (90, False)])
def test_it_ends_the_game_only_when_that_wins(rival_points, claims):
    table = FaceToFace(2)
    table.lay_points("GGGG", "BBBB", "YYRR")
    table.give(0, "YYRR")
    table.players["card_points"], table.players["claims"] = (50, rival_points), (5, 3)
    assert (table.choice_of("default") == move_of(Move.CLAIM, 2)) == claims


@pytest.mark.parametrize(("rival_claims", "acquires"), [(0, True), (5, False)])
def test_it_takes_no_merchant_once_a_rival_is_about_to_end_the_game(rival_claims, acquires):
    table = FaceToFace(2)
    table.lay_points("GGGG", "BBBB")
    table.lay_merchants("get YYYY")
    table.give(1, "GGGG")
    table.players["claims"] = 0, rival_claims
    assert (kind_of(table.choice_of("default")) == Move.ACQUIRE) == acquires


def test_it_discards_what_its_point_card_does_not_need():
    table = FaceToFace()
    table.lay_points("YYBBB")
    table.state.points.length = 1
    table.give(0, "RRRRRRBBB")
    table.use("get YY")
    assert table.choice_of("default") == move_of(Move.DISCARD, 1)


def test_the_face_to_face_study_finds_a_card_that_gets_seven_cubes():
    found = run("century-cards", games=300, players=2, rules=small_deck())
    assert "century-cards" in sim.describe("century")
    (folder,) = found.out.glob("century-worth-*/")
    best = sim.load(folder).items.iloc[0]
    assert best["item"] == "best get YYRRGGB"
    assert best["low"] > 0
    assert "best get YYRRGGB" in found.findings["answer"][0]
