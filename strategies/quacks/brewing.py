"""How the `default` bot brews: to draw or stop, and when to take a draw back."""

from sim.games.quacks.books import locoweed
from sim.games.quacks.brewing import limit_of, spaces_for
from sim.games.quacks.chips import CHIPS, Chip, Colour, colour_of, value_of
from sim.games.quacks.pieces import from_end, mover
from sim.games.quacks.rules import LAST_SPACE, ROUNDS, Rules
from sim.games.quacks.state import Card, Move, Player, State
from sim.kernel import Moves, kind_of
from strategies.quacks.knobs import HORIZON, Knobs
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
    """Weighs every chip in the bag, and what could follow it, against stopping here."""
    player = mover(state)
    pot = player.pot
    tip = pot.tip + player.reds_drawn.value + player.reds_kept.value
    size_up_rivals(state, rules, knobs)
    survey_spaces(state, rules, knobs, tip)
    stopping, choice = knobs.safe[0], int(Move.STOP)
    if has(kinds, Move.DECLINE):
        declining = ending_on(state, rules, knobs, tip - pot.extra_spaces, False, True)
        if declining > stopping:
            stopping, choice = declining, Move.DECLINE
    if not has(kinds, Move.DRAW):
        return choice

    look_ahead(state, knobs, room)
    exact = for_exact_limit(state, knobs, pot)
    drawing, daring = 0.0, knobs.daring * (1 + (ROUNDS - state.round) / 2)
    for chip in range(CHIPS):
        if player.bag.count[chip] > 0:
            white = value_of(chip) if colour_of(chip) == Colour.WHITE else 0
            acts_as = locoweed.acts_as(state, pot) if chip == Chip.LOCOWEED else chip
            ahead = min(spaces_for(state, player, acts_as), HORIZON)
            bonus = for_last_chips(state, knobs, acts_as)
            bonus += exact * (pot.whites + white == rules.white_limit)
            if white > room:
                worth = knobs.burst[ahead]
                if pot.cover > 0:
                    worth = ending_on(state, rules, knobs, tip + ahead, True, True)
                worth = appeal(state, knobs, worth + bonus)
            else:
                action = knobs.space_now * (daring + action_of(knobs, acts_as))
                worth = appeal(state, knobs, knobs.safe[ahead] + bonus + action)
                if not white:
                    worth = max(worth, knobs.going_on[ahead] + action)
            drawing += player.bag.count[chip] * worth
    stopping += for_last_chips(state, knobs, Chip.NONE) + exact * (pot.whites == rules.white_limit)
    return Move.DRAW if drawing > player.bag.size * appeal(state, knobs, stopping) else choice


def survey_spaces(state: State, rules: Rules, knobs: Knobs, tip: int) -> None:
    for ahead in range(HORIZON + 1):
        knobs.safe[ahead] = ending_on(state, rules, knobs, tip + ahead, False, True)
        knobs.burst[ahead] = ending_on(state, rules, knobs, tip + ahead, True, False)


def look_ahead(state: State, knobs: Knobs, room: int) -> None:
    """For each space ahead, the worth of drawing on from it with no more whites in the pot.

    It works backwards, and takes the coloured chips that lead there to have been average ones.
    """
    bag = mover(state).bag
    whites = bag.count[Chip.WHITE_1] + bag.count[Chip.WHITE_2] + bag.count[Chip.WHITE_3]
    coloured, twos, fours, actions = bag.size - whites, 0, 0, 0.0
    for chip in range(Chip.ORANGE_1, CHIPS):
        twos += bag.count[chip] * (value_of(chip) == 2)
        fours += bag.count[chip] * (value_of(chip) >= 4)
        actions += bag.count[chip] * action_of(knobs, chip)
    ones = coloured - twos - fours
    chips_a_space = coloured / max(ones + 2 * twos + 4 * fours, 1)
    for ahead in range(HORIZON, 0, -1):
        knobs.best[ahead] = knobs.going_on[ahead] = appeal(state, knobs, knobs.safe[ahead])
        if ahead + 4 <= HORIZON and coloured > 0:
            left = max(coloured - max(ahead * chips_a_space, 1.0), 0.0)
            worth = knobs.space_now * actions + ones * knobs.best[ahead + 1]
            worth += twos * knobs.best[ahead + 2] + fours * knobs.best[ahead + 4]
            worth *= left / coloured
            for white in range(1, 4):
                ending = knobs.burst[ahead + white] if white > room else knobs.safe[ahead + white]
                worth += bag.count[Chip.WHITE_1 + white - 1] * appeal(state, knobs, ending)
            knobs.going_on[ahead] = worth / (left + whites)
            knobs.best[ahead] = max(knobs.best[ahead], knobs.going_on[ahead])


def action_of(knobs: Knobs, chip: int) -> float:
    """In spaces, for the colours whose action is not worked out exactly."""
    if Colour.BLUE <= colour_of(chip) <= Colour.BLACK:
        return knobs.promise * max(knobs.worth[chip] - value_of(chip), 0.0)
    return 0.0
