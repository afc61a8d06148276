"""What things are worth to a bot: a chip, a space and a ruby."""

import math

from sim.games.quacks.chips import CHIPS, COLOURS, FIRST_OF, Chip, Colour, colour_of, value_of
from sim.games.quacks.evaluation import RUBY_PRICE
from sim.games.quacks.pieces import mover
from sim.games.quacks.rules import ROUNDS, Book, Rules
from sim.games.quacks.state import Card, Phase, Player, State
from sim.kernel import kept_apart, left_of
from strategies.quacks.knobs import MOST_ALIKE, Counted, Knobs, read_books
from strategies.quacks.shopping import fill_baskets

POINTS_A_SPACE, COINS_A_SPACE = 0.32, 0.55  # Roughly, along the printed track.
USUAL_PURSE = 16
PUMPKINS_AT_HALF = 8  # Pumpkins pair less well as they grow many: so many count as half as many.
MIDDLE_ROUND = 5
RACE_SPREAD = 1.3  # Fits the odds of a tie between blacks that are each drawn 3 times in 5.
CATCHING_UP = 0.8, 0.6, 0.4  # How far behind a black matters most, with 2, 3 and 4 players.
HEAD_TO_HEAD = 1.45


def take_stock(state: State, rules: Rules, knobs: Knobs) -> None:
    """Bring the memory up to date: for the card, for brewing, and for what follows it."""
    moment = 3 * state.round + (state.phase > Phase.FORTUNE) + (state.phase >= Phase.GREEN)
    if knobs.weighed_at != moment:
        knobs.weighed_at = moment
        weigh_everything(state, rules, knobs)


@kept_apart
def weigh_everything(state: State, rules: Rules, knobs: Knobs) -> None:
    if not knobs.has_read_books:
        read_books(state, rules, knobs)
    if knobs.counted.round == 0:
        share_out(knobs)
    left = ROUNDS - state.round + (state.phase == Phase.FORTUNE)
    knobs.space_later = knobs.space * left * (1 + knobs.growth * (left - 1))
    knobs.ruby = max(1.0, knobs.space_later) / RUBY_PRICE
    rubies = 2 if state.card == Card.ITS_SHINING_EXTRA_BRIGHT else 1
    knobs.ruby_space = knobs.ruby * rubies + 2 * (state.card == Card.LUCKY_DEVIL)
    if count_chips(state, rules, knobs):
        weigh_chips(state, rules, knobs)
    die = (4 + knobs.ruby + knobs.space_later + points_for(knobs, Chip.ORANGE_1)) / 6
    knobs.die = die * (2 if state.card == Card.THE_POT_IS_FULL else 1)
    if state.phase == Phase.FORTUNE and state.card != Card.A_GOOD_START:
        return  # No other card asks what a space is worth.
    if state.phase < Phase.GREEN or knobs.space_now == 0:
        fill_baskets(state, knobs)
        coin = knobs.basket[USUAL_PURSE] / USUAL_PURSE
        knobs.space_now = POINTS_A_SPACE + COINS_A_SPACE * coin


def points_for(knobs: Knobs, chip: int) -> float:
    """What one more of a chip would bring in over the rest of the game."""
    return knobs.drawn * knobs.space_later * knobs.worth[chip]


def count_chips(state: State, rules: Rules, knobs: Knobs) -> bool:
    """Note all that a chip's worth depends on, and tell whether any of it has changed."""
    player, seen = mover(state), knobs.counted
    has_changed = (seen.round != state.round) | (seen.rats != player.rats)
    seen.round, seen.rats = state.round, player.rats
    for colour in range(Colour.ORANGE, COLOURS):
        chips = owned(player, FIRST_OF[colour], FIRST_OF[colour + 1] - 1)
        has_changed |= seen.chips[colour] != chips
        seen.chips[colour] = chips
    neighbours = left_of(rules, state.to_move), (state.to_move or rules.players) - 1
    for side in range(2):
        blacks = owned(state.players[neighbours[side]], Chip.BLACK, Chip.BLACK)
        has_changed |= seen.blacks_beside[side] != blacks
        seen.blacks_beside[side] = blacks
    return has_changed


def weigh_chips(state: State, rules: Rules, knobs: Knobs) -> None:
    """A chip is worth its value and its action. A pumpkin's action is to serve the other chips."""
    seen = knobs.counted
    closeness, pumpkins = closeness_of_race(rules, seen), seen.chips[Colour.ORANGE]
    paired = pairs(pumpkins)
    one_more = pairs(pumpkins + 1) - paired
    pumpkin = spare_pumpkin = 1 + knobs.taste[Colour.ORANGE].worth
    for colour in range(Colour.GREEN, COLOURS):
        taste, chips = knobs.taste[colour], min(seen.chips[colour], MOST_ALIKE)
        weight = max(1 + taste.late * (seen.round - MIDDLE_ROUND), 0.0)
        if colour == Colour.BLACK and state.book[colour] == Book.OFFICIAL:
            weight *= closeness
        if colour == Colour.LOCOWEED and state.book[colour] == Book.SET5:
            weight *= 0.7 + 0.2 * min(seen.rats, 3)  # Whoever trails now will often trail later.
        shares = knobs.shares[colour]
        served = weight * taste.per_pumpkin * one_more * shares[chips]
        pumpkin, spare_pumpkin = pumpkin + served, spare_pumpkin + served * (colour != Colour.BLUE)
        knobs.weight[colour] = weight * (1 - taste.crowding * shares[chips])
    for chip in range(Chip.GREEN_1, CHIPS):
        taste, value = knobs.taste[colour_of(chip)], value_of(chip)
        action = taste.worth + taste.step * (value - 1) + taste.per_pumpkin * paired
        knobs.worth[chip] = value + knobs.weight[colour_of(chip)] * action
    for chip in range(Chip.BLUE_1, Chip.BLACK + 1):  # The others' are worked out exactly.
        knobs.action[chip] = knobs.promise * max(knobs.worth[chip] - value_of(chip), 0.0)
    knobs.worth[Chip.ORANGE_1], knobs.spare_pumpkin = pumpkin, spare_pumpkin
    knobs.worth[Chip.ORANGE_6] = pumpkin + value_of(Chip.ORANGE_6) - 1


def share_out(knobs: Knobs) -> None:
    """Each chip of a colour counts for less than the last. Add up the shares of so many."""
    for chips in range(MOST_ALIKE):
        for colour in range(Colour.GREEN, COLOURS):
            shares = knobs.shares[colour]
            shares[chips + 1] = 1 + (1 - knobs.taste[colour].crowding) * shares[chips]


def pairs(pumpkins: int) -> float:
    return pumpkins / (1 + pumpkins / PUMPKINS_AT_HALF)


def owned(player: Player, first: int, last: int) -> int:
    """The chips of one colour, wherever they are. `first` and `last` are its kinds."""
    count = player.pot.count[colour_of(first)]
    for chip in range(first, last + 1):
        count += player.bag.count[chip] + player.waiting.count[chip]
        count += player.reds_drawn.count[chip] + player.reds_kept.count[chip]
    return count


def closeness_of_race(rules: Rules, seen: Counted) -> float:
    """How often one more black would change a comparison with a neighbour: about 1 at the start.

    That falls with the gap, and as the blacks grow many. Catching up also takes a prize from the
    neighbour, which counts for more at a smaller table.
    """
    own, closeness = seen.chips[Colour.BLACK], 0.0
    for side in range(2):
        theirs = seen.blacks_beside[side]
        spread = 1 + RACE_SPREAD * (own + theirs)
        gap = own - theirs + CATCHING_UP[rules.players - 2]
        closeness += 0.5 * math.sqrt(spread) / (spread + gap * gap)
    return closeness * (HEAD_TO_HEAD if rules.players == 2 else 1.0)
