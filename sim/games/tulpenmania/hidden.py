"""What a seat cannot see: the faces of the others' cards and of the exotic tulip pile.

The futures pile needs no redeal. Everyone knows what it holds, and it has no order until drawn.
"""

from sim.games.tulpenmania.rules import BACKS, KINDS, Rules
from sim.games.tulpenmania.state import SEATS, State
from sim.kernel import Rng, draw_from, total


def redeal(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    """Backs are public, so each rival gets back as many cards of each back as they held."""
    for back in range(BACKS):
        held = 0  # A byte for each rival's count.
        for rival in range(rules.players):
            if rival != seat:
                held |= return_cards(state, rival, back) << 8 * rival
        for rival in range(SEATS):
            for _ in range(held >> 8 * rival & 255):
                kind = draw_from(rng, state.pile[back])
                state.players[rival].hand[kind] += 1
                state.players[rival].hand_by_back[back][kind] += 1


def return_cards(state: State, seat: int, back: int) -> int:
    """Put a seat's cards of one back into the pile, and say how many there were."""
    player = state.players[seat]
    cards = player.hand_by_back[back]
    count = total(cards)
    for kind in range(KINDS):
        state.pile[back][kind] += cards[kind]
        player.hand[kind] -= cards[kind]
        cards[kind] = 0
    return count
