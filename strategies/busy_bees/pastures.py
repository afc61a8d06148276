"""Where a bee would like to be, and where a flower would do most good or least."""

from sim.games.busy_bees.hives import SIDES, spots_for
from sim.games.busy_bees.meadow import DRONE, SQUARES, adjoin, around, beside, distance, in_reach
from sim.games.busy_bees.rules import FLOWERS
from sim.games.busy_bees.state import SEATS, Move, State, bee_moved, rival_of
from sim.kernel.bits import includes, only, size
from strategies.busy_bees.knobs import TRAIL, WIN, Knobs

AROUND = 6.5  # The mean number of squares around one.


def look_around(state: State, knobs: Knobs) -> None:
    meadow = state.meadow
    for seat in range(SEATS):
        hive, outlook, pollen = state.players[seat].hive, knobs.outlooks[seat], 0
        for flower in range(FLOWERS):
            spots, is_wanted = spots_for(flower), includes(hive.wants, flower)
            lacking = max(SIDES - size(hive.held & spots), 1)
            outlook.need[flower] = is_wanted * min(size(hive.wanted & spots), lacking)
            pollen |= is_wanted * meadow.flowers[flower]
        outlook.pollen, near = pollen, around(pollen)
        for steps in range(TRAIL):
            outlook.trail[steps] = near
            near |= beside(near & meadow.open)
        outlook.pasture = pasture(state, knobs, seat, meadow.bee[seat])


def pasture(state: State, knobs: Knobs, seat: int, square: int) -> float:
    """1 for having any pollen in reach, and more for more."""
    outlook, reach = knobs.outlooks[seat], around(only(square))
    kinds = flowers = nearness = 0
    for flower in range(FLOWERS):
        usable = min(size(reach & state.meadow.flowers[flower]), outlook.need[flower])
        kinds += usable > 0
        flowers += usable
    for steps in range(TRAIL):
        nearness += includes(outlook.trail[steps], square)
    worth = (kinds > 0) + knobs.variety * (kinds > 1) + knobs.plenty * max(flowers - 1, 0)
    is_exposed = kinds > 0 and beside(only(square)) & state.meadow.open & ~outlook.trail[0] != 0
    worth -= knobs.exposed * is_exposed
    return worth + knobs.scent * nearness + knobs.beyond * size(around(reach) & outlook.pollen)


def chance_pasture(knobs: Knobs, seat: int) -> float:
    """Roughly, that of a square that the Location dice choose."""
    outlook = knobs.outlooks[seat]
    fed, flowers = size(outlook.trail[0]) / SQUARES, AROUND * size(outlook.pollen) / SQUARES
    return knobs.whirl * (fed * (1 + knobs.scent * TRAIL) + knobs.plenty * flowers)


def landing_worth(state: State, knobs: Knobs, kind: int, square: int) -> float:
    """Both pastures after a bee is moved, allowing for the drone's chase and for battles."""
    seat, rival, bee = state.to_move, rival_of(state.to_move), state.meadow.bee
    own_square = square if kind == Move.MOVE_OWN_BEE else bee[seat]
    rival_square = square if kind == Move.MOVE_RIVAL else bee[rival]
    drone = square if kind == Move.MOVE_DRONE else bee[DRONE]
    own, theirs = knobs.outlooks[seat].pasture, knobs.outlooks[rival].pasture
    if kind == Move.MOVE_OWN_BEE or kind == Move.MOVE_RIVAL:
        new = pasture(state, knobs, bee_moved(kind, seat), square)
        own, theirs = (new, theirs) if kind == Move.MOVE_OWN_BEE else (own, new)

    will_battle = adjoin(own_square, rival_square)
    battles_on = will_battle and state.turn.has_battled
    if battles_on and state.players[seat].hive.right >= state.players[rival].hive.right:
        return -WIN  # Only the one behind fights on. If both did, the turn would never end.
    by_drone = 0 if battles_on or state.turn.drone_has_chased else beside(only(drone))
    if includes(by_drone, own_square):
        own, will_battle = chance_pasture(knobs, seat), False
    if includes(by_drone, rival_square):
        theirs, will_battle = chance_pasture(knobs, rival), False
    aims = knobs.aims
    return aims.own_pasture * own - aims.rival_pasture * theirs + will_battle * 2 * aims.battle


def appeal(state: State, knobs: Knobs, seat: int, square: int) -> float:
    """What pollen on a square is worth to a seat: more if it is near, and if it has no other."""
    others = size(in_reach(state.meadow, seat) & knobs.outlooks[seat].pollen & ~only(square))
    steps = distance(state.meadow.bee[seat], square)
    weight = knobs.aims.own_pasture if seat == state.to_move else knobs.aims.rival_pasture
    return weight / ((1 + others) * max(steps * steps, 1))
