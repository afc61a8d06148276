"""Drafting seeds and labourers: roll, then pick for your own tray and your neighbours' in turn."""

from sim.games.diced_veggies.moves import pick_of
from sim.games.diced_veggies.rules import CROPS, FACES, Face, Rules
from sim.games.diced_veggies.state import Phase, Player, State, is_own_pick, tray_held_by
from sim.kernel import Luck, Moves, below, offer_if


def begin_draft(state: State, rules: Rules, luck: Luck) -> None:
    for die in range(rules.tray_size):
        first_face = Face.CORN if die < rules.crop_dice else Face.PLANTER
        for seat in range(rules.players):
            state.players[seat].rolled[first_face + below(luck.seat[seat], CROPS)] += 1
    for seat in range(rules.players):
        state.players[seat].ledger.sellers_rolled += state.players[seat].rolled[Face.SELLER]
    state.phase, state.picks_made = Phase.DRAFTING, 0
    state.drafts += 1


def list_picks(state: State, moves: Moves) -> None:
    rolled, is_kept = state.players[state.to_move].rolled, is_own_pick(state)
    for face in range(FACES):
        offer_if(rolled[face] > 0, moves, pick_of(face, is_kept))


def fill_trays(state: State, rules: Rules) -> None:
    """Once all have picked, each die goes into the tray in front of its picker."""
    for seat in range(rules.players):
        picker = state.players[seat]
        picker.rolled[picker.pick] -= 1
        state.players[tray_held_by(state, rules, seat)].tray[picker.pick] += 1
    state.picks_made += 1
    if state.picks_made == rules.tray_size:
        state.phase = Phase.PLANTING


def empty_tray(player: Player) -> None:
    for crop in range(CROPS):
        player.ledger.dice_unused += player.tray[crop]
    for face in range(FACES):
        player.tray[face] = 0
