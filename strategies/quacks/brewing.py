"""How the `default` bot brews: to draw or stop, and when to take a draw back."""

from sim.games.quacks.brewing import limit_of, spaces_for
from sim.games.quacks.chips import CHIPS, Chip, Colour, colour_of, value_of
from sim.games.quacks.pieces import from_end, mover
from sim.games.quacks.rules import LAST_SPACE, ROUNDS, Rules
from sim.games.quacks.state import Card, Move, Player, State
from sim.kernel import Moves, kind_of
from strategies.quacks.knobs import Knobs
from strategies.quacks.outlook import (
    ACTIONS_ADD,
    SPARE_ROOM,
    appeal,
    ending_on,
    for_exact_limit,
    for_last_chips,
    size_up_rivals,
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


def risk_of(player: Player, room: int) -> float:
    """The chance that the next chip explodes the pot."""
    count = player.bag.count
    bad = count[Chip.WHITE_1] * (room < 1) + count[Chip.WHITE_2] * (room < 2)
    return (bad + count[Chip.WHITE_3] * (room < 3)) / max(player.bag.size, 1)


def second_thoughts(state: State, knobs: Knobs, kinds: int, room: int) -> int:
    """A move that undoes the last draw or the whole pot, if one pays. Otherwise `Move.PASS`."""
    player = mover(state)
    if has(kinds, Move.RETURN_WHITE):
        return Move.RETURN_WHITE
    if has(kinds, Move.START_AGAIN) and is_a_bad_start(player, room):
        return Move.START_AGAIN
    if has(kinds, Move.USE_FLASK) and risk_of(player, room) > 0:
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


def draw_or_stop(state: State, rules: Rules, knobs: Knobs, kinds: int, room: int) -> int:
    """Weighs every chip in the bag against stopping here."""
    player = mover(state)
    pot = player.pot
    size_up_rivals(state, rules, knobs)
    tip = pot.tip + player.reds_drawn.value + player.reds_kept.value
    exact = for_exact_limit(state, knobs, pot)
    besides = for_last_chips(state, knobs, Chip.NONE) + exact * (pot.whites == rules.white_limit)
    here = ending_on(state, rules, knobs, tip, False, True)
    stopping, choice = here, int(Move.STOP)
    if has(kinds, Move.DECLINE):
        stopping = max(here, ending_on(state, rules, knobs, tip - pot.extra_spaces, False, True))
        choice = Move.DECLINE if stopping > here else Move.STOP
    if not has(kinds, Move.DRAW):
        return choice

    drawing = 0.0
    for chip in range(CHIPS):
        if player.bag.count[chip] > 0:
            is_white = colour_of(chip) == Colour.WHITE
            explodes = is_white and value_of(chip) > room
            after = tip + spaces_for(state, player, chip)
            worth = ending_on(state, rules, knobs, after, explodes, not explodes or pot.cover > 0)
            worth += for_last_chips(state, knobs, chip)
            worth += exact * (pot.whites + is_white * value_of(chip) == rules.white_limit)
            if not explodes:
                worth += knobs.space_now * (knobs.daring + action_of(knobs, chip))
            drawing += player.bag.count[chip] * appeal(state, knobs, worth)
    is_better = drawing > player.bag.size * appeal(state, knobs, stopping + besides)
    return Move.DRAW if is_better else choice


def action_of(knobs: Knobs, chip: int) -> float:
    """In spaces, for the colours whose action is not worked out exactly."""
    if Colour.BLUE <= colour_of(chip) <= Colour.BLACK:
        return knobs.promise * max(knobs.worth[chip] - value_of(chip), 0.0)
    return 0.0
