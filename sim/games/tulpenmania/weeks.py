"""The weeks, and the end of the game."""

from sim.games.tulpenmania.market import survey_pool
from sim.games.tulpenmania.rules import FACES, LINE, Opening, OpeningWeek, Rules
from sim.games.tulpenmania.state import LAST_FEW, MATURE, SEATS, STALL, Ending, Phase, State
from sim.kernel import GAME_OVER, Rng, below, copy_record, draw_from, left_of, total


def take_top_card(state: State, seat: int, rng: Rng) -> None:
    player = state.players[seat]
    kind = draw_from(rng, state.pile[state.top_back])
    player.hand[kind] += 1
    player.hand_by_back[state.top_back][kind] += 1
    player.backs[state.top_back] += 1
    player.hand_size += 1
    state.cards_left -= 1
    uncover_next_back(state)


def uncover_next_back(state: State) -> None:
    while state.cards_left > 0 and total(state.pile[state.top_back]) == 0:
        state.top_back += 1


def begin_week(state: State, rules: Rules, rng: Rng) -> None:
    roll_dice(state, rules, rng)
    decide_order(state, rules)
    if total(state.line[MATURE].bids) == 0:
        announce_last_week(state, Ending.NO_BIDS)
    state.phase, state.turns_taken = Phase.BIDDING, 0
    state.pace.late_weeks += state.cards_left <= LAST_FEW


def roll_dice(state: State, rules: Rules, rng: Rng) -> None:
    for face in range(FACES):
        state.pool[face] = 0
    contract = rules.futures[state.line[MATURE].card]
    for die in range(contract.count):
        state.pool[rules.dice[contract.colours[die]].side[below(rng, 6)]] += 1
    survey_pool(state, rules)


def decide_order(state: State, rules: Rules) -> None:
    """Most tokens first. Those with none follow, clockwise from the lowest bidder."""
    bids, bidders = state.line[MATURE].bids, 0
    for seat in range(rules.players):
        outbid_by = 0
        for rival in range(SEATS):
            outbid_by += bids[rival] > bids[seat]
        if bids[seat] > 0:
            state.order[outbid_by] = seat
            bidders += 1
    seat = state.order[bidders - 1] if bidders else -1  # Ruling: with no bidder, in seat order.
    for position in range(bidders, rules.players):
        seat = left_of(rules, seat)
        while bids[seat] > 0:
            seat = left_of(rules, seat)
        state.order[position] = seat


def begin_turn(state: State, rules: Rules) -> None:
    state.to_move = state.order[state.turns_taken]
    turn, tokens = state.turn, state.players[state.to_move].tokens
    turn.has_planted = turn.has_sold = turn.has_drawn = False
    if state.phase == Phase.OPENING:
        placed = rules.tokens - tokens
        turn.bidding_on, allowed = state.opening_on, rules.opening_tokens - placed
    else:
        state.phase = Phase.BIDDING
        turn.bidding_on, allowed = MATURE + 1, rules.tokens_a_turn
    turn.may_place = min(allowed, tokens)


def end_turn(state: State, rules: Rules, rng: Rng) -> None:
    state.turns_taken += 1
    is_opening = state.phase == Phase.OPENING
    if is_opening and rules.opening == Opening.BY_CONTRACT:
        open_next_contract(state, rules)
    if state.turns_taken == rules.players:
        state.pace.has_stalled |= state.round - state.pace.last_dealing >= STALL
        if state.round == state.last_week:
            state.to_move = GAME_OVER
            return
        if not is_opening or rules.opening_week == OpeningWeek.DISCARD:
            advance_contracts(state, rules, rng)
        if not is_opening:
            state.round += 1
        begin_week(state, rules, rng)
    begin_turn(state, rules)


def open_next_contract(state: State, rules: Rules) -> None:
    """In our variant of the opening, whoever bids last on one contract starts on the next."""
    if state.turns_taken == rules.players and state.opening_on < LINE - 1:
        state.opening_on, state.turns_taken, seat = state.opening_on + 1, 0, state.to_move
        for position in range(rules.players):
            state.order[position], seat = seat, left_of(rules, seat)


def reclaim_tokens(state: State, seat: int) -> None:
    state.players[seat].tokens += state.line[MATURE].bids[seat]
    state.line[MATURE].bids[seat] = 0


def advance_contracts(state: State, rules: Rules, rng: Rng) -> None:
    for seat in range(rules.players):
        reclaim_tokens(state, seat)
    state.futures_discards[state.line[MATURE].card] = 1
    for place in range(LINE - 1):
        copy_record(state.line[place], state.line[place + 1])
    newest = state.line[LINE - 1]
    newest.card = state.face_up
    for seat in range(SEATS):
        newest.bids[seat] = 0
    turn_up_contract(state, rng)


def turn_up_contract(state: State, rng: Rng) -> None:
    if total(state.futures_pile) == 0:
        for card in range(len(state.futures_pile)):
            state.futures_pile[card] = state.futures_discards[card]
            state.futures_discards[card] = 0
    state.face_up = draw_from(rng, state.futures_pile)


def announce_last_week(state: State, ending: Ending) -> None:
    """The following week is the last. Ruling: the first of the two endings stands."""
    if state.last_week == 0:
        state.last_week, state.ending = state.round + 1, ending
