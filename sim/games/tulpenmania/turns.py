"""Set-up, a turn and the score. On your turn you bid, pay or walk away, plant and sell."""

from sim.games.tulpenmania.market import add_to_history, set_prices, survey_pool
from sim.games.tulpenmania.rules import (
    BACKS,
    FACES,
    KINDS,
    LINE,
    Opening,
    Rules,
    TokensLeave,
)
from sim.games.tulpenmania.state import (
    MATURE,
    SEATS,
    Ending,
    Move,
    Phase,
    State,
    batch_of,
    cost_of_card,
    cost_of_turn,
    kinds_in,
    plantable,
    sale_of,
)
from sim.games.tulpenmania.weeks import (
    announce_last_week,
    begin_turn,
    end_turn,
    reclaim_tokens,
    take_top_card,
    turn_up_contract,
    uncover_next_back,
)
from sim.kernel import (
    Luck,
    Moves,
    Rng,
    Scores,
    detail_of,
    draw_from,
    kind_of,
    left_of,
    move_of,
    offer,
    offer_each,
    offer_if,
)
from sim.kernel.bits import lowest, without_lowest


def setup(state: State, rules: Rules, luck: Luck) -> None:
    for card in range(rules.futures_count):
        state.futures_pile[card] = 1
    for place in range(LINE):
        state.line[place].card = draw_from(luck.table, state.futures_pile)
    turn_up_contract(state, luck.table)

    for back in range(BACKS):
        for kind in range(KINDS):
            state.pile[back][kind] = rules.tulips[kind].copies[back]
    state.cards_left = rules.cards
    uncover_next_back(state)
    set_prices(state, rules)

    for seat in range(rules.players):
        state.players[seat].money = rules.starting_money[seat]
        state.players[seat].tokens = rules.tokens
        state.order[seat] = seat
    for _ in range(rules.starting_cards):
        for seat in range(rules.players):
            take_top_card(state, seat, luck.seat[seat])
    begin_turn(state, rules)


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    if state.phase == Phase.ACTING:
        list_actions(state, rules, moves)
    elif state.phase == Phase.PAYING:
        offer(moves, Move.WALK_AWAY)
        if cost_of_turn(state, rules, state.to_move) <= state.players[state.to_move].money:
            offer(moves, Move.PAY)
    else:
        list_bids(state, moves)


def list_bids(state: State, moves: Moves) -> None:
    """No total may equal a rival's. Ruling: it may jump over one, and several may have none."""
    bids, taken = state.line[state.turn.bidding_on].bids, 0
    for seat in range(SEATS):
        taken |= 1 << bids[seat]
    taken >>= bids[state.to_move]  # Now a bit for each number of tokens that would tie.
    offer(moves, Move.NO_BID)
    for tokens in range(1, state.turn.may_place + 1):
        offer_if(taken >> tokens & 1 == 0, moves, move_of(Move.BID, tokens))


def list_actions(state: State, rules: Rules, moves: Moves) -> None:
    """Any or all of the three, once each, in any order."""
    player, turn = state.players[state.to_move], state.turn
    offer(moves, Move.END_TURN)
    if not turn.has_planted:
        offer_each(moves, Move.PLANT, plantable(state))
    for_sale = 0 if turn.has_sold else kinds_in(player.planted)
    while for_sale:
        kind, for_sale = lowest(for_sale), without_lowest(for_sale)
        for count in range(1, player.planted[kind] + 1):
            offer(moves, sale_of(kind, count))
    if not turn.has_drawn and state.cards_left > 0 and cost_of_card(state, rules) <= player.money:
        offer(moves, Move.DRAW)


def play_move(state: State, rules: Rules, move: int, luck: Luck) -> None:
    kind, turn_is_over = kind_of(move), False
    if kind == Move.NO_BID or kind == Move.BID:
        turn_is_over = place_tokens(state, rules, detail_of(move))
    elif kind == Move.PAY:
        pay_rivals(state, rules)
    elif kind == Move.WALK_AWAY:
        state.players[state.to_move].ledger.walked_away += 1
        turn_is_over = True
    elif kind == Move.PLANT:
        plant(state, rules, detail_of(move))
    elif kind == Move.SELL:
        sell(state, rules, move)
    elif kind == Move.DRAW:
        find_customer(state, rules, luck.seat[state.to_move])
    else:
        turn_is_over = True
    if turn_is_over:
        if state.phase != Phase.OPENING and rules.tokens_leave == TokensLeave.ON_TURN:
            reclaim_tokens(state, state.to_move)
        end_turn(state, rules, luck.table)


def place_tokens(state: State, rules: Rules, tokens: int) -> bool:
    """Says whether the turn is over: in the opening, or with no token on the mature contract."""
    seat, turn = state.to_move, state.turn
    state.line[turn.bidding_on].bids[seat] += tokens
    state.players[seat].tokens -= tokens
    turn.may_place -= tokens
    turn.bidding_on += 1
    if state.phase == Phase.OPENING and rules.opening == Opening.BY_CONTRACT:
        return True
    if turn.bidding_on < LINE and turn.may_place > 0:
        return False
    if state.phase == Phase.OPENING or state.line[MATURE].bids[seat] == 0:
        return True
    state.phase = Phase.PAYING
    return False


def pay_rivals(state: State, rules: Rules) -> None:
    payer, seat = state.players[state.to_move], state.to_move
    for _ in range(rules.players - 1):
        seat = left_of(rules, seat)
        due, rival = state.line[MATURE].bids[seat] * rules.token_price, state.players[seat]
        payer.money -= due
        rival.money += due
        payer.ledger.paid_to_rivals += due
        rival.ledger.paid_by_rivals += due
    payer.ledger.turns_paid += 1
    state.phase = Phase.ACTING


def plant(state: State, rules: Rules, kind: int) -> None:
    for face in range(FACES):
        state.pool[face] -= rules.tulips[kind].needs[face]
    survey_pool(state, rules)
    player, back = state.players[state.to_move], 0
    while player.hand_by_back[back][kind] == 0:  # No rule tells two cards of a kind apart.
        back += 1
    player.hand_by_back[back][kind] -= 1
    player.hand[kind] -= 1
    player.backs[back] -= 1
    player.hand_size -= 1
    player.planted[kind] += 1
    state.turn.has_planted, state.pace.last_dealing = True, state.round


def sell(state: State, rules: Rules, sale: int) -> None:
    """The whole batch fetches the price found before the sale."""
    player, (kind, count) = state.players[state.to_move], batch_of(sale)
    earnings = count * state.price[kind]
    player.money += earnings
    player.planted[kind] -= count
    player.ledger.sales += earnings
    player.ledger.tulips_sold += count
    add_to_history(state, rules, kind, count)
    state.turn.has_sold, state.pace.last_dealing = True, state.round


def find_customer(state: State, rules: Rules, rng: Rng) -> None:
    player, cost = state.players[state.to_move], cost_of_card(state, rules)
    player.money -= cost
    player.ledger.spent_on_cards += cost
    player.ledger.cards_drawn += 1
    take_top_card(state, state.to_move, rng)
    if state.cards_left == 0:
        announce_last_week(state, Ending.PILE_RAN_OUT)
    state.turn.has_drawn, state.pace.last_dealing = True, state.round


def score(state: State, rules: Rules, scores: Scores) -> None:
    """Ruling: unsold tulips are worth nothing, and tied players share the win."""
    for seat in range(rules.players):
        scores.points[seat] = state.players[seat].money
