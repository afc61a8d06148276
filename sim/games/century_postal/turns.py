"""A postal turn: every seat seals its orders, and then the referee carries them all out."""

from sim.games.century.cards import NONE, list_plays
from sim.games.century.table import lay_out, list_colours, most_claims, refill_rows
from sim.games.century_postal.actions import (
    close_account,
    hand_over_pot,
    open_orders,
    pay_for_card,
    take_turn,
)
from sim.games.century_postal.auctions import hold_auctions
from sim.games.century_postal.orders import (
    begin_orders,
    is_idle,
    list_bids,
    list_claims,
    skip_needless_lines,
    write,
)
from sim.games.century_postal.rules import Rules, Tie
from sim.games.century_postal.state import (
    Ending,
    Move,
    Phase,
    State,
    hand_to_play,
    points_of,
    position_of,
    seat_in_order,
)
from sim.kernel import GAME_OVER, Luck, Moves, Scores, clear, move_of, offer


def setup(state: State, rules: Rules, luck: Luck) -> None:
    lay_out(state, rules)
    if not rules.coins:
        state.gold = state.silver = 0
    refill_rows(state, rules, luck)
    for seat in range(rules.players):
        state.post[seat].due.card = NONE
    begin_orders(state, 0)
    state.draft.phase = Phase.PLAYING  # Nothing is owed yet.


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    seat, draft = state.to_move, state.draft
    if draft.phase == Phase.PAYING:
        list_colours(draft.cubes, Move.PAY_CUBE, moves)
        offer(moves, Move.PAY_POINTS)
    elif draft.phase == Phase.PLAYING:
        list_plays(rules, hand_to_play(state, seat), draft.cubes, moves)
        offer(moves, Move.NO_PLAY)
    elif draft.phase == Phase.CLAIMING:
        list_claims(state, rules, moves)
    elif draft.phase == Phase.RESTING:
        offer(moves, Move.FREE_REST if is_idle(state.post[seat].orders) else Move.PAID_REST)
        offer(moves, Move.NO_REST)
    elif draft.phase == Phase.BIDDING:
        list_bids(state, rules, moves)
    elif draft.phase == Phase.BIDDING_FOR_POT:
        for amount in range(rules.min_pot_bid, rules.max_pot_bid + 1):
            offer(moves, move_of(Move.BID_FOR_POT, amount))
        offer(moves, Move.NO_POT_BID)
    else:
        list_colours(draft.cubes, Move.DISCARD, moves)


def play_move(state: State, rules: Rules, move: int, luck: Luck) -> None:
    write(state, rules, move)
    while True:
        skip_needless_lines(state, rules)
        if state.draft.phase != Phase.SEALED:
            return
        state.post[state.to_move].orders.is_sealed = True
        seat = next_to_write(state, rules)
        if seat == NONE:
            referee_turn(state, rules, luck)
            if state.to_move == GAME_OVER:
                return
            seat = seat_in_order(state, rules, 0)
        begin_orders(state, seat)


def next_to_write(state: State, rules: Rules) -> int:
    for position in range(rules.players):
        seat = seat_in_order(state, rules, position)
        if not state.post[seat].orders.is_sealed:
            return seat
    return NONE


def referee_turn(state: State, rules: Rules, luck: Luck) -> None:
    for seat in range(rules.players):
        open_orders(state, rules, seat, luck.table)
        pay_for_card(state, seat)
    for position in range(rules.players):
        seat = seat_in_order(state, rules, position)
        if state.post[seat].due.has_pot:
            hand_over_pot(state, rules, seat)
        close_account(state, seat)
        take_turn(state, rules, seat)

    if most_claims(state, rules) >= rules.goal:
        state.to_move, state.ending = GAME_OVER, Ending.LAST_CARD_CLAIMED
    elif state.round == rules.last_turn:
        state.to_move, state.ending = GAME_OVER, Ending.TURN_CAP
    else:
        hold_auctions(state, rules)
        state.round += 1
    refill_rows(state, rules, luck)
    for seat in range(rules.players):
        clear(state.post[seat].orders)


def score(state: State, rules: Rules, scores: Scores) -> None:
    for seat in range(rules.players):
        scores.points[seat] = points_of(state, rules, seat)
        if rules.tie == Tie.LAST_IN_CLAIM_ORDER:
            scores.tie_break[seat][0] = position_of(state, rules, seat)
        elif rules.tie == Tie.HIGHEST_SEAT:
            scores.tie_break[seat][0] = seat
