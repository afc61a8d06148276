"""What every bot knows: how to pick by its likings, keep to a plan, and sell for the most."""

from typing import Annotated

from sim.games.diced_veggies.moves import Move, count_in, profit_of, sellers_in, size_of
from sim.games.diced_veggies.rules import CROPS, FACES, Rules
from sim.games.diced_veggies.state import (
    Player,
    State,
    harvest_number,
    is_own_pick,
    sellers_for_sale,
)
from sim.kernel import Moves, Rng, below, detail_of, kind_of

NEVER = -1e9
HAIR = 1e-6  # Too little to change anything but a tie.


class Memory:
    liking: Annotated[list[float], FACES]  # How much it wants to keep each, at this pick.


def held(player: Player, face: int) -> int:
    """The dice that a player has, or could still keep."""
    return player.tray[face] + player.rolled[face]


def pick_by_liking(state: State, moves: Moves, knobs: Memory, rng: Rng) -> int:
    """Keeps the die that it likes most, or gives the one that it likes least. Ties go by lot."""
    sign, lot = 1.0 if is_own_pick(state) else -1.0, below(rng, FACES)
    best, best_appeal = 0, NEVER
    for index in range(moves.count):
        face = detail_of(moves.move[index])
        appeal = sign * knobs.liking[face] + HAIR * (face ^ lot)
        best = index if appeal > best_appeal else best
        best_appeal = max(appeal, best_appeal)
    return moves.move[best]


def nearest_work(moves: Moves, wish: int) -> int:
    """The move that handles most of a handful, and nothing beyond it."""
    count = moves.count
    while count > 1 and kind_of(moves.move[count - 1]) == Move.HIRE_SELLER:  # Those come last.
        count -= 1
    for index in range(count):
        if detail_of(moves.move[index]) == wish:
            return moves.move[index]
    best, best_fit = 0, NEVER
    for index in range(count):
        handful, beyond = detail_of(moves.move[index]), 0
        for crop in range(CROPS):
            beyond += max(count_in(handful, crop) - count_in(wish, crop), 0)
        fit = float(size_of(handful) - 100 * beyond)
        if fit > best_fit:
            best, best_fit = index, fit
    return moves.move[best]


def best_lot(state: State, rules: Rules, moves: Moves, uses_sellers: bool) -> int:
    """The lot that earns most, together with the best that can follow it."""
    player, lots_after = state.players[state.to_move], rules.lots - state.turn.lots_sold - 1
    sellers = sellers_for_sale(rules, player) if uses_sellers else 0
    best, best_coins = 0, NEVER
    for index in range(moves.count):
        sale = moves.move[index]
        if sellers_in(sale) <= sellers:
            coins = profit_of(rules, sale) * (1 + HAIR)  # The dearer lot first.
            if detail_of(sale) > 0:
                left = harvest_number(rules, player, detail_of(sale))
                coins += rules.best_sale[lots_after][left][sellers - sellers_in(sale)]
            if coins > best_coins:
                best, best_coins = index, coins
    return moves.move[best]
