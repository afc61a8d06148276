"""Of all the next turns that the search tries, keeping the few best."""

from sim.games.century.cards import NONE
from sim.games.century.cubes import trimmed
from sim.kernel import copy_record, kept_apart
from strategies.century.knobs import MOST_TRIES, Knobs, Line
from strategies.century.outlook import levelled, nearness, useful_worth

HOPELESS = -1e9
LANES = 4  # Of a vector.


def try_turn(
    knobs: Knobs,
    line: int,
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
    tries.line[new], tries.play[new], tries.claim[new] = line, play, claim
    tries.cubes[new], tries.hand[new], tries.open[new] = cubes, hand, open
    tries.banked[new], tries.wear[new] = banked, wear
    tries.count = new + 1


@kept_apart
def sift(knobs: Knobs) -> None:
    tries = knobs.tries
    for index in range(tries.count if knobs.is_stuck else 0):
        tries.cubes[index] = levelled(knobs, int(tries.cubes[index]))
    weigh_tries(knobs)
    first, stop = 0, tries.count
    if knobs.room == 1 and stop > 0:
        first = best_try(knobs)
        stop = first + 1
    for index in range(first, stop):
        if tries.value[index] > knobs.to_beat:
            keep(knobs, index)
    tries.count = 0


def weigh_tries(knobs: Knobs) -> None:
    """The hottest loop. It compiles to vectors, so it runs on to fill the last of them."""
    tries = knobs.tries
    for index in range((tries.count + LANES - 1) // LANES * LANES):
        cubes = tries.cubes[index] = trimmed(int(tries.cubes[index]), int(knobs.limit))
        value = tries.banked[index] + useful_worth(knobs, cubes) - knobs.care * tries.wear[index]
        tries.value[index] = value + nearness(knobs, cubes, int(tries.open[index]))


def best_try(knobs: Knobs) -> int:
    values, best, most = knobs.tries.value, 0, HOPELESS
    for index in range(knobs.tries.count):
        best = index if values[index] > most else best
        most = max(most, values[index])
    return best


def keep(knobs: Knobs, index: int) -> None:
    """In the place of the worst line so far, or of a worse order of the same turns."""
    tries, lines, slot = knobs.tries, knobs.lines[(knobs.turn + 1) % 2], knobs.worst
    for other in range(knobs.kept):
        is_same = (lines[other].cubes == tries.cubes[index]) & (
            lines[other].hand == tries.hand[index]
        )
        slot = other if is_same else slot
    if slot < knobs.kept and lines[slot].value >= tries.value[index]:
        return
    write_line(knobs, index, lines[slot])
    knobs.kept = knobs.worst = max(knobs.kept, slot + 1)
    if knobs.kept == knobs.room:
        worst, least = 0, lines[0].value
        for other in range(1, knobs.kept):
            worst = other if lines[other].value < least else worst
            least = min(least, lines[other].value)
        knobs.worst, knobs.to_beat = worst, least


def write_line(knobs: Knobs, index: int, new: Line) -> None:
    tries = knobs.tries
    line, play, claim = (
        knobs.lines[knobs.turn % 2][tries.line[index]],
        tries.play[index],
        tries.claim[index],
    )
    copy_record(new, line)
    new.value, new.banked, new.wear = tries.value[index], tries.banked[index], tries.wear[index]
    new.cubes, new.hand, new.open = tries.cubes[index], tries.hand[index], tries.open[index]
    new.owned, new.last_played = line.owned | new.hand, line.hand & ~new.hand
    if claim != NONE:
        new.claims_left -= 1
        new.drift += knobs.targets[claim].drift
    if knobs.turn == 0:
        new.play, new.claim, new.rests = play, claim, play == NONE and claim == NONE
