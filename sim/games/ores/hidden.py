"""What a seat cannot see: which rival holds which card, and what they mean to play next."""

from sim.games.ores.rules import ABILITIES, LEVELS, Rules
from sim.games.ores.state import Player, State
from sim.kernel import Rng, below


def redeal(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    """The supply shows what the rivals hold between them, and money shows each one's levels.

    So one rival gathers all their cards of a level, and deals the others as many as they had.
    """
    dealer = (seat + 1 + below(rng, rules.players - 1)) % rules.players
    for rival in range(rules.players):
        if rival != seat:
            state.players[rival].run = 0
    for level in range(LEVELS):
        for rival in range(rules.players):
            if rival != seat and rival != dealer and state.players[rival].held[level] > 0:
                gather(state.players[dealer], state.players[rival], level)
        for rival in range(rules.players):
            if rival != seat and rival != dealer and state.players[rival].held[level] > 0:
                deal(state.players[dealer], state.players[rival], level, rng)


def gather(dealer: Player, player: Player, level: int) -> None:
    for ability in range(ABILITIES):
        dealer.hand[ability][level] += player.hand[ability][level]
        player.hand[ability][level] = 0


def deal(dealer: Player, player: Player, level: int, rng: Rng) -> None:
    """Cards are chosen and not drawn, so a lopsided hand is likelier than an even one.

    From a random ability on, the player gets any number that leaves enough to fill their hand.
    """
    lacking, later, ability = player.held[level], 0, below(rng, ABILITIES)
    for each in range(ABILITIES):
        later += dealer.hand[each][level]
    for _ in range(ABILITIES):
        copies = dealer.hand[ability][level]
        later -= copies
        fewest, most = max(lacking - later, 0), min(lacking, copies)
        count = fewest + below(rng, most - fewest + 1) if most > fewest else fewest
        player.hand[ability][level] = count
        dealer.hand[ability][level] -= count
        lacking -= count
        ability = ability + 1 if ability + 1 < ABILITIES else 0
