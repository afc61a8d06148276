"""Setting up, and how a round begins and ends."""

from sim.games.isle_of_skye.rules import (
    DRAWN,
    GOALS,
    MOST_TILES,
    SIDES,
    SLOTS,
    Feature,
    Rules,
    Slot,
)
from sim.games.isle_of_skye.scoring import score_round, score_the_end
from sim.games.isle_of_skye.state import Fate, Phase, State
from sim.games.isle_of_skye.territory import linked_count
from sim.kernel import GAME_OVER, Luck, Rng, below, left_of
from sim.kernel.bits import includes


def draw_goals(state: State, rules: Rules, rng: Rng) -> None:
    taken = 0
    for slot in range(SLOTS):
        wanted = int(Slot.DRAWN)
        for goal in range(GOALS):
            if rules.scoring_tiles[goal].slot == slot:
                wanted = slot
        goal = below(rng, GOALS)
        while rules.scoring_tiles[goal].slot != wanted or includes(taken, goal):
            goal = below(rng, GOALS)
        state.goals[slot] = goal  # type: ignore[call-overload]
        taken |= 1 << goal


def fill_bag(state: State, rules: Rules, rng: Rng) -> None:
    for tile in range(1, rules.tiles_in_play):
        is_known = rules.faces[tile * SIDES].edges != 0
        design = tile if is_known else MOST_TILES + below(rng, rules.lenders)
        state.in_bag[tile], state.first_face[tile] = True, design * SIDES


def begin_round(state: State, rules: Rules, luck: Luck) -> None:
    for seat in range(rules.players):
        take_income(state, rules, seat)
        for place in range(DRAWN):
            offer = state.players[seat].offers[place]
            offer.tile, offer.fate = draw_tile(state, luck.seat[seat]), Fate.UNDECIDED
            offer.price = 0
    state.phase, state.to_move = Phase.PRICING, state.start_player


def take_income(state: State, rules: Rules, seat: int) -> None:
    player, ahead = state.players[seat], 0
    for rival in range(rules.players):
        ahead += state.players[rival].points > player.points
    catch_up = ahead * rules.schedule[state.round - 1].catch_up
    whisky = rules.whisky_gold * linked_count(player.territory, Feature.WHISKY)
    player.gold += rules.castle_gold + whisky + catch_up
    player.ledger.income += rules.castle_gold + whisky + catch_up
    player.ledger.catch_up += catch_up


def draw_tile(state: State, rng: Rng) -> int:
    """Naming tiles until one is there gives bags that differ a little nearly the same draws."""
    tile = below(rng, MOST_TILES)
    while not state.in_bag[tile]:
        tile = below(rng, MOST_TILES)
    state.in_bag[tile] = False
    return tile


def end_round(state: State, rules: Rules, luck: Luck) -> None:
    score_round(state, rules)
    if state.round == rules.last_round:
        for seat in range(rules.players):
            score_the_end(state.players[seat], rules)
        state.to_move = GAME_OVER
    else:
        state.round += 1
        state.start_player = left_of(rules, state.start_player)
        begin_round(state, rules, luck)
