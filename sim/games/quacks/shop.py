"""Buying: up to two chips, of different colours. Coins that are not spent are lost."""

from sim.games.quacks.chips import CHIPS, Colour, chips_of, colour_of
from sim.games.quacks.pieces import allow, allow_pass, gain, mover
from sim.games.quacks.state import Move, Question, State
from sim.kernel import detail_of, kind_of
from sim.kernel.bits import lowest, without_lowest

COINS_A_POINT = 5  # In the last round.


def open_shop(state: State, coins: int) -> None:
    state.coins, state.colour_bought = coins, Colour.NONE
    offer_chips(state)


def offer_chips(state: State) -> None:
    chips = on_sale(state, state.coins) & ~chips_of(state.colour_bought)
    while chips:
        chip, chips = lowest(chips), without_lowest(chips)
        allow(state, Question.SHOP, colour_of(chip), chip)


def on_sale(state: State, coins: int) -> int:
    """The set of chips that so many coins can buy."""
    chips = 0
    for chip in range(CHIPS):
        chips |= int((state.price[chip] <= coins) & (state.supply[chip] > 0)) << chip
    return int(chips & state.unlocked & ~chips_of(Colour.WHITE))


def is_purchase(move: int) -> bool:
    return Move.BUY_ORANGE <= kind_of(move) <= Move.BUY_LOCOWEED


def answer(state: State, move: int) -> None:
    player = mover(state)
    if kind_of(move) == Move.TAKE_POINTS:
        player.points += detail_of(move)
    elif is_purchase(move):
        chip = detail_of(move)
        gain(state, player.bag, chip)
        state.coins -= state.price[chip]
        player.ledger.bought[colour_of(chip)] += 1
        if state.colour_bought == Colour.NONE:
            state.colour_bought = colour_of(chip)
            offer_chips(state)
            allow_pass(state)
