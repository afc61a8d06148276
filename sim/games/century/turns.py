"""A face-to-face turn is one of four actions: Play, Acquire, Rest or Claim."""

from sim.games.century.cards import is_play, list_plays
from sim.games.century.cubes import can_pay, count, cube
from sim.games.century.rules import Rules
from sim.games.century.state import Move, Phase, State
from sim.games.century.table import (
    banked_points,
    claim,
    coin_at,
    cube_points,
    discard,
    gift_to,
    lay_out,
    list_colours,
    most_claims,
    play_card,
    refill_rows,
    rest,
    take,
)
from sim.kernel import GAME_OVER, Luck, Moves, Scores, detail_of, kind_of, move_of, offer, offer_if


def setup(state: State, rules: Rules, luck: Luck) -> None:
    lay_out(state, rules)
    refill_rows(state, rules, luck)
    for seat in range(rules.players):
        state.players[seat].hand |= gift_to(rules, seat)


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    player = state.players[state.to_move]
    if state.phase != Phase.ACTING:
        kind = Move.LEAVE_CUBE if state.phase == Phase.ACQUIRING else Move.DISCARD
        list_colours(player.cubes, kind, moves)
        return
    list_plays(rules, player.hand, player.cubes, moves)
    for place in range(min(state.merchants.length, count(player.cubes) + 1)):
        offer(moves, move_of(Move.ACQUIRE, place))
    offer(moves, Move.REST)  # Ruling: with nothing played, it is a pass.
    for place in range(state.points.length):
        cost = rules.cost[state.points.cards[place]]
        offer_if(can_pay(player.cubes, cost), moves, move_of(Move.CLAIM, place))


def play_move(state: State, rules: Rules, move: int, luck: Luck) -> None:
    player, kind, detail = state.players[state.to_move], kind_of(move), detail_of(move)
    if is_play(move):
        play_card(player, rules, move)
    elif kind == Move.ACQUIRE:
        state.phase, state.acquiring, state.cubes_left = Phase.ACQUIRING, detail, 0
    elif kind == Move.LEAVE_CUBE:
        leave_cube(state, detail)
    elif kind == Move.REST:
        rest(player, player.played)
    elif kind == Move.CLAIM:
        claim(state, rules, player, detail, coin_at(state, detail))
    else:
        discard(player, cube(detail))

    if state.phase == Phase.ACQUIRING:
        if state.cubes_left < state.acquiring:
            return
        take_merchant(state)
    if state.phase == Phase.ACQUIRING or kind == Move.CLAIM:
        refill_rows(state, rules, luck)
    end_turn(state, rules)


def leave_cube(state: State, colour: int) -> None:
    state.players[state.to_move].cubes -= cube(colour)
    state.lying_on[state.cubes_left] += cube(colour)
    state.cubes_left += 1


def take_merchant(state: State) -> None:
    """With the cubes on it. The cards to its right carry theirs along."""
    player, last = state.players[state.to_move], state.merchants.length - 1
    player.hand += 1 << take(state.merchants, state.acquiring)
    player.cubes += state.lying_on[state.acquiring]
    for place in range(state.acquiring, last):
        state.lying_on[place] = state.lying_on[place + 1]
    state.lying_on[last] = 0


def end_turn(state: State, rules: Rules) -> None:
    """Once the caravan is down to its limit. The last round is played out."""
    if count(state.players[state.to_move].cubes) > rules.caravan_limit:
        state.phase = Phase.DISCARDING
        return
    state.phase = Phase.ACTING
    if state.to_move + 1 < rules.players:
        state.to_move += 1
    elif most_claims(state, rules) >= rules.goal:
        state.to_move = GAME_OVER
    else:
        state.to_move = 0
        state.round += 1


def score(state: State, rules: Rules, scores: Scores) -> None:
    """Of tied players, the one who moved last wins."""
    for seat in range(rules.players):
        player = state.players[seat]
        scores.points[seat] = banked_points(player, rules) + cube_points(player.cubes, rules)
        scores.tie_break[seat][0] = seat
