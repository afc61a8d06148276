"""What a seat cannot see: the abilities of the others' cards, and what they mean to play next."""

from sim.games.ores.rules import ABILITIES, LEVELS, Rules
from sim.games.ores.state import Player, State
from sim.kernel import Rng, below


def redeal(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    """Money is public, so each rival keeps as many cards of each level as they held."""
    for rival in range(rules.players):
        if rival != seat:
            state.players[rival].run = 0
            for level in range(LEVELS):
                if state.players[rival].held[level] > 0:
                    share_out(state.players[rival], level, rng)


def share_out(player: Player, level: int, rng: Rng) -> None:
    """Cards are chosen and not dealt, so a lopsided hand is likelier than an even one.

    From a random ability on, each takes a random part of what is left.
    """
    left, ability = player.held[level], below(rng, ABILITIES)
    for _ in range(ABILITIES - 1):
        player.hand[ability][level] = below(rng, left + 1) if left > 0 else 0
        left -= player.hand[ability][level]
        ability = ability + 1 if ability + 1 < ABILITIES else 0
    player.hand[ability][level] = left
