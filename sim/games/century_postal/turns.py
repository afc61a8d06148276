"""A postal turn: every seat seals its orders, and then the referee carries them all out."""

from sim.games.century.cards import NONE
from sim.games.century.table import lay_out, most_claims, refill_rows
from sim.games.century_postal.actions import (
    close_account,
    hand_over_pot,
    open_orders,
    pay_for_card,
    take_turn,
)
from sim.games.century_postal.auctions import hold_auctions
from sim.games.century_postal.orders import begin_orders, skip_needless_lines, write
from sim.games.century_postal.rules import Rules, Tie
from sim.games.century_postal.state import (
    Ending,
    Phase,
    State,
    points_of,
    position_of,
    seat_in_order,
)
from sim.kernel import GAME_OVER, Luck, Scores
from sim.kernel.records import clear


def setup(state: State, rules: Rules, luck: Luck) -> None:
    lay_out(state, rules)
    if not rules.coins:
        state.gold = state.silver = 0
    refill_rows(state, rules, luck)
    for seat in range(rules.players):
        state.post[seat].due.card = NONE
    begin_orders(state, 0)
    state.draft.phase = Phase.PLAYING  # Nothing is owed yet.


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
