"""Whether the `default` bot draws or stops, once a chip could explode its pot."""

from sim.games.quacks.books import locoweed
from sim.games.quacks.brewing import spaces_for
from sim.games.quacks.chips import CHIPS, Chip, Colour, chips_of, colour_of, value_of
from sim.games.quacks.pieces import mover
from sim.games.quacks.rules import LAST_SPACE, ROUNDS, Rules
from sim.games.quacks.state import Bag, Move, State
from sim.kernel import kept_apart
from sim.kernel.bits import lowest, without_lowest
from strategies.quacks.brewing import dangers, has
from strategies.quacks.knobs import HORIZON, Knobs
from strategies.quacks.outlook import (
    appeal,
    coins_on,
    ending_on,
    for_exact_limit,
    for_last_chips,
    size_up_rivals,
)


@kept_apart
def draw_or_stop(state: State, rules: Rules, knobs: Knobs, kinds: int, room: int) -> int:
    """Weighs every chip in the bag, and what could follow it, against stopping here."""
    player = mover(state)
    pot = player.pot
    tip = pot.tip + player.reds_drawn.value + player.reds_kept.value
    exact = for_exact_limit(state, knobs, pot)
    from_books = for_last_chips(state, knobs, Chip.NONE) + exact * (pot.whites == rules.white_limit)
    sort_bag(knobs, player.bag)
    if state.round < ROUNDS and has(kinds, Move.DRAW) and not has(kinds, Move.DECLINE):
        space = rules.track[min(tip, LAST_SPACE) + 1]
        stopping = space.points + coins_on(knobs, space) + space.rubies * knobs.ruby_space
        at_worst = least_from_drawing(state, rules, knobs, tip, room)
        if at_worst > player.bag.size * (stopping + from_books):
            return Move.DRAW

    size_up_rivals(state, rules, knobs)
    survey_spaces(rules, knobs, tip)
    stopping, choice = knobs.safe[0], int(Move.STOP)
    if has(kinds, Move.DECLINE):
        declining = ending_on(rules, knobs, tip - pot.extra_spaces, False, True)
        if declining > stopping:
            stopping, choice = declining, Move.DECLINE
    if not has(kinds, Move.DRAW):
        return choice

    look_ahead(state, knobs, room)
    drawing = total_from_drawing(state, rules, knobs, tip, room, exact)
    stopping = appeal(state, knobs, stopping + from_books)
    return Move.DRAW if drawing > player.bag.size * stopping else choice


def daring_now(state: State, knobs: Knobs) -> float:
    return knobs.daring * (1 + (ROUNDS - state.round) / 2)


def total_from_drawing(
    state: State, rules: Rules, knobs: Knobs, tip: int, room: int, exact: float
) -> float:
    """The sum over the chips in the bag. `exact` is the worth of ending on the white limit."""
    player, daring = mover(state), daring_now(state, knobs)
    pot = player.pot
    drawing, after_white = 0.0, for_last_chips(state, knobs, Chip.WHITE_1)
    for chip in range(Chip.WHITE_1, Chip.WHITE_3 + 1):
        white, ahead = value_of(chip), min(spaces_for(state, player, chip), HORIZON)
        bonus = after_white + exact * (pot.whites + white == rules.white_limit)
        unlucky, lucky = knobs.burst[ahead], knobs.safe[ahead] + bonus + knobs.space_now * daring
        if pot.cover > 0:
            unlucky = ending_on(rules, knobs, tip + ahead, True, True)
        worth = unlucky + bonus if white > room else lucky
        drawing += player.bag.count[chip] * appeal(state, knobs, worth)
    chips, if_exact = coloured_kinds(player.bag), exact * (pot.whites == rules.white_limit)
    while chips:
        chip, chips = lowest(chips), without_lowest(chips)
        acts_as = locoweed.acts_as(state, pot) if chip == Chip.LOCOWEED else chip
        ahead = min(spaces_for(state, player, acts_as), HORIZON)
        may_pay = Colour.ORANGE <= colour_of(acts_as) <= Colour.GREEN
        bonus = (for_last_chips(state, knobs, acts_as) if may_pay else after_white) + if_exact
        action = knobs.space_now * (daring + knobs.action[acts_as])
        worth = appeal(state, knobs, knobs.safe[ahead] + bonus + action)
        drawing += player.bag.count[chip] * max(worth, knobs.going_on[ahead] + action)
    return drawing


def sort_bag(knobs: Knobs, bag: Bag) -> None:
    """Count the coloured chips by their values, and add up their actions."""
    coloured, twos, fours, actions = 0, 0, 0, 0.0
    for chip in range(Chip.ORANGE_1, CHIPS):
        coloured += bag.count[chip]
        twos += bag.count[chip] * (value_of(chip) == 2)
        fours += bag.count[chip] * (value_of(chip) >= 4)
    for chip in range(Chip.BLUE_1, Chip.BLACK + 1):
        actions += bag.count[chip] * knobs.action[chip]
    knobs.ones, knobs.twos, knobs.fours = coloured - twos - fours, twos, fours
    knobs.actions = actions


def least_from_drawing(state: State, rules: Rules, knobs: Knobs, tip: int, room: int) -> float:
    """A quick floor for `total_from_drawing`, which often settles the matter.

    It counts no ruby, loses the die by exploding, and takes a later space to be no worse.
    """
    bag, daring = mover(state).bag, daring_now(state, knobs)
    bad = dangers(bag, room)
    ones = bag.size - bad - knobs.twos - knobs.fours  # With the whites that fit.
    worth = knobs.space_now * (knobs.actions + daring * (bag.size - bad))
    for ahead, chips in ((1, ones), (2, knobs.twos), (4, knobs.fours)):
        space = rules.track[min(tip + ahead, LAST_SPACE) + 1]
        worth += chips * (space.points + coins_on(knobs, space))
    space = rules.track[min(tip + 1, LAST_SPACE) + 1]
    return worth + bad * (max(float(space.points), coins_on(knobs, space)) - knobs.die)


def coloured_kinds(bag: Bag) -> int:
    """The set of those in the bag."""
    kinds = 0
    for chip in range(CHIPS):
        kinds |= int(bag.count[chip] > 0) << chip
    return kinds & ~chips_of(Colour.WHITE)


def survey_spaces(rules: Rules, knobs: Knobs, tip: int) -> None:
    for ahead in range(HORIZON + 1):
        safe = ending_on(rules, knobs, tip + ahead, False, True)
        burst = ending_on(rules, knobs, tip + ahead, True, False)
        knobs.safe[ahead], knobs.burst[ahead] = safe, burst


def look_ahead(state: State, knobs: Knobs, room: int) -> None:
    """For each space ahead, the worth of drawing on from it with no more whites in the pot.

    It works backwards, and takes the coloured chips that lead there to have been average ones.
    """
    bag = mover(state).bag
    ones, twos, fours, actions = knobs.ones, knobs.twos, knobs.fours, knobs.actions
    coloured = ones + twos + fours
    whites = bag.size - coloured
    chips_a_space = coloured / max(ones + 2 * twos + 4 * fours, 1)
    for ahead in range(HORIZON, 0, -1):
        going_on = stopping = appeal(state, knobs, knobs.safe[ahead])
        if ahead + 4 <= HORIZON and coloured > 0:
            left = max(coloured - max(ahead * chips_a_space, 1.0), 0.0)
            if_white = 0.0
            for white in range(1, 4):
                safe, burst = knobs.safe[ahead + white], knobs.burst[ahead + white]
                ending = appeal(state, knobs, burst if white > room else safe)
                if_white += bag.count[Chip.WHITE_1 + white - 1] * ending
            if_coloured = knobs.space_now * actions + fours * knobs.best[ahead + 4]
            if_coloured += twos * knobs.best[ahead + 2]
            if_coloured += ones * knobs.best[ahead + 1]
            each = 1 / (coloured * (left + whites))
            going_on = if_white * (coloured * each) + if_coloured * (left * each)
        knobs.going_on[ahead], knobs.best[ahead] = going_on, max(stopping, going_on)
