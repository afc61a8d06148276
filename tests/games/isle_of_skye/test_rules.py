"""A round of Isle of Skye, in the rulebook's order. Seats count from 0 here, as in the code."""

from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from games.isle_of_skye.table import Table
from support import near, rules_for

from sim.engine.narration import as_seen, redeals
from sim.games.isle_of_skye import GAME
from sim.games.isle_of_skye.rounds import draw_goals, draw_tile
from sim.games.isle_of_skye.rules import DATA, Goal, Scroll
from sim.games.isle_of_skye.state import Move, Phase, placing_of
from sim.kernel import GAME_OVER, InputError, Scores, Trace, detail_of, kind_of, move_of
from sim.records.operations import new


def test_everyone_starts_with_a_castle_no_points_and_the_first_income():
    table = Table(5, {"starting_gold@2": 3})
    assert table.gold() == [5, 8, 5, 5, 5]
    assert not table.players["points"].any()
    assert (table.players["territory"]["size"] == 1).all()


def test_four_different_scoring_tiles_are_drawn_and_any_may_come():
    table, seen = Table(), Counter()
    for _ in range(400):
        draw_goals(table.state, table.rules, table.luck.table)
        assert len(set(table.state.goals)) == 4
        seen.update(table.state.goals.tolist())
    assert all(near(seen[goal] / 400, 1 / 4, 400) for goal in Goal)


def test_a_scoring_tile_may_be_fixed_in_a_slot_or_left_out():
    out = {f"scoring_tiles.{goal.name}.slot": "out" for goal in list(Goal)[4:]}
    goals = Table(rules=out | {"scoring_tiles.squares.slot": "c"}).state.goals
    assert goals[2] == Goal.SQUARES
    assert sorted(goals) == [0, 1, 2, 3]


@pytest.mark.parametrize(("expansion", "tiles"), [("off", 73), ("on", 79), ("blank", 79)])
def test_everyone_draws_three_tiles_from_the_bag(expansion, tiles):
    table = Table(4, adjacency_scrolls=expansion)
    drawn = set(table.players["offers"]["tile"].ravel())
    rest = {draw_tile(table.state, table.luck.table) for _ in range(tiles - 12)}
    assert drawn | rest == set(range(1, tiles + 1))
    assert not table.state.in_bag.any()


@pytest.mark.parametrize("borrows", [True, False])
def test_a_new_tile_borrows_the_face_of_any_old_scroll_tile(borrows):
    table, faces = Table(adjacency_scrolls="on", borrows_features=borrows), set()
    for seed in range(30):
        faces |= set(table.again(seed).state.first_face[74:80].tolist())
    rules = table.rules
    old = [rules.faces[4 * tile] for tile in range(74) if rules.scroll_on[tile] != Scroll.NONE]
    assert [(rules.faces[n].edges, rules.faces[n].features) for n in sorted(faces)] == [
        (face.edges, face.features * borrows) for face in old
    ]


def test_income_is_5_and_1_for_each_whisky_tile_with_a_road_to_the_castle():
    table = Table().lay((5, 0, 1, 0), (37, 0, 2, 0), (25, 1, 0, 0))
    table.hold(6)
    table.play(placing_of(0, table.opening(0, -1), 0))
    assert table.gold() == [5 + 5 + 2, 5 + 5]


@pytest.mark.parametrize(("players", "rates"), [(4, [0, 1, 2, 3, 4]), (5, [0, 1, 2, 3])])
def test_catch_up_gold_is_paid_for_each_rival_with_more_points(players, rates):
    table = Table(players)
    for rate in rates:
        table.state.goals[:] = Goal.MOST_SHIPS  # Which nobody has.
        table.players["points"], table.players["gold"] = [9, 7, 7, 1, 0][:players], 0
        table.state.to_move = table.state.start_player
        table.hold()
        table.play(Move.RETURN_TILES)
        assert table.gold() == [5 + rate * ahead for ahead in (0, 1, 1, 3, 4)[:players]]


@pytest.mark.parametrize(
    ("players", "slots"),
    [(2, "A B AC BD ACD BCD"), (4, "A B AC BD ACD BCD"), (5, "AB AC BD ACD BCD")],
)
def test_each_round_scores_its_slots_and_passes_the_start_on(players, slots):
    worth = {"A": 1, "B": 2, "C": 4, "D": 8}
    goals = "sheep", "road_cattle", "road_tiles", "mountains"
    rules = {f"scoring_tiles.{g}.points": n for g, n in zip(goals, worth.values(), strict=True)}
    table = Table(players, rules, gold_per_point=50).set_goals(*goals)
    table.lay((4, -1, 0, 2))  # One of each.
    for round, scored in enumerate(slots.split()):
        assert table.state.to_move == table.state.start_player == round % players
        table.players["points"] = table.players["gold"] = 0
        table.hold()
        GAME.play_move(table.state, table.rules, Move.RETURN_TILES, table.luck)
        assert table.players[0].points == sum(worth[slot] for slot in scored)
    assert table.state.to_move == GAME_OVER


def test_any_tile_may_be_discarded_and_each_other_takes_at_least_1_gold():
    table = Table()
    assert table.moves() == [move_of(Move.DISCARD, place) for place in range(3)]
    table.play(move_of(Move.DISCARD, 0))
    assert list(map(detail_of, table.moves())) == [1, 2, 3, 4]
    table.play(move_of(Move.PRICE, 3))
    assert list(map(detail_of, table.moves())) == [1, 2]


def test_discards_go_back_to_the_bag_only_when_all_have_chosen():
    table = Table()
    discards = table.players["offers"]["tile"][:, 2].copy()
    table.price((1, 1))
    assert not table.state.in_bag[discards].any()
    table.price((1, 1))
    assert table.state.in_bag[discards].all()


def test_a_rivals_discard_and_prices_are_secret_until_all_have_chosen():
    table = Table()

    def seen():
        worlds = redeals(GAME, table.state, table.rules, table.state.to_move)[:12]
        return as_seen(worlds, lambda world: GAME.tell_state(world, table.rules))

    assert "3" not in GAME.tell_in_public(table.state, table.rules, move_of(Move.PRICE, 3))
    table.price((3, 1))
    assert seen().count(": ?") == 3
    table.price((2, 2))
    assert "?" not in seen()
    assert ": 3 gold" in seen()


def test_gold_on_tiles_cannot_buy_and_nobody_buys_their_own():
    table = Table()
    table.price((1, 2), (2, 3))
    assert table.moves() == [Move.PASS, table.purchase(1, 0)]


def test_a_seller_takes_the_price_and_their_own_gold_back_and_may_spend_both():
    table = Table()
    table.price((1, 2), (2, 3))
    table.play(table.purchase(1, 0))
    assert table.gold() == [0, 4]
    assert table.moves() == [Move.PASS, table.purchase(0, 0), table.purchase(0, 1)]


def test_a_tile_is_sold_only_once():
    table = Table(3)
    table.price((1, 1), (1, 1), (1, 1))
    table.play(table.purchase(2, 0))
    assert table.purchase(2, 0) not in table.moves()
    assert table.purchase(2, 1) in table.moves()


def test_after_one_purchase_each_owners_keep_unsold_tiles_and_lose_the_gold_on_them():
    table = Table(3)
    drawn = table.players["offers"]["tile"].copy()
    table.price((1, 1), (1, 2), (1, 2))
    table.play(table.purchase(2, 0), table.purchase(2, 1), Move.PASS)
    assert table.state.phase == Phase.BUILDING
    assert table.players["hand_size"].tolist() == [3, 3, 0]
    assert set(table.players[0].hand) == {*drawn[0, :2], drawn[2, 0]}
    assert table.gold() == [2, 0, 8]


def test_buying_a_scroll_is_a_kind_of_its_own():
    table = Table()
    table.deal(47, 5, 6, seat=1)
    table.price((1, 1), (1, 1))
    assert list(map(kind_of, table.moves())) == [Move.PASS, Move.BUY_SCROLL, Move.BUY]


def test_tiles_must_be_placed_in_any_order_and_turn_and_count_as_neighbours_at_once():
    table = Table()
    table.hold(60, 6)  # 60 fits the lake in 3 turns and each pasture in 1; 6 fits each in 2.
    assert [kind_of(move) for move in table.moves()] == [Move.PLACE] * (5 + 6)
    assert len({GAME.tell_move(table.state, table.rules, move) for move in table.moves()}) == 11
    table.play(placing_of(1, table.opening(1, 0), 0))
    assert placing_of(0, table.opening(2, 0), 1) in table.moves()


def test_a_tile_with_no_place_goes_back_to_the_bag_with_no_refund():
    table = Table(rules={"castle.castle.east": "pasture", "castle.castle.west": "pasture"})
    table.state.in_bag[31] = False
    table.hold(31, 46)  # Only water and mountain.
    assert table.moves() == [Move.RETURN_TILES]
    table.play(Move.RETURN_TILES)
    assert table.state.in_bag[31] or 31 in table.players["offers"]["tile"]
    assert (table.players[0].territory.size, table.gold()) == (1, [10, 10])


def at_the_end(table, gold):
    table.state.round, table.players["gold"] = 6, gold
    table.set_goals(*["squares"] * 4).hold()
    table.play(Move.RETURN_TILES)
    scores = new(Scores)[0]
    GAME.score(table.state, table.rules, scores)
    return scores.points[:2].tolist(), scores.tie_break[:2, 0].tolist()


def test_the_end_pays_for_scrolls_and_a_point_for_each_full_5_gold():
    table = Table().lay((14, 0, 1, 0), (47, 0, 2, 0))
    assert at_the_end(table, [14, 15])[0] == [2 + 2, 3]


@pytest.mark.parametrize(("by_all", "amounts"), [(True, [14, 15]), (False, [4, 0])])
def test_gold_breaks_a_tie(by_all, amounts):
    assert at_the_end(Table(ties_by_all_gold=by_all), [14, 15])[1] == amounts


def test_a_trace_notes_discards_and_prices_by_scroll():
    table, trace = Table(), new(Trace)[0]
    table.deal(47, 5, 63)
    table.deal(6, 7, 8, seat=1)
    for gold in (4, 1), (1, 1):
        GAME.watch(table.state, table.rules, move_of(Move.DISCARD, 2), trace)
        table.price(gold)
    GAME.watch(table.state, table.rules, Move.PASS, trace)
    cattle, plain = map(GAME.items(table.rules).index, ("cattle", "no_scroll"))
    assert trace.picks[0][[cattle, plain]].tolist() == [(2, 1), (1, 1)]
    assert trace.market["price"][[cattle, plain]].tolist() == [4, 1]


def test_each_kind_of_scroll_has_its_own_columns():
    table, rows = Table(adjacency_scrolls="on"), new(GAME.seat_columns, 13)
    table.lay((5, 0, 1, 0), (47, 0, 2, 0))
    for scroll, row in zip(Scroll, rows, strict=False):
        table.rules.scroll_on[47] = scroll
        GAME.measure_seat(table.state, table.rules, 0, row)
        own = [name for name in rows.dtype.names if name.endswith("_scrolls") and row[name]]
        assert own == [f"{scroll.name.lower()}_scrolls"]
    assert (rows[Scroll.SHEEP].sheep_points, rows[Scroll.ADJACENT_SHEEP].adjacent_sheep_points) == (
        1,
        2,
    )


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"tiles.5.north": "none"}, "a terrain on each of its four edges"),
        ({"tiles.5.ships": 1}, "ships but no water"),
        ({"tiles.5.scroll": "farm"}, "the middle needs a terrain"),
        ({"adjacency_scrolls": "on", "new_tiles.new_farm.sheep": 1}, "part of a face"),
        ({"least_price": 3}, "twice least_price"),
        ({"scoring_tiles.lake.slot": "a", "scoring_tiles.sheep.slot": "a"}, "two tiles in one"),
        ({f"scoring_tiles.{goal.name}.slot": "out" for goal in list(Goal)[3:]}, "too few"),
        ({"tiles": "few.csv"}, "holds 51 tiles, and 4 players need 52"),
        ({"scrolls": "sorted.csv"}, "in this order"),
    ],
)
def test_rules_that_cannot_be_played_are_refused(rules, message):
    Path("few.csv").write_text("\n".join((DATA / "tiles.csv").read_text().splitlines()[:52]))
    header, *rows = (DATA / "scrolls.csv").read_text().splitlines()
    Path("sorted.csv").write_text("\n".join([header, *sorted(rows)]))
    with pytest.raises(InputError, match=message):
        rules_for(GAME, 4, rules)


def test_the_text_shows_a_territory_with_its_roads_features_and_scrolls():
    table = Table().lay((47, 0, 1, 0), (4, -1, 0, 2))
    assert "\n".join(
        [
            "                 +(P)-P=---+",
            "y=1              W    w    W",
            "                 +*P--P=---+",
            "     +----P=---+ +(P)-P=---+",
            "y=0  P   scw  M= M=castle  W",
            "     +----P=---+ +----P=---+",
            "  Scroll at (0, 1): 1 per cattle, worth 1",
        ]
    ) in GAME.tell_state(table.state, table.rules)


def test_the_picture_draws_every_placed_tile_escapes_names_and_shows_no_secret():
    odd = '<b>&"x'
    Path("odd.csv").write_text((DATA / "tiles.csv").read_text().replace("\n47,", f"\n{odd},"))
    table = Table(tiles="odd.csv").lay((odd, 0, 1, 0), (14, 0, 2, 0))
    before = GAME.draw_state(table.state, table.rules)
    table.price((3, 1))
    assert GAME.draw_state(table.state, table.rules) == before
    picture = ElementTree.fromstring(before)
    titles = [title.text for title in picture.findall(".//{*}g/{*}title")]
    assert titles == ["tile castle", f"tile {odd}: 1 per cattle, worth 2", "tile 14", "tile castle"]
    icons = Counter(use.get("href") for use in picture.findall(".//{*}use"))
    assert (icons["#skye-cattle"], icons["#skye-whisky"]) == (1 + 1 + 2, 1 + 2)  # With the legend.


@pytest.mark.parametrize("show", [GAME.tell_state, GAME.draw_state])
def test_borrowed_faces_are_labelled_as_stand_ins(show):
    base, expanded = Table(), Table(adjacency_scrolls="on")
    assert "stand-in" not in show(base.state, base.rules)
    assert "stand-in" in show(expanded.state, expanded.rules)
