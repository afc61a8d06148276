"""What a seat cannot see: the faces of the others' cards and of the exotic tulip pile.

The futures pile needs no redeal. Everyone knows what it holds, and it has no order until drawn.
"""

from sim.games.tulpenmania.rules import BACKS, KINDS, Rules
from sim.games.tulpenmania.state import Player, State
from sim.kernel import Rng, draw_from


def redeal(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    """Backs are public, so each rival gets back as many cards of each back as they held."""
    for rival in range(rules.players):
        if rival != seat:
            return_hand(state, state.players[rival])
    for rival in range(rules.players):
        if rival != seat:
            deal_hand(state, state.players[rival], rng)


def return_hand(state: State, player: Player) -> None:
    for kind in range(KINDS):
        player.hand[kind] = 0
        for back in range(BACKS):
            state.pile[back][kind] += player.hand_by_back[back][kind]
            player.hand_by_back[back][kind] = 0


def deal_hand(state: State, player: Player, rng: Rng) -> None:
    for back in range(BACKS):
        for _ in range(player.backs[back]):
            kind = draw_from(rng, state.pile[back])
            player.hand[kind] += 1
            player.hand_by_back[back][kind] += 1
