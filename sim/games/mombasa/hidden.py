"""What a seat cannot see: the others' starting tiles and plans, until all have chosen.

The card stack and the book supply have no order until they are drawn.
"""

from sim.games.mombasa.rounds import deal_starting_tiles
from sim.games.mombasa.rules import Rules
from sim.games.mombasa.state import NONE, SLOTS, Phase, State, open_slots
from sim.kernel import Rng


def redeal(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    """The rivals' choices are taken back, to be made afresh as they would be, and not at random."""
    tiles = (1 << rules.starting_tiles_count) - 1 & ~state.players[seat].tiles_dealt
    for rival in range(rules.players):
        player = state.players[rival]
        if rival != seat and state.phase == Phase.STARTING:
            tiles = deal_starting_tiles(state, rules, rival, tiles, rng)
        elif rival != seat and state.phase == Phase.PLANNING:
            player.to_plan, player.is_done = open_slots(rules, player), False
            for slot in range(SLOTS):
                player.slots[slot] = NONE
