"""What a seat cannot see: the discards and prices that others have chosen and not yet shown.

The bag needs no redeal. Everyone knows what it holds, and it has no order until drawn.
"""

from sim.games.isle_of_skye.rules import DRAWN, Rules
from sim.games.isle_of_skye.state import Fate, Phase, Player, State, count_offers, next_to_price
from sim.games.isle_of_skye.turns import highest_price
from sim.kernel import Rng, below, roll


def redeal(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    if state.phase == Phase.PRICING:
        for rival in range(rules.players):
            if rival != seat and count_offers(state.players[rival], Fate.DISCARDED):
                choose_afresh(state.players[rival], rules, rng)


def choose_afresh(player: Player, rules: Rules, rng: Rng) -> None:
    """Any legal prices may come, and low ones more often, as they do at a table."""
    priced = count_offers(player, Fate.FOR_SALE)
    for place in range(DRAWN):
        player.offers[place].fate, player.offers[place].price = Fate.UNDECIDED, 0
    player.offers[below(rng, DRAWN)].fate = Fate.DISCARDED
    for _ in range(priced):
        choices = highest_price(player, rules) - rules.least_price + 1
        offer = player.offers[next_to_price(player)]
        offer.fate, offer.price = Fate.FOR_SALE, rules.least_price + below(rng, roll(rng, choices))
