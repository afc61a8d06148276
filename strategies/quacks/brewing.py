"""How every bot brews: the risk of a draw, and when to take one back."""

from sim.games.quacks.brewing import limit_of
from sim.games.quacks.chips import Chip, value_of
from sim.games.quacks.pieces import from_end, mover
from sim.games.quacks.rules import LAST_SPACE, ROUNDS, Rules
from sim.games.quacks.state import Bag, Card, Move, Player, State
from sim.kernel import Moves, kind_of
from strategies.quacks.knobs import Knobs
from strategies.quacks.outlook import (
    ACTIONS_ADD,
    SPARE_ROOM,
    spaces_to_come,
)


def kinds_listed(moves: Moves) -> int:
    """A bit for each kind of move on the list."""
    kinds = 0
    for index in range(moves.count):
        kinds |= 1 << kind_of(moves.move[index])
    return kinds


def has(kinds: int, kind: int) -> bool:
    return kinds >> kind & 1 == 1


def room_left(state: State, rules: Rules) -> int:
    pot = mover(state).pot
    return limit_of(state, rules, pot) - pot.whites


def dangers(bag: Bag, room: int) -> int:
    """How many of the chips in the bag would explode the pot."""
    ones, twos, threes = bag.count[Chip.WHITE_1], bag.count[Chip.WHITE_2], bag.count[Chip.WHITE_3]
    return ones * (room < 1) + twos * (room < 2) + threes * (room < 3)


def risk_of(player: Player, room: int) -> float:
    """The chance that the next chip explodes the pot."""
    return dangers(player.bag, room) / max(player.bag.size, 1)


def is_sure_to_draw(state: State, moves: Moves, room: int) -> bool:
    """Whether it may draw at no risk, and no card lets it take a draw back. Most draws are so."""
    may_undo = (state.card == Card.WELL_STIRRED) | (mover(state).pot.may_restart != 0)
    return (dangers(mover(state).bag, room) == 0) & (moves.move[0] == Move.DRAW) & (not may_undo)


def second_thoughts(state: State, knobs: Knobs, kinds: int, room: int) -> int:
    """A move that undoes the last draw or the whole pot, if one pays. Otherwise `Move.PASS`."""
    player = mover(state)
    if has(kinds, Move.RETURN_WHITE):
        return Move.RETURN_WHITE
    if has(kinds, Move.START_AGAIN) and is_a_bad_start(player, room):
        return Move.START_AGAIN
    if has(kinds, Move.USE_FLASK) and dangers(player.bag, room) > 0:
        white = value_of(from_end(player.pot, 1))
        gain = spaces_to_come(player.bag, room + white, white) - white
        gain -= spaces_to_come(player.bag, room, 0)
        is_wanted_later = state.round < ROUNDS and state.card != Card.MAGIC_POTION
        cost = min(knobs.flask * knobs.space_now, 2 * knobs.ruby) * is_wanted_later
        if min(gain, LAST_SPACE - player.pot.tip) * knobs.space_now > cost:
            return Move.USE_FLASK
    return Move.PASS


def is_a_bad_start(player: Player, room: int) -> bool:
    """Whether the chips so far hold more than their share of the whites."""
    pot, bag = player.pot, player.bag
    whites = bag.count[Chip.WHITE_1] + 2 * bag.count[Chip.WHITE_2] + 3 * bag.count[Chip.WHITE_3]
    gone = pot.tip - pot.start
    coloured = ACTIONS_ADD * (bag.value - whites) + gone - pot.whites
    limit = room + pot.whites - SPARE_ROOM
    afresh = limit + coloured * min(limit / (whites + pot.whites + 1.5), 1.0)
    return pot.has_exploded or gone + spaces_to_come(bag, room, 0) < afresh
