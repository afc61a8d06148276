"""What a pot would bring in if it ended on some space, and how much further a pot may get."""

from sim.games.quacks.brewing import limit_of
from sim.games.quacks.chips import Chip, Colour, colour_of, value_of
from sim.games.quacks.evaluation import RUBY_PRICE
from sim.games.quacks.pieces import among_last, from_end, mover
from sim.games.quacks.rules import LAST_SPACE, ROUNDS, Book, Rules, Space
from sim.games.quacks.shop import COINS_A_POINT
from sim.games.quacks.state import Bag, Card, Player, Pot, State
from sim.kernel import left_of
from strategies.quacks.knobs import RICHEST, Knobs
from strategies.quacks.worth import points_for

ACTIONS_ADD = 1.25  # A coloured chip usually goes this many times its value.
SPARE_ROOM = 0.8  # The part of the white limit that a player usually leaves unused.
DOUBT = 0.45  # How far a rival's last space may stray, as a share of the way still to go.


def spaces_to_come(bag: Bag, room: int, extra_white: int) -> float:
    """How much further a sensible player gets, with so much room left for whites.

    `extra_white` is the value of a white that is imagined back in the bag, or 0.
    """
    ones, twos, threes = bag.count[Chip.WHITE_1], bag.count[Chip.WHITE_2], bag.count[Chip.WHITE_3]
    whites, white_value = ones + twos + threes + (extra_white > 0), ones + 2 * twos + 3 * threes
    coloured = ACTIONS_ADD * (bag.value - white_value)
    white_value += extra_white
    if white_value <= max(room, 0):
        return coloured + white_value
    used = max(room - SPARE_ROOM, 0.0)
    return used + used * whites * coloured / (white_value * (whites + 1))


def size_up_rivals(state: State, rules: Rules, knobs: Knobs) -> None:
    """Note where the best rival pot should end, and what its own must score to win the game."""
    to_beat = needed = doubt = 0.0
    seat = state.to_move
    for _ in range(rules.players - 1):
        seat = left_of(rules, seat)
        rival = state.players[seat]
        pot = rival.pot
        further = spaces_to_come(rival.bag, limit_of(state, rules, pot) - pot.whites, 0)
        further *= not pot.has_stopped
        reds = rival.reds_drawn.value + rival.reds_kept.value
        tip = min(pot.tip + further + reds, LAST_SPACE)
        to_beat = max(to_beat, tip * (not pot.has_exploded))
        doubt = max(doubt, DOUBT * further * (not pot.has_exploded))
        if state.round == ROUNDS:
            space = rules.track[int(tip) + 1]
            coins = 0 if pot.has_exploded else space.coins // COINS_A_POINT
            needed = max(needed, banked(state, rival) + space.points + coins)
    knobs.to_beat, knobs.certainty = to_beat + doubt / 2, 1 / (1 + 3 * doubt)
    if state.round == ROUNDS:
        knobs.needed = needed - banked(state, mover(state))
        knobs.spread = 1.5 + knobs.swing * min(doubt / 2, 1.0)


def banked(state: State, player: Player) -> float:
    """Roughly what a player would end the game with, apart from their scoring space."""
    book = state.book[Colour.PURPLE]
    each_purple = 0.0 if book == Book.SET4 else 0.75 if book == Book.SET1 else 2.0
    purples = player.pot.count[Colour.PURPLE]
    return player.points + player.rubies / RUBY_PRICE + each_purple * purples


def ending_on(rules: Rules, knobs: Knobs, tip: int, explodes: bool, gets_both: bool) -> float:
    """The worth in points of the scoring space after `tip`, with the chance of the bonus die."""
    tip = min(tip, LAST_SPACE)
    space = rules.track[tip + 1]
    coins = coins_on(knobs, space)
    worth = space.points + coins if gets_both else max(float(space.points), coins)
    worth += space.rubies * knobs.ruby_space
    if explodes:
        return worth
    chance = 0.5 + (tip + 0.5 - knobs.to_beat) * knobs.certainty
    return worth + knobs.die * min(max(chance, 0.0), 1.0)


def coins_on(knobs: Knobs, space: Space) -> float:
    return knobs.basket[min(space.coins, RICHEST)]


def for_exact_limit(state: State, knobs: Knobs, pot: Pot) -> float:
    """What it is worth to end with whites of exactly 7."""
    worth = knobs.space_later * (state.card == Card.SEASONED_PERFECTLY)
    if state.book[Colour.GREEN] == Book.SET3:
        for index in range(pot.size):
            chip = pot.chips[index].acts_as
            worth += knobs.space_now * value_of(chip) * (colour_of(chip) == Colour.GREEN)
    return worth


def for_last_chips(state: State, knobs: Knobs, chip: int) -> float:
    """What the green book would pay if the pot ended with one more chip, or `Chip.NONE`."""
    player, book = mover(state), state.book[Colour.GREEN]
    pot, is_new = player.pot, int(chip != Chip.NONE)
    if book == Book.PUMPKIN:
        pumpkins = among_last(pot, 3 - is_new, Colour.ORANGE) + (colour_of(chip) == Colour.ORANGE)
        greens = pot.count[Colour.GREEN] + (colour_of(chip) == Colour.GREEN)
        return knobs.ruby * min(pumpkins, greens)
    each = 0.0
    if book == Book.SET1:
        each = knobs.ruby
    elif book == Book.SET4 and player.rubies > 0:
        each = max(knobs.space_later - knobs.ruby, 0.0)
    worth = 0.0
    for last in (from_end(pot, 1), chip if is_new else from_end(pot, 2)):
        if colour_of(last) == Colour.GREEN:
            worth += gift_for(knobs, last) if book == Book.SET2 else each
    return worth


def gift_for(knobs: Knobs, green: int) -> float:
    if green == Chip.GREEN_1:
        return points_for(knobs, Chip.ORANGE_1)
    return points_for(knobs, Chip.BLUE_1 if green == Chip.GREEN_2 else Chip.YELLOW_1)


def appeal(state: State, knobs: Knobs, worth: float) -> float:
    """In the last round only winning counts, so it gambles when behind and not when ahead."""
    if state.round < ROUNDS:
        return worth
    lead = worth - knobs.needed
    return knobs.spread * lead / (knobs.spread + abs(lead))
