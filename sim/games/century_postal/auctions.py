"""The referee settles steps 4 and 4a: the merchant cards, the burn and the Spice Pot."""

from sim.games.century.cards import NONE
from sim.games.century.cubes import count
from sim.games.century.table import take
from sim.games.century_postal.rules import EmptyDeck, Rules
from sim.games.century_postal.state import State, seat_in_order
from sim.kernel import copy_record
from sim.kernel.bits import includes

POT = -1  # As a lot, beside the places in the row.


def hold_auctions(state: State, rules: Rules) -> None:
    auction = state.auction
    copy_record(auction.row, state.merchants)
    auction.tied, auction.burned, auction.pot = 0, False, state.pot
    if state.round == 1:
        give_gifts(state, rules)
    sold = sell_named_cards(state, rules) + deal_unspecified_cards(state, rules)
    if sold == 0:
        burn(state, rules)
    if rules.empty_deck == EmptyDeck.RESHUFFLE_BURNED and state.merchants.deck == 0:
        state.merchants.deck, state.burned = state.burned, 0
    sell_pot(state, rules)


def give_gifts(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        if rules.gift[seat] > 0:
            award(state, seat, rules.gift[seat] - 1, rules.gift_price)


def award(state: State, seat: int, card: int, price: int) -> None:
    state.post[seat].due.card, state.post[seat].due.price = card, price


def top_bid(state: State, rules: Rules, lot: int) -> tuple[int, int]:
    """The winner, who is NONE after a tie, and the bid. Whoever has won a card is out."""
    winner, top = NONE, 0
    for seat in range(rules.players):
        post = state.post[seat]
        bid = post.orders.bids.pot if lot == POT else post.orders.bids.cards[lot]
        if post.due.card == NONE and bid >= top:
            winner, top = seat if bid > top else NONE, bid
    return winner, top


def sell_named_cards(state: State, rules: Rules) -> int:
    """From left to right, each for its winner's own bid. Gives the number sold."""
    sold = 0
    for place in range(state.merchants.length):
        winner, bid = top_bid(state, rules, place)
        if winner != NONE:
            award(state, winner, take(state.merchants, place), bid)
            sold += 1
        elif bid > 0:
            state.auction.tied |= 1 << place
            state.tied_cards += 1
    return sold


def deal_unspecified_cards(state: State, rules: Rules) -> int:
    """In Claim Order, each taker gets the leftmost card left. Gives the number dealt."""
    row, place, dealt = state.merchants, 0, 0
    withheld = 0 if rules.tied_card_is_dealt else state.auction.tied
    for position in range(rules.players):
        seat = seat_in_order(state, rules, position)
        while place < row.length and (row.cards[place] == NONE or includes(withheld, place)):
            place += 1
        post = state.post[seat]
        if post.orders.bids.takes_unspecified and post.due.card == NONE and place < row.length:
            award(state, seat, take(row, place), rules.unspecified_price)
            dealt += 1
    return dealt


def burn(state: State, rules: Rules) -> None:
    row = state.merchants
    if row.length > 0 and (row.deck != 0 or rules.empty_deck != EmptyDeck.ROW_SHRINKS):
        state.burned += 1 << take(row, 0)
        state.auction.burned = True


def sell_pot(state: State, rules: Rules) -> None:
    """Its cubes are set aside for the winner, even if there are none."""
    state.stocked_pots += count(state.pot) > 0
    winner, bid = top_bid(state, rules, POT)
    if winner != NONE:
        due = state.post[winner].due
        due.has_pot, due.cubes, due.price = True, state.pot, bid
        state.pot = 0
