"""What a seat cannot see: whether those who have just chosen will draw or stop.

Bags and the deck need no redeal. Everyone knows what they hold, and they have no order until drawn.
"""

from sim.games.quacks.brewing import limit_of, may_draw, may_stop
from sim.games.quacks.chips import Chip, value_of
from sim.games.quacks.rules import Rules
from sim.games.quacks.state import Phase, Player, State
from sim.kernel import Rng, below

RISK_THAT_STOPS = 2  # Our guess: a rival's chance of stopping is this many times their risk.


def redeal(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    if state.phase != Phase.CHOOSE:
        return
    for turn in range(state.turns_taken - 1):
        rival = (state.start_player + turn) % rules.players
        player = state.players[rival]
        if rival != seat and not player.pot.has_stopped and may_draw(player):
            danger = RISK_THAT_STOPS * chips_that_explode(state, rules, player)
            dares = below(rng, player.bag.size) >= danger
            player.pot.will_draw = dares or not may_stop(player)


def chips_that_explode(state: State, rules: Rules, player: Player) -> int:
    """How many of the chips in the bag would."""
    room, count = limit_of(state, rules, player.pot) - player.pot.whites, 0
    for chip in range(Chip.WHITE_1, Chip.WHITE_3 + 1):
        count += player.bag.count[chip] * (value_of(chip) > room)
    return count
