"""The draft, in a turn or a battle: roll the Drafting dice, then re-roll all, any or none."""

from sim.games.busy_bees.rules import FLOWERS, Rules
from sim.games.busy_bees.state import Move, State
from sim.kernel import Luck, Moves, Rng, below, move_of, offer

NO_DICE = 0  # The first handful.


def start_draft(state: State, rules: Rules, seat: int, luck: Luck) -> None:
    state.to_move, state.turn.rerolls_left = seat, rules.rerolls
    state.players[seat].draft = roll_the_rest(rules, NO_DICE, luck.seat[seat])


def list_rerolls(state: State, rules: Rules, moves: Moves) -> None:
    draft = state.players[state.to_move].draft
    offer(moves, move_of(Move.KEEP, draft))
    if state.turn.rerolls_left > 0:
        handful = rules.handfuls[draft]
        for index in range(handful.keeps_count):
            offer(moves, move_of(Move.REROLL, handful.keeps[index]))


def reroll(state: State, rules: Rules, kept: int, rng: Rng) -> bool:
    """Says whether the draft is over."""
    player = state.players[state.to_move]
    keeps_all = kept == player.draft
    player.draft, player.was_chased = roll_the_rest(rules, kept, rng), False
    state.turn.rerolls_left = 0 if keeps_all else state.turn.rerolls_left - 1
    return state.turn.rerolls_left == 0


def roll_the_rest(rules: Rules, handful: int, rng: Rng) -> int:
    while handful < rules.first_draft:
        handful = rules.handfuls[handful].plus[below(rng, FLOWERS)]
    return handful
