"""Prices, and the selling of ore. A player decides on one ore at a time."""

from sim.games.ores.rules import LOWEST_ROLL, ORES, Roll, Rules
from sim.games.ores.state import EVERY_ORE, THIS_ORE, Move, Player, State, worth_of
from sim.kernel import Moves, Rng, detail_of, kind_of, move_of, offer, offer_if, roll

LOTS = 1, 10, 100, 1000  # In tenths. Repeated, they reach any amount.


def roll_two_dice(rules: Rules, rng: Rng) -> Roll:
    return rules.rolls[roll(rng, 6) + roll(rng, 6) - LOWEST_ROLL]


def roll_economy(state: State, rules: Rules, rng: Rng) -> None:
    """Only mined ores move. The rest are rolled for too, so that conditions share their luck."""
    for ore in range(ORES):
        change = roll_two_dice(rules, rng).price_change * (state.mines_of[ore] > 0)
        state.price[ore] = max(state.price[ore] + change, rules.price_floor)


def next_ore(player: Player, ore: int) -> int:
    """The first from this one on that the player could sell, or ORES."""
    while ore < ORES and player.ore[ore] == 0:
        ore += 1
    return ore


def list_sales(state: State, moves: Moves) -> None:
    player, ore = state.players[state.to_move], state.go.ore
    offer(moves, move_of(Move.SELL, THIS_ORE))
    offer_if(next_ore(player, ore + 1) < ORES, moves, move_of(Move.SELL, EVERY_ORE))
    offer(moves, Move.HOLD)
    for tenths in LOTS:
        offer_if(tenths < player.ore[ore], moves, move_of(Move.SELL_PART, tenths))


def play_sale(state: State, move: int) -> bool:
    """Says whether the player has finished selling."""
    player, ore = state.players[state.to_move], state.go.ore
    if kind_of(move) == Move.SELL_PART:
        sell(state, player, ore, detail_of(move))
        return False
    if kind_of(move) == Move.SELL:
        sell_out(state, player, ore, ORES if detail_of(move) == EVERY_ORE else ore + 1)
    state.go.ore = next_ore(player, ore + 1)
    return state.go.ore == ORES


def sell_out(state: State, player: Player, first: int, stop: int) -> None:
    for ore in range(first, stop):
        if player.ore[ore] > 0:
            sell(state, player, ore, player.ore[ore])


def sell(state: State, player: Player, ore: int, tenths: float) -> None:
    earnings = worth_of(state, ore, tenths)
    player.ore[ore] -= tenths
    player.money += earnings
    player.ledger.sales += earnings
