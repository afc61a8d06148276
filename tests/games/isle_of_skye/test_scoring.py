"""Isle of Skye's tiles, territories and scoring. The castle's edges are P= W P= M=."""

import random
from collections import Counter

import pytest
from games.isle_of_skye.table import SIDES, Map, Table, rows_of, turned

from sim.games.isle_of_skye.rules import Feature, Terrain
from sim.games.isle_of_skye.state import count_of
from sim.games.isle_of_skye.territory import linked_count

TILES = rows_of("tiles.csv")
FACE = {"middle": "pasture", "road_north": 1} | dict.fromkeys(SIDES, "pasture")


def with_new_tile(name, **cells):
    """A table at which one new tile has a face: all pasture, unless the cells say otherwise."""
    rules = {f"new_tiles.{name}.{cell}": value for cell, value in (FACE | cells).items()}
    return Table(rules=rules, adjacency_scrolls="on")


@pytest.mark.parametrize(
    ("feature", "count", "tiles"),
    [
        ("sheep", 28, 21),
        ("ships", 28, 22),
        ("cattle", 15, 14),
        ("farms", 15, 15),
        ("lighthouses", 15, 15),
        ("brochs", 14, 14),
        ("whisky", 27, 27),
    ],
)
def test_the_tiles_carry_the_known_totals(feature, count, tiles):
    counts = [tile[feature] for tile in TILES.values() if tile[feature]]
    assert (sum(counts), len(counts)) == (count, tiles)


def test_the_73_tiles_have_the_known_edges_roads_and_scrolls():
    edges = Counter(tile[side] for tile in TILES.values() for side in SIDES)
    assert (len(TILES), edges) == (73, {"pasture": 107, "water": 96, "mountain": 89})
    exits = {n: [t[s] for s in SIDES if t[f"road_{s}"]] for n, t in TILES.items()}
    assert Counter(map(len, exits.values())) == {0: 17, 1: 6, 2: 38, 3: 10, 4: 2}
    assert not any("water" in own for own in exits.values())
    assert all(exits[name] for name, tile in TILES.items() if tile["whisky"])
    scrolls = [tile for tile in TILES.values() if tile["scroll"] != "none"]
    assert list(Counter(tile["scroll"] for tile in scrolls).values()) == [2] * 7
    features = "sheep", "cattle", "farms", "brochs", "lighthouses", "ships", "whisky"
    assert sum(tile[feature] for tile in scrolls for feature in features) == 12


def test_the_tiles_have_198_areas_of_which_13_are_inner():
    faces = Table().rules.faces[4 : 4 * 74 : 4]
    pieces = [piece for face in faces for piece in face.pieces[: face.pieces_count]]
    inner = Counter(Terrain(piece.terrain).name for piece in pieces if not piece.sides)
    assert (len(pieces), inner) == (198, {"WATER": 5, "MOUNTAIN": 4, "PASTURE": 4})


def test_a_tile_must_touch_the_territory_and_match_every_shared_edge():
    table = Table().lay((60, 1, 0, 1), (5, 0, 1, 2))  # Pasture now faces (1, 1) on two sides.
    assert [table.fits(18, 1, 1, turn) for turn in range(4)] == [True, False, False, False]
    assert not any(table.fits(18, 2, 2, turn) or table.fits(18, 0, 0, turn) for turn in range(4))


def test_roads_need_not_match():
    assert Table().fits(6, 0, 1)


def test_squares_may_overlap():
    table = Table().lay((60, 1, 0, 1), (5, 0, 1, 2), (18, 1, 1, 0))
    assert table.points("squares") == 2
    assert table.lay((55, -1, 0, 2), (12, -1, 1, 0)).points("squares") == 4


def test_an_area_is_completed_when_none_of_its_edges_faces_an_empty_square():
    table = Table().lay((6, 1, 0, 0))  # The castle's lake runs on through it.
    assert table.points("completed_areas") == table.points("lake") == 0
    table.lay((34, 2, 0, 0))
    assert [table.points(goal) for goal in ("completed_areas", "large_areas", "lake")] == [1, 3, 6]
    assert table.points("mountains") == 0


def test_an_inner_area_is_completed_from_the_start_and_has_one_tile():
    table = Table().lay((41, 0, 1, 0))
    assert [table.points(goal) for goal in ("completed_areas", "large_areas", "lake")] == [1, 0, 2]


def test_a_completed_mountain_of_two_tiles_is_not_large():
    table = Table().lay((5, -1, 0, 0))
    assert (table.points("mountains"), table.points("large_areas")) == (2, 0)


def test_a_harbour_needs_a_ship_and_a_lighthouse_on_one_water_and_scores_once():
    table = Table().lay((6, 1, 0, 0), (3, 0, 1, 0))
    assert table.points("harbours") == 0
    assert table.lay((31, 2, 0, 0)).points("harbours") == 3


def test_a_lighthouse_adjoins_both_waters_of_its_tile_and_two_ships_lie_one_in_each():
    assert Table().lay((35, 1, 0, 1), (67, 2, 0, 0), (60, 3, 0, 3)).points("harbours") == 6


def test_brochs_on_one_mountain_score_1_3_6_and_no_more():
    table, found = Table(), []
    for x, name in enumerate((2, 12, 13, 17), 1):
        found.append(table.lay((name, -x, 0, 0)).points("brochs"))
    assert found == [1, 3, 6, 6]


def test_a_building_is_in_only_one_set():
    table = Table().lay((7, 0, 1, 0), (67, 0, 2, 0))
    assert table.points("building_sets") == 0
    assert table.lay((10, 0, 3, 0)).points("building_sets") == 5
    assert table.lay((9, 0, 4, 0)).points("building_sets") == 10


def test_animals_score_on_and_round_a_farm_and_once_between_two():
    table = Table().lay((59, 0, 1, 0), (5, 0, 2, 0), (4, 0, 3, 0), (46, 1, 0, 0))
    assert (table.points("sheep"), table.points("farm_animals")) == (6, 2 + 2 + 2)
    assert table.lay((15, -1, 2, 0)).points("farm_animals") == 8


def test_a_road_links_only_where_both_tiles_have_it():
    table = Table().lay((14, 0, 1, 0), (41, 0, 2, 0), (37, 0, 3, 0))
    assert (table.points("road_tiles"), table.points("road_cattle")) == (1, 4)


def test_the_castle_may_count_as_linked():
    assert Table(castle_is_linked=True).lay((14, 0, 1, 0)).points("road_tiles") == 2


def test_two_roads_on_one_tile_are_traced_apart():
    table = Table().lay((58, 0, 1, 0), (37, 1, 1, 1))
    assert table.points("road_tiles") == 2
    assert table.lay((47, -1, 1, 1)).points("road_tiles") == 2


def test_a_column_scores_once_however_long_and_a_row_never():
    table = Table().lay((6, 1, 0, 0), (31, 2, 0, 0), (3, 0, 1, 0))
    found = [table.points("columns")]
    found += [table.lay((n, 0, y, 0)).points("columns") for y, n in enumerate((5, 7, 9, 10), 2)]
    assert found == [0, 3, 3, 3, 3]


@pytest.mark.parametrize(
    ("amounts", "points"),
    [
        ([3, 2, 1, 0], [5, 2, 0, 0]),
        ([3, 3, 2, 1], [5, 5, 0, 0]),
        ([3, 2, 2, 1], [5, 2, 2, 0]),
        ([1, 0, 0, 0], [5, 0, 0, 0]),
        ([0, 0, 0, 0], [0, 0, 0, 0]),
    ],
)
def test_majorities_pay_5_and_2(amounts, points):
    table = Table(4)
    table.players["gold"] = amounts
    assert [table.points("most_gold", seat) for seat in range(4)] == points


def test_ships_are_counted_one_by_one_and_whisky_needs_no_road():
    table = Table().lay((31, 1, 0, 0), (25, 2, 0, 0)).lay((60, 1, 0, 1), seat=1)
    assert [table.points("most_ships", seat) for seat in range(2)] == [5, 2]
    assert [table.points("most_whisky", seat) for seat in range(2)] == [5, 0]


def test_a_scroll_counts_the_whole_territory_rounds_down_and_then_doubles():
    table = Table().lay((70, 1, 0, 1), (54, 2, 0, 3))  # Three sheep, and their scroll.
    assert table.scroll(54) == 1
    assert table.lay((27, 2, 1, 2), (64, 2, -1, 0)).scroll(54) == 2


@pytest.mark.parametrize(
    ("name", "tile", "points"),
    [
        ("new_farm", 10, 2),
        ("new_broch", 2, 2),
        ("new_lighthouse", 6, 2),
        ("new_ship", 32, 2),
        ("new_cattle", 14, 2),
        ("new_sheep", 5, 2),
        ("new_sheep", 4, 1),
    ],
)
def test_an_adjacency_scroll_pays_2_for_a_building_and_1_for_a_ship_or_animal(name, tile, points):
    assert with_new_tile(name).lay((name, 0, 1, 0), (tile, 0, 2, 0)).scroll(name) == points


def test_an_adjacency_scroll_counts_neither_its_own_tile_nor_a_diagonal_one():
    table = with_new_tile("new_farm", farms=1).lay((27, 1, 0, 0), ("new_farm", 0, 1, 0))
    assert table.scroll("new_farm") == 0
    assert table.lay((10, 0, 2, 0), (59, -1, 1, 1)).scroll("new_farm") == 4


@pytest.mark.parametrize(
    ("rules", "points"),
    [
        ({}, [2, 4]),
        ({"new_doubling": "always"}, [4, 4]),
        ({"new_doubling": "never"}, [2, 2]),
        ({"adjacency_scrolls": "blank"}, [0, 0]),
    ],
)
def test_an_adjacency_scroll_is_doubled_in_a_completed_area(rules, points):
    cells = FACE | {"east": "water", "scroll_at": "east"}
    face = {f"new_tiles.new_farm.{cell}": value for cell, value in cells.items()}
    table = Table(rules=face | {"adjacency_scrolls": "on"} | rules)
    before = table.lay(("new_farm", 0, 1, 0), (10, 0, 2, 0)).scroll("new_farm")
    assert [before, table.lay((34, 1, 1, 0)).scroll("new_farm")] == points


def grown(table, rng, tiles):
    """Yields a random territory after each tile, with the same on a naive map. It leans to snug
    squares, where areas close and roads meet."""
    rows, lenders = dict(TILES), [tile for tile in TILES.values() if tile["scroll"] != "none"]
    for name, row in rows_of("new-tiles-stand-in.csv").items():
        lender = table.state.first_face[table.tile(name)] // 4 - len(table.rules.scroll_on)
        rows[name] = lenders[lender] | {"scroll": row["scroll"]}
    naive, snug = Map({(0, 0): rows_of("castle.csv")["castle"]}), rng.choice([0, 2, 5])
    for name in rng.sample(list(rows), tiles):
        squares = sorted({naive.beyond(square, side)[0] for square in naive for side in SIDES})
        faces = [turned(rows[name], turn) for turn in range(4)]
        fitting = [(s, turn) for s in squares for turn in range(4) if naive.fits(faces[turn], s)]
        table.hold(name)
        assert len(table.moves()) == max(len(fitting), 1)
        met = [sum(naive.beyond(s, side)[0] in naive for side in SIDES) for s, _ in fitting]
        for square, turn in rng.choices(fitting, [n**snug for n in met]) if fitting else []:
            naive[square] = faces[turn] | {"name": name}
            table.lay((name, *square, turn))
            yield naive


def test_random_territories_score_as_a_naive_flood_fill_scores_them():
    seen, table = Counter(), Table(adjacency_scrolls="on")
    for seed in range(40):
        table.again(seed)
        for naive in grown(table, random.Random(seed), 18):
            if len(naive) % 3 != 1:
                continue
            expected, territory = naive.points(), table.players[0].territory
            assert {goal: table.points(goal) for goal in expected} == expected
            assert linked_count(territory, Feature.WHISKY) == naive.count("whisky", naive.linked())
            assert count_of(territory.features, Feature.SHIP) == naive.count("ships")
            for square in (square for square in naive if naive[square]["scroll"] != "none"):
                assert table.scroll(naive[square]["name"]) == naive.scroll(square)
                seen[naive[square]["scroll"]] += naive.scroll(square) > 0
            seen.update(goal for goal in expected if expected[goal])
    assert len(+seen) == 13 + 13 - 1  # A scroll and a scoring tile are both called sheep.
