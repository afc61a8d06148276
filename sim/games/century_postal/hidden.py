"""What a seat cannot see: the others' orders for this turn.

The decks have no order until they are drawn, and whether orders arrive is drawn as they are opened.
"""

from sim.games.century_postal.orders import begin_orders, skip_needless_lines
from sim.games.century_postal.rules import Rules
from sim.games.century_postal.state import State
from sim.kernel import GAME_OVER, Rng, clear


def redeal(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    """Tear the orders up. Their owners write them afresh, as they would have, and not at random."""
    for rival in range(rules.players):
        if rival != seat:
            clear(state.post[rival].orders)
    if state.to_move != seat and state.to_move != GAME_OVER:
        begin_orders(state, state.to_move)
        skip_needless_lines(state, rules)
