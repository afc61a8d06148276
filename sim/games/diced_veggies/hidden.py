"""What a seat cannot see: the dice that others have just picked, until everyone has picked."""

from sim.games.diced_veggies.rules import Rules
from sim.games.diced_veggies.state import Phase, State
from sim.kernel import Rng, draw_from


def redeal(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    if state.phase != Phase.DRAFTING:
        return
    for rival in range(state.to_move):
        if rival != seat:
            player = state.players[rival]
            player.pick = draw_from(rng, player.rolled)
            player.rolled[player.pick] += 1  # It stays on the table for now.
