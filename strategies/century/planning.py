"""Looking a few turns ahead, along the few most promising lines: a beam search.

Rivals appear only as the chance that a point card goes. Each game has its own turns to try, and
these are the steps that they share.
"""

from sim.games.century.cards import NONE
from sim.kernel.bits import lowest, without_lowest
from strategies.century.knobs import Knobs, Line
from strategies.century.outlook import after_claim, claimable, imagine_turn
from strategies.century.sifting import HOPELESS, try_turn


def first_line(
    knobs: Knobs, cubes: int, hand: int, played: int, open: int, claims_left: int
) -> Line:
    """Where the search starts. The caller may change it, or add others beside it."""
    line = knobs.lines[0][0]
    line.slot, line.cubes, line.start = 0, cubes, cubes
    line.hand, line.owned, line.last_played = hand, hand | played, 0
    line.open, line.claims_left = open, claims_left
    line.banked = line.drift = line.wear = 0.0
    line.play, line.claim, line.rests = NONE, NONE, False
    while played:
        line.wear += knobs.wear[lowest(played)]
        played = without_lowest(played)
    knobs.kept = 1
    return line


def set_horizon(knobs: Knobs, depth: int) -> None:
    knobs.horizon = min(depth, int(knobs.turns_left + 0.5))


def begin_turn(knobs: Knobs, turn: int, width: int) -> int:
    """Make room for a turn's new lines, and give the number that lead to it. `sift` ends it."""
    future, lines = knobs.future, knobs.kept
    imagine_turn(knobs, turn)
    knobs.room = width if turn + 1 < knobs.horizon else 1
    knobs.kept, knobs.worst, knobs.to_beat = 0, 0, HOPELESS
    for slot in range(lines):
        line = knobs.lines[turn % 2][slot]
        line.banked += (future - knobs.future) * line.drift
    return lines


def is_settled(knobs: Knobs) -> bool:
    """Whether all the lines begin alike, so that looking further would change nothing."""
    first, differ = best_line(knobs), False
    for slot in range(1, knobs.kept):
        line = knobs.lines[(knobs.turn + 1) % 2][slot]
        differ |= (line.start != first.start) | (line.rests != first.rests)
        differ |= (line.play != first.play) | (line.claim != first.claim)
    return not differ


def best_line(knobs: Knobs) -> Line:
    """The last turn has room for no other, and settled lines all begin as the best does."""
    return knobs.lines[(knobs.turn + 1) % 2][0]


def try_rest(knobs: Knobs, line: Line) -> None:
    try_turn(knobs, line, NONE, NONE, line.cubes, line.owned, line.open, line.banked, 0.0)


def try_play(knobs: Knobs, line: Line, play: int, card: int, cubes: int, is_legal: bool) -> None:
    """Taking back a try is quicker than a branch that the processor cannot guess."""
    hand, wear = line.hand - (1 << card), line.wear + knobs.wear[card]
    try_turn(knobs, line, play, NONE, cubes, hand, line.open, line.banked, wear)
    knobs.tries.count -= not is_legal


def try_claims(knobs: Knobs, line: Line, play: int, cubes: int, hand: int, wear: float) -> None:
    places = int(line.open) & claimable(knobs, cubes)
    while places:
        place, places = lowest(places), without_lowest(places)
        left, banked = after_claim(knobs, cubes, place), line.banked + knobs.targets.prize[place]
        open = line.open - (1 << place) if line.claims_left > 1 else 0
        try_turn(knobs, line, play, place, left, hand, open, banked, wear)
