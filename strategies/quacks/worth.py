"""What things are worth to a bot: a chip, a space, a ruby and a purse of coins."""

import math

from sim.games.quacks.chips import COLOURS, Chip, Colour, chips_of, colour_of, value_of
from sim.games.quacks.evaluation import RUBY_PRICE
from sim.games.quacks.pieces import mover
from sim.games.quacks.rules import ROUNDS, Book, Rules
from sim.games.quacks.shop import COINS_A_POINT, on_sale
from sim.games.quacks.state import Phase, Player, State
from sim.kernel.bits import lowest, without_lowest
from strategies.quacks.knobs import RICHEST, Knobs, read_books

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
    if knobs.weighed_at == moment:
        return
    knobs.weighed_at = moment
    if not knobs.has_read_books:
        read_books(state, rules, knobs)
    left = ROUNDS - state.round + (state.phase == Phase.FORTUNE)
    knobs.space_later = knobs.space * left * (1 + knobs.growth * (left - 1))
    knobs.ruby = max(1.0, knobs.space_later) / RUBY_PRICE
    weigh_chips(state, rules, knobs)
    if state.phase < Phase.GREEN or knobs.space_now == 0:
        fill_baskets(state, knobs)
        coin = knobs.basket[USUAL_PURSE] / USUAL_PURSE
        knobs.space_now = POINTS_A_SPACE + COINS_A_SPACE * coin


def points_for(knobs: Knobs, chip: int) -> float:
    """What one more of a chip would bring in over the rest of the game."""
    return knobs.drawn * knobs.space_later * knobs.worth[chip]


def weigh_chips(state: State, rules: Rules, knobs: Knobs) -> None:
    """A chip is worth its value and its action. A pumpkin's action is to serve the other chips."""
    player = mover(state)
    pumpkins = owned(player, Chip.ORANGE_1, Chip.ORANGE_6)
    paired = pairs(pumpkins)
    one_more = pairs(pumpkins + 1) - paired
    knobs.worth[Chip.ORANGE_1] = knobs.spare_pumpkin = 1 + knobs.taste[Colour.ORANGE].worth
    first = int(Chip.GREEN_1)
    for colour in range(Colour.GREEN, COLOURS):
        taste = knobs.taste[colour]
        last = first + 2 if colour <= Colour.YELLOW else first
        weight, served = max(1 + taste.late * (state.round - MIDDLE_ROUND), 0.0), 0.0
        if colour == Colour.BLACK and state.book[colour] == Book.OFFICIAL:
            weight *= closeness_of_race(state, rules)
        if colour == Colour.LOCOWEED and state.book[colour] == Book.SET5:
            weight *= 0.7 + 0.2 * min(player.rats, 3)  # Whoever trails now will often trail later.
        for _ in range(owned(player, first, last)):
            served += weight * taste.per_pumpkin * one_more
            weight *= 1 - taste.crowding
        for chip in range(first, last + 1):
            action = taste.worth + taste.step * (value_of(chip) - 1) + taste.per_pumpkin * paired
            knobs.worth[chip] = value_of(chip) + weight * action
        knobs.worth[Chip.ORANGE_1] += served
        knobs.spare_pumpkin += served * (colour != Colour.BLUE)
        first = last + 1
    knobs.worth[Chip.ORANGE_6] = knobs.worth[Chip.ORANGE_1] + value_of(Chip.ORANGE_6) - 1


def pairs(pumpkins: int) -> float:
    return pumpkins / (1 + pumpkins / PUMPKINS_AT_HALF)


def owned(player: Player, first: int, last: int) -> int:
    """The chips of one colour, wherever they are. `first` and `last` are its kinds."""
    count = player.pot.count[colour_of(first)]
    for chip in range(first, last + 1):
        count += player.bag.count[chip] + player.waiting.count[chip]
        count += player.reds_drawn.count[chip] + player.reds_kept.count[chip]
    return count


def closeness_of_race(state: State, rules: Rules) -> float:
    """How often one more black would change a comparison with a neighbour: about 1 at the start.

    That falls with the gap, and as the blacks grow many. Catching up also takes a prize from the
    neighbour, which counts for more at a smaller table.
    """
    own, closeness = owned(mover(state), Chip.BLACK, Chip.BLACK), 0.0
    for side in (1, rules.players - 1):
        neighbour = state.players[(state.to_move + side) % rules.players]
        theirs = owned(neighbour, Chip.BLACK, Chip.BLACK)
        spread = 1 + RACE_SPREAD * (own + theirs)
        gap = own - theirs + CATCHING_UP[rules.players - 2]
        closeness += 0.5 / math.sqrt(spread) / (1 + gap * gap / spread)
    return closeness * (HEAD_TO_HEAD if rules.players == 2 else 1.0)


def fill_baskets(state: State, knobs: Knobs) -> None:
    """For each purse, the best one or two chips on sale."""
    basket = knobs.basket
    for coins in range(RICHEST + 1):
        basket[coins] = coins // COINS_A_POINT if state.round == ROUNDS else 0.0
    if state.round == ROUNDS:
        return
    chips = on_sale(state, RICHEST) & ~int(knobs.barred)
    while chips:
        chip, chips = lowest(chips), without_lowest(chips)
        price, others = state.price[chip], chips & ~chips_of(colour_of(chip))
        basket[price] = max(basket[price], knobs.worth[chip])
        while others:
            other, others = lowest(others), without_lowest(others)
            both = min(price + state.price[other], RICHEST + 1)
            basket[both] = max(basket[both], knobs.worth[chip] + knobs.worth[other])
    best = 0.0
    for coins in range(RICHEST + 1):
        best = max(best, basket[coins])
        basket[coins] = knobs.drawn * knobs.space_later * best
