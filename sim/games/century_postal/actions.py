"""The referee carries out steps 1 to 3: payments, Play and Claim, and Rest."""

from sim.games.century.cards import NONE, is_play
from sim.games.century.cubes import cheapest, count, trimmed
from sim.games.century.table import claim, coin_at, discard, play_card, rest
from sim.games.century_postal.rules import LimitApplies, Rules
from sim.games.century_postal.state import Choice, Move, State, card_price, rest_fee
from sim.kernel import Rng, clear, copy_record, uniform


def open_orders(state: State, rules: Rules, seat: int, rng: Rng) -> None:
    post, rate = state.post[seat], rules.nmr_rate[seat]
    clear(post.report)
    if rules.missed_turn[seat] == state.round or (rate > 0 and uniform(rng) < rate):
        miss_turn(state, rules, seat)
    copy_record(post.report.bids, post.orders.bids)


def miss_turn(state: State, rules: Rules, seat: int) -> None:
    """A free Rest and no bids. Ruling: a card is paid for with the lowest cubes, then points."""
    post = state.post[seat]
    orders = post.orders
    clear(orders)
    orders.payment = cheapest(state.players[seat].cubes, card_price(post.due))
    orders.choices[0].play, orders.choices[0].claim = Move.NO_PLAY, NONE
    orders.choice_count = 1
    orders.rests = post.report.missed = True
    post.ledger.missed_turns += 1


def pay_for_card(state: State, seat: int) -> None:
    """Cubes go into the pot, and points do not."""
    player, post = state.players[seat], state.post[seat]
    cubes = post.report.cubes_paid = post.orders.payment
    points = card_price(post.due) - count(cubes)
    player.cubes -= cubes
    state.pot += cubes
    player.spent += points
    post.ledger.cubes_for_cards += count(cubes)
    post.ledger.points_for_cards += points
    if post.due.card != NONE:
        player.hand += 1 << post.due.card


def hand_over_pot(state: State, rules: Rules, seat: int) -> None:
    player, post = state.players[seat], state.post[seat]
    player.spent += post.due.price
    player.cubes += post.due.cubes
    throw_away(state, seat, post.orders.pot_discards)
    if rules.pot_includes_new_payments:
        add_new_payments(state, rules, seat)
    post.ledger.pots += 1
    post.ledger.points_for_pots += post.due.price
    post.ledger.cubes_from_pots += count(post.due.cubes)


def add_new_payments(state: State, rules: Rules, seat: int) -> None:
    """The winner's orders could not count on these cubes, so they are the ones that may not fit."""
    player, cubes = state.players[seat], state.pot
    room = max(rules.caravan_limit - count(player.cubes), 0)
    player.cubes += cubes
    state.post[seat].due.cubes += cubes
    state.pot = 0
    if rules.limit_applies == LimitApplies.AFTER_EACH_GAIN:
        throw_away(state, seat, cubes - trimmed(cubes, room))


def close_account(state: State, seat: int) -> None:
    post = state.post[seat]
    copy_record(post.report.received, post.due)
    clear(post.due)
    post.due.card = NONE


def take_turn(state: State, rules: Rules, seat: int) -> None:
    player, report = state.players[seat], state.post[seat].report
    choice, played_before = first_open_choice(state, seat), player.played
    report.play, report.claimed = choice.play, NONE
    if is_play(choice.play):
        play_card(player, rules, choice.play)
    if choice.claim != NONE:
        report.claimed = state.points.cards[choice.claim]
        report.coin = coin_at(state, place_for_coin(state, rules, choice.claim))
        claim(state, rules, player, choice.claim, report.coin)
    kept = trimmed(
        player.cubes - choice.discards, rules.caravan_limit
    )  # By default, the lowest go.
    throw_away(state, seat, player.cubes - kept)
    if state.post[seat].orders.rests:
        take_rest(state, rules, seat, player.played if rules.rest_recovers_play else played_before)


def first_open_choice(state: State, seat: int) -> Choice:
    """There always is one: see `orders.needs_fallback`."""
    post, lost = state.post[seat], 0
    choices = post.orders.choices
    while choices[lost].claim != NONE and state.points.cards[choices[lost].claim] == NONE:
        lost += 1
    post.report.choices_lost = lost
    post.ledger.claims_lost += lost > 0
    return choices[lost]


def place_for_coin(state: State, rules: Rules, place: int) -> int:
    gaps = 0
    if rules.cards_slide:
        for left in range(place):
            gaps += state.points.cards[left] == NONE
    return place - gaps


def throw_away(state: State, seat: int, cubes: int) -> None:
    discard(state.players[seat], cubes)
    state.post[seat].report.discards += cubes


def take_rest(state: State, rules: Rules, seat: int, cards: int) -> None:
    """Rulings: only a Play or Claim that came off makes it paid. With no cards it is ignored."""
    player, post = state.players[seat], state.post[seat]
    if cards == 0:
        return
    rest(player, cards)
    post.report.rested = True
    if is_play(post.report.play) or post.report.claimed != NONE:
        fee = post.report.fee = rest_fee(state, rules, seat)
        player.spent += fee
        post.paid_rests += 1
        post.ledger.rest_fees += fee
