"""Set-up, a turn and the score."""

from sim.games.birds.actions import (
    buy_dice,
    buy_token,
    list_pairs,
    list_purchases,
    may_pass,
    use_pair,
)
from sim.games.birds.rounds import begin_round, end_turn
from sim.games.birds.rules import Pool, Rules
from sim.games.birds.state import Move, State, pools_in_play
from sim.kernel import GAME_OVER, Luck, Moves, Scores, detail_of, kind_of, offer_if
from sim.kernel.bits import lowest, without_lowest


def setup(state: State, rules: Rules, luck: Luck) -> None:
    for seat in range(rules.players):
        state.players[seat].influence = rules.starting_influence[seat]
        state.players[seat].owns[Pool.D6] = True
    state.token_holder, state.token_is_on_board = 0, True
    begin_round(state, rules, luck)


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    player = state.players[state.to_move]
    if state.may_spend:
        list_purchases(state, rules, moves)
        return
    offer_if(may_pass(player, rules), moves, Move.PASS)
    pools = pools_in_play(player)
    while pools:
        list_pairs(state, rules, lowest(pools), moves)
        pools = without_lowest(pools)


def play_move(state: State, rules: Rules, move: int, luck: Luck) -> None:
    player, kind = state.players[state.to_move], kind_of(move)
    state.may_spend = False
    if kind == Move.PASS:
        state.skipped += 1
    elif kind == Move.BUY_DICE:
        buy_dice(state, rules, detail_of(move))
    elif kind == Move.BUY_TOKEN:
        buy_token(state)
    elif kind != Move.SAVE:
        use_pair(state, rules, move)
    if player.spaces == rules.spaces:
        state.to_move = GAME_OVER
    elif not state.may_spend:
        end_turn(state, rules, luck)


def score(state: State, rules: Rules, scores: Scores) -> None:
    """Only the winner has moved every space. The rulebook does not rank the others."""
    for seat in range(rules.players):
        scores.points[seat] = state.players[seat].spaces
