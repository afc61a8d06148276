"""Of all the next turns that the search tries, keeping the few best."""

from sim.games.century.cards import NONE
from sim.games.century.cubes import trimmed
from sim.games.century.rules import POINT_ROW
from sim.kernel import kept_apart
from strategies.century.knobs import MOST_TRIES, WIDEST, Knobs, Line
from strategies.century.outlook import levelled, nearness, useful_worth

HOPELESS = -1e9
LANES = 4  # Of a vector.


def try_turn(
    knobs: Knobs,
    line: Line,
    play: int,
    claim: int,
    cubes: int,
    hand: int,
    open: int,
    banked: float,
    wear: float,
) -> None:
    tries = knobs.tries
    if tries.count == MOST_TRIES:
        sift(knobs)
    new = tries.count
    tries.line[new], tries.play[new], tries.claim[new] = line.slot, play, claim
    tries.cubes[new], tries.hand[new], tries.open[new] = cubes, hand, open
    tries.banked[new], tries.wear[new] = banked, wear
    tries.count = new + 1


@kept_apart
def sift(knobs: Knobs) -> None:
    """Weigh the tries, and make lines of the best."""
    tries = knobs.tries
    for index in range(tries.count if knobs.is_stuck else 0):
        tries.cubes[index] = levelled(knobs, int(tries.cubes[index]))
    if knobs.targets.count < POINT_ROW:  # Only a constant number of places compiles to vectors.
        weigh_tries(knobs, POINT_ROW - 1)
    else:
        weigh_tries(knobs, POINT_ROW)
    for slot in range(WIDEST):
        knobs.chosen[slot] = NONE
    if knobs.room == 1 or not knobs.has_many_tries:
        keep_from_the_best(knobs)
    else:
        for index in range(tries.count):
            if tries.value[index] > knobs.to_beat:
                keep(knobs, index, tries.value[index])
    for slot in range(knobs.kept):
        if knobs.chosen[slot] != NONE:
            write_line(knobs, knobs.chosen[slot], slot)
    tries.count = 0


def weigh_tries(knobs: Knobs, places: int) -> None:
    """The hottest loops. They compile to vectors, so they run on to fill the last of them."""
    tries, limit = knobs.tries, int(knobs.limit)
    stop = (tries.count + LANES - 1) // LANES * LANES
    for index in range(stop):
        cubes = tries.cubes[index] = trimmed(int(tries.cubes[index]), limit)
        worth = tries.banked[index] + useful_worth(knobs, cubes)
        tries.value[index] = worth - knobs.care * tries.wear[index]
    for index in range(stop):
        cubes, open = int(tries.cubes[index]), int(tries.open[index])
        tries.value[index] += nearness(knobs, cubes, open, places)


def keep_from_the_best(knobs: Knobs) -> None:
    """Among few tries, this is quicker than taking each in turn, since no line is replaced."""
    values = knobs.tries.value
    for _ in range(knobs.tries.count):
        index = best_try(knobs)
        value, values[index] = values[index], HOPELESS
        if value > knobs.to_beat:
            keep(knobs, index, value)
        if value <= knobs.to_beat:
            return


def best_try(knobs: Knobs) -> int:
    values, best, most = knobs.tries.value, 0, HOPELESS
    for index in range(knobs.tries.count):
        best = index if values[index] > most else best
        most = max(most, values[index])
    return best


def keep(knobs: Knobs, index: int, value: float) -> None:
    """In the place of the worst line so far, or of a worse order of the same turns."""
    tries, lines, slot = knobs.tries, knobs.lines[(knobs.turn + 1) % 2], knobs.worst
    cubes, hand = tries.cubes[index], tries.hand[index]
    for other in range(knobs.kept):
        slot = other if (lines[other].cubes == cubes) & (lines[other].hand == hand) else slot
    if slot < knobs.kept and lines[slot].value >= value:
        return
    knobs.chosen[slot] = index
    lines[slot].value, lines[slot].cubes, lines[slot].hand = value, cubes, hand
    knobs.kept = knobs.worst = max(knobs.kept, slot + 1)
    if knobs.kept == knobs.room:
        worst, least = 0, lines[0].value
        for other in range(1, knobs.kept):
            worst = other if lines[other].value < least else worst
            least = min(least, lines[other].value)
        knobs.worst, knobs.to_beat = worst, least


def write_line(knobs: Knobs, index: int, slot: int) -> None:
    """All that `keep` has not written yet."""
    tries, new = knobs.tries, knobs.lines[(knobs.turn + 1) % 2][slot]
    line = knobs.lines[knobs.turn % 2][tries.line[index]]
    play, claim = tries.play[index], tries.claim[index]
    new.slot, new.banked, new.wear = slot, tries.banked[index], tries.wear[index]
    new.open, new.fee, new.start = tries.open[index], line.fee, line.start
    new.claims_left, new.drift = line.claims_left, line.drift
    new.play, new.claim, new.rests = line.play, line.claim, line.rests
    new.owned, new.last_played = line.owned | new.hand, line.hand & ~new.hand
    if claim != NONE:
        new.claims_left -= 1
        new.drift += knobs.targets.drift[claim]
    if knobs.turn == 0:
        new.play, new.claim, new.rests = play, claim, play == NONE and claim == NONE
