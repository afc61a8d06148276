"""The best one or two chips that a purse can buy."""

from sim.games.quacks.chips import Chip, Colour, colour_of
from sim.games.quacks.rules import ROUNDS
from sim.games.quacks.shop import COINS_A_POINT, on_sale
from sim.games.quacks.state import State
from sim.kernel.bits import lowest, without_lowest
from strategies.quacks.knobs import RICHEST, Knobs

TOO_DEAR = 1e9  # For each coin that it lacks. An `if` would be hard for the processor to guess.


def fill_shelf(state: State, knobs: Knobs, chips: int) -> int:
    """Line these chips up after a first ware that is nothing at all. Gives the number of wares."""
    wares, partners, colour = 1, 1, colour_of(Chip.NONE)
    while chips:
        chip, chips = lowest(chips), without_lowest(chips)
        partners = partners if colour_of(chip) == colour else wares
        ware = knobs.shelf[wares]
        ware.chip, ware.price, ware.worth = chip, state.price[chip], knobs.worth[chip]
        ware.partners = partners
        wares, colour = wares + 1, colour_of(chip)
    return wares


def fill_baskets(state: State, knobs: Knobs) -> None:
    """For each purse, the points that the best one or two chips on sale would bring."""
    basket, shelf = knobs.basket, knobs.shelf
    if state.round == ROUNDS:
        for coins in range(RICHEST + 1):
            basket[coins] = coins // COINS_A_POINT
        return
    for coins in range(RICHEST + 1):
        basket[coins] = 0.0
    for one in range(1, fill_shelf(state, knobs, on_sale(state, RICHEST) & ~int(knobs.barred))):
        price, worth = shelf[one].price, shelf[one].worth
        for other in range(shelf[one].partners):
            both = min(price + shelf[other].price, RICHEST + 1)
            basket[both] = max(basket[both], worth + shelf[other].worth)
    best, points = 0.0, knobs.drawn * knobs.space_later
    for coins in range(RICHEST + 1):
        best = max(best, basket[coins])
        basket[coins] = points * best


def best_purchase(state: State, knobs: Knobs, chips: int) -> tuple[int, float]:
    """Which of these chips to buy next, and its worth with any that the change would buy."""
    shelf, best, most = knobs.shelf, 1, -1e9
    for one in range(1, fill_shelf(state, knobs, chips)):
        worth = shelf[one].worth
        if state.colour_bought == Colour.NONE:
            worth += best_partner(knobs, one, state.coins - shelf[one].price)
        best, most = one if worth > most else best, max(most, worth)
    change = state.coins - shelf[best].price
    for other in range(1, shelf[best].partners if most > shelf[best].worth else 0):
        if (shelf[other].price <= change) & (shelf[best].worth + shelf[other].worth == most):
            return shelf[other].chip, most  # Of a pair, it buys the earlier colour first.
    return shelf[best].chip, most


def best_partner(knobs: Knobs, one: int, change: int) -> float:
    most = 0.0
    for other in range(1, knobs.shelf[one].partners):
        ware = knobs.shelf[other]
        most = max(most, ware.worth - TOO_DEAR * max(ware.price - change, 0))
    return most
