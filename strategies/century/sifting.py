"""Of all the next turns that the search tries, keeping the few best."""

from sim.games.century.cards import NONE
from sim.games.century.cubes import trimmed
from sim.kernel import copy_record
from sim.kernel.hooks import kept_apart
from strategies.century.mind import MOST_TRIES, Line, Mind
from strategies.century.outlook import levelled, nearness, useful_worth

HOPELESS = -1e9
LANES = 4  # Of a vector.


def try_turn(
    mind: Mind,
    line: int,
    play: int,
    claim: int,
    cubes: int,
    hand: int,
    open: int,
    banked: float,
    wear: float,
) -> None:
    tries = mind.tries
    if tries.count == MOST_TRIES:
        sift(mind)
    new = tries.count
    tries.line[new], tries.play[new], tries.claim[new] = line, play, claim
    tries.cubes[new], tries.hand[new], tries.open[new] = cubes, hand, open
    tries.banked[new], tries.wear[new] = banked, wear
    tries.count = new + 1


@kept_apart
def sift(mind: Mind) -> None:
    tries = mind.tries
    for index in range(tries.count if mind.is_stuck else 0):
        tries.cubes[index] = levelled(mind, int(tries.cubes[index]))
    weigh_tries(mind)
    first, stop = 0, tries.count
    if mind.room == 1 and stop > 0:
        first = best_try(mind)
        stop = first + 1
    for index in range(first, stop):
        if tries.value[index] > mind.to_beat:
            keep(mind, index)
    tries.count = 0


def weigh_tries(mind: Mind) -> None:
    """The hottest loop. It compiles to vectors, so it runs on to fill the last of them."""
    tries = mind.tries
    for index in range((tries.count + LANES - 1) // LANES * LANES):
        cubes = tries.cubes[index] = trimmed(int(tries.cubes[index]), int(mind.limit))
        value = tries.banked[index] + useful_worth(mind, cubes) - mind.care * tries.wear[index]
        tries.value[index] = value + nearness(mind, cubes, int(tries.open[index]))


def best_try(mind: Mind) -> int:
    values, best, most = mind.tries.value, 0, HOPELESS
    for index in range(mind.tries.count):
        best = index if values[index] > most else best
        most = max(most, values[index])
    return best


def keep(mind: Mind, index: int) -> None:
    """In the place of the worst line so far, or of a worse order of the same turns."""
    tries, lines, slot = mind.tries, mind.lines[(mind.turn + 1) % 2], mind.worst
    for other in range(mind.kept):
        is_same = (lines[other].cubes == tries.cubes[index]) & (
            lines[other].hand == tries.hand[index]
        )
        slot = other if is_same else slot
    if slot < mind.kept and lines[slot].value >= tries.value[index]:
        return
    write_line(mind, index, lines[slot])
    mind.kept = mind.worst = max(mind.kept, slot + 1)
    if mind.kept == mind.room:
        worst, least = 0, lines[0].value
        for other in range(1, mind.kept):
            worst = other if lines[other].value < least else worst
            least = min(least, lines[other].value)
        mind.worst, mind.to_beat = worst, least


def write_line(mind: Mind, index: int, new: Line) -> None:
    tries = mind.tries
    line, play, claim = (
        mind.lines[mind.turn % 2][tries.line[index]],
        tries.play[index],
        tries.claim[index],
    )
    copy_record(new, line)
    new.value, new.banked, new.wear = tries.value[index], tries.banked[index], tries.wear[index]
    new.cubes, new.hand, new.open = tries.cubes[index], tries.hand[index], tries.open[index]
    new.owned, new.last_played = line.owned | new.hand, line.hand & ~new.hand
    if claim != NONE:
        new.claims_left -= 1
        new.drift += mind.targets[claim].drift
    if mind.turn == 0:
        new.play, new.claim, new.rests = play, claim, play == NONE and claim == NONE
