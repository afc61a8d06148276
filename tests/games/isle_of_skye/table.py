"""A table of Isle of Skye for the tests, and a naive scorer that shares no code with the game."""

import csv
from functools import cache

import numpy as np
from support import Position, rules_for

from sim.games.isle_of_skye import GAME
from sim.games.isle_of_skye.derive import tiles_of
from sim.games.isle_of_skye.rules import DATA, Goal
from sim.games.isle_of_skye.scoring import goal_points, scroll_points
from sim.games.isle_of_skye.state import HOME, Fate, Move, Phase, purchase_of
from sim.games.isle_of_skye.territory import build, openings_for
from sim.kernel import Luck, move_of
from sim.kernel.bits import includes
from sim.kernel.chance import keyed, start
from sim.records.operations import clear, new

SIDES = "north", "east", "south", "west"
STEPS = (0, 1), (1, 0), (0, -1), (-1, 0)
PLURAL = {"farm": "farms", "broch": "brochs", "lighthouse": "lighthouses", "ship": "ships"}


@cache
def rules_once(players, *rules):
    return rules_for(GAME, players, dict(rules))


class Table(Position):
    """Base tiles go by their numbers, and new ones by name."""

    def __init__(self, players=2, rules=None, seed=1, **more):
        self.game, self.state, self.luck = GAME, new(GAME.state)[0], new(Luck)[0]
        self.rules = rules_once(players, *((rules or {}) | more).items()).copy()[0]
        self.again(seed)
        self.players = self.state.players[:players]
        self.names = [str(tile.name) for tile in tiles_of(self.rules)]

    def again(self, seed):
        """A new game, which is far quicker than a new table."""
        clear(self.state)
        self.state.round = 1
        for stream, rng in enumerate([self.luck.table, *self.luck.seat]):
            start(rng, keyed(np.uint64(seed), stream))
        GAME.setup(self.state, self.rules, self.luck)
        return self

    def tile(self, name):
        return self.names.index(str(name))

    def opening(self, x, y, seat=0):
        territory = self.players[seat].territory
        squares = [(o.x - HOME, o.y - HOME) for o in territory.openings[: territory.openings_count]]
        return squares.index((x, y)) if (x, y) in squares else None

    def fits(self, name, x, y, turn=0, seat=0):
        face = self.rules.faces[self.state.first_face[self.tile(name)] + turn]
        where = self.opening(x, y, seat)
        return where is not None and includes(
            openings_for(self.players[seat].territory, face), where
        )

    def lay(self, *placings, seat=0):
        """Each is a tile, x, y and quarter turns clockwise."""
        for name, x, y, turn in placings:
            assert self.fits(name, x, y, turn, seat), (name, x, y, turn)
            tile, territory = self.tile(name), self.players[seat].territory
            face = self.state.first_face[tile] + turn
            build(territory, self.rules, tile, face, self.opening(x, y, seat))
        return self

    def points(self, goal, seat=0):
        return goal_points(self.state, self.rules, seat, Goal[goal.upper()])

    def scroll(self, name, seat=0):
        territory = self.players[seat].territory
        (placed,) = (p for p in territory.placed[: territory.size] if p.tile == self.tile(name))
        return scroll_points(territory, self.rules, placed)

    def gold(self):
        return self.players["gold"].tolist()

    def set_goals(self, *goals):
        self.state.goals[:] = [Goal[goal.upper()] for goal in goals]
        return self

    def deal(self, *names, seat=0):
        self.players[seat].offers["tile"] = [self.tile(name) for name in names]

    def price(self, *pairs):
        """Each seat in turn discards its third tile, and prices the others."""
        for pair in pairs:
            self.play(move_of(Move.DISCARD, 2), *(move_of(Move.PRICE, gold) for gold in pair))

    def purchase(self, seller, place):
        return purchase_of(self.state, self.rules, seller, place)

    def hold(self, *names):
        """Seat 0 is to build with these, and nobody else has anything."""
        self.state.in_bag[self.players["offers"]["tile"]] = True
        self.players["offers"]["fate"] = Fate.GONE
        self.state.phase, self.players[0].hand_size = Phase.BUILDING, len(names)
        self.players[0].hand[: len(names)] = [self.tile(name) for name in names]


@cache
def rows_of(file):
    with (DATA / file).open(encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines))
    return {r["tile"]: {k: int(v) if v.isdigit() else v for k, v in r.items()} for r in rows}


def turned(row, turn):
    ahead = dict(zip(np.roll(SIDES, -turn).tolist(), SIDES, strict=True))
    return row | {
        f"{p}{new}": row[f"{p}{old}"] for p in ("", "road_") for new, old in ahead.items()
    }


def flood(start, neighbours):
    found, edge = {start}, [start]
    while edge:
        for other in set(neighbours(edge.pop())) - found:
            found.add(other)
            edge.append(other)
    return frozenset(found)


class Map(dict):
    """Squares and their turned rows. Everything is worked out afresh, by flooding."""

    def beyond(self, square, side):
        (x, y), (east, north) = square, STEPS[SIDES.index(side)]
        return (x + east, y + north), SIDES[SIDES.index(side) - 2]

    def fits(self, row, square):
        met = [(s, *self.beyond(square, s)) for s in SIDES if self.beyond(square, s)[0] in self]
        matching = all(row[side] == self[other][back] for side, other, back in met)
        return square not in self and bool(met) and matching

    def same_area(self, spot):
        square, side = spot
        near = SIDES
        if side != "middle":
            near = "middle", SIDES[SIDES.index(side) - 1], SIDES[SIDES.index(side) - 3]
            if self.beyond(*spot)[0] in self:
                yield self.beyond(*spot)
        yield from ((square, s) for s in near if self[square][s] == self[square][side])

    def areas(self, terrain=None):
        spots = [(square, side) for square in self for side in (*SIDES, "middle")]
        wanted = [terrain] if terrain else ["pasture", "mountain", "water"]
        return {flood(spot, self.same_area) for spot in spots if self[spot[0]][spot[1]] in wanted}

    def is_completed(self, area):
        return all(
            side == "middle" or self.beyond(square, side)[0] in self for square, side in area
        )

    def completed(self, terrain=None):
        """The size of each."""
        return [len(dict(area)) for area in self.areas(terrain) if self.is_completed(area)]

    def count(self, feature, squares=None):
        return sum(self[s][feature] for s in (self if squares is None else squares) if s in self)

    def linked(self):
        def onward(road):
            square, number = road
            for side in (side for side in SIDES if self[square][f"road_{side}"] == number):
                other, back = self.beyond(square, side)
                if other in self and self[other][f"road_{back}"]:
                    yield other, self[other][f"road_{back}"]

        return set(dict(flood(((0, 0), 1), onward)))

    def scroll(self, square):
        kind = self[square]["scroll"]
        feature = PLURAL.get(kind.removeprefix("adjacent_"), kind.removeprefix("adjacent_"))
        if kind.startswith("adjacent_"):
            count = self.count(feature, [self.beyond(square, side)[0] for side in SIDES])
            points = count * (2 if feature in ("farms", "brochs", "lighthouses") else 1)
        else:
            points = self.count(feature) // (2 if feature in ("sheep", "ships", "whisky") else 1)
        return points * (1 + self.is_completed(flood((square, "middle"), self.same_area)))

    def points(self):
        """For each scoring tile that is no majority. No tile has a broch and two mountains, and
        the one with ships and two lakes has a ship in each."""
        farms = [square for square in self if self[square]["farms"]]
        farmed = {(x + a, y + b) for x, y in farms for a in (-1, 0, 1) for b in (-1, 0, 1)}
        lakes, ranges = ([dict(a) for a in self.areas(kind)] for kind in ("water", "mountain"))
        harbours = [a for a in lakes if self.count("ships", a) and self.count("lighthouses", a)]
        blocks = [{(x + 1, y), (x, y + 1), (x + 1, y + 1)} <= set(self) for x, y in self]
        runs = [{(x, y + 1), (x, y + 2)} <= set(self) and (x, y - 1) not in self for x, y in self]
        return {
            "squares": 2 * sum(blocks),
            "completed_areas": len(self.completed()),
            "large_areas": 3 * sum(size >= 3 for size in self.completed()),
            "mountains": 2 * len(self.completed("mountain")),
            "lake": 2 * max(self.completed("water"), default=0),
            "harbours": 3 * len(harbours),
            "brochs": sum([0, 1, 3, 6][min(self.count("brochs", area), 3)] for area in ranges),
            "building_sets": 5 * min(map(self.count, ("farms", "brochs", "lighthouses"))),
            "sheep": self.count("sheep"),
            "farm_animals": self.count("sheep", farmed) + self.count("cattle", farmed),
            "road_cattle": 2 * self.count("cattle", self.linked()),
            "road_tiles": len(self.linked()) - 1,
            "columns": 3 * sum(runs),
        }
