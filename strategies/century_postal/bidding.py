"""What the merchant cards and the pot would add next turn, and what to bid for them."""

from sim.games.century.cards import NONE, Play, after_play, is_play, way_of
from sim.games.century.cubes import can_pay, trimmed
from sim.games.century.rules import SharedRules
from sim.games.century_postal.rules import Rules
from sim.games.century_postal.state import (
    Move,
    State,
    bid_of,
    cubes_to_play,
    hand_to_play,
    position_of,
)
from sim.kernel import Moves, Rng, is_offered, move_of, uniform
from sim.kernel.bits import lowest, without_lowest
from strategies.century.engine import lasting_worth, yield_of
from strategies.century.outlook import after_claim, all_targets, appraise, claimable, imagine_turn
from strategies.century_postal.knobs import Plans


def value_lots(state: State, rules: Rules, knobs: Plans) -> None:
    """Each by the best next turn with it, against the best without, if its first choice stands."""
    cubes, hand, open = after_first_choice(state, rules, knobs)
    row, pot = state.merchants, int(state.pot)
    imagine_turn(knobs, 1)
    without = 0.0
    for lot in range(-2, row.length):  # With nothing new, with the pot, and with each card.
        cards = hand if lot < 0 else 1 << int(row.cards[lot])
        if lot == -1 and pot == 0:
            knobs.pot_worth = 0.0
            continue
        start = cubes + pot if lot == -1 else cubes
        best = best_ending(knobs, start, open) if lot < 0 else without
        best = best_play(knobs, rules, start, cards, open, best)
        if lot == -2:
            without = best
        elif lot == -1:
            knobs.pot_worth = knobs.pot_liking * (best - without)
        else:
            gain = yield_of(knobs, rules, row.cards[lot])
            later = lasting_worth(knobs, gain) + knobs.freshness * knobs.future * gain
            knobs.card_worth[lot] = knobs.at_once * (best - without) + later
    knobs.unspecified_profit = unspecified_worth(state, rules, knobs) - rules.unspecified_price
    knobs.valued_in = state.round


def after_first_choice(state: State, rules: Rules, knobs: Plans) -> tuple[int, int, int]:
    """Its caravan, its hand and the point cards left."""
    seat = state.to_move
    orders = state.post[seat].orders
    choice, open = orders.choices[0], all_targets(knobs)
    cubes, hand, played = cubes_to_play(state, seat), hand_to_play(state, seat), 0
    if is_play(choice.play):
        cubes, played = after_play(rules, cubes, choice.play), 1 << way_of(rules, choice.play).card
    if choice.claim != NONE:
        cubes, open = cubes - knobs.targets.cost[choice.claim], open - (1 << choice.claim)
    if orders.rests:
        hand, played = hand | state.players[seat].played, played * knobs.keeps_last_played
    return int(cubes - choice.discards), int(hand - played), int(open)


def best_play(
    knobs: Plans, rules: SharedRules, start: int, cards: int, open: int, best: float
) -> float:
    """With one of these cards and any Claim, or else the `best` that is known."""
    while cards:
        card, cards = rules.cards[lowest(cards)], without_lowest(cards)
        for way in range(card.first_way, card.first_partial_way):
            cubes, pay, times = start, int(rules.ways[way].pay), 0
            while can_pay(cubes, pay) and (times == 0 or card.kind == Play.TRADE):
                cubes, times = cubes + int(rules.ways[way].get) - pay, times + 1
                best = max(best, best_ending(knobs, cubes, open))
    return best


def best_ending(knobs: Plans, cubes: int, open: int) -> float:
    best = appraise(knobs, trimmed(cubes, int(knobs.limit)), open)
    places = open & claimable(knobs, cubes)
    while places:
        place, places = lowest(places), without_lowest(places)
        left = trimmed(after_claim(knobs, cubes, place), int(knobs.limit))
        best = max(best, knobs.targets.prize[place] + appraise(knobs, left, open - (1 << place)))
    return best


def unspecified_worth(state: State, rules: Rules, knobs: Plans) -> float:
    """The mean of the cards that its place in the queue could bring."""
    cards, total = min(position_of(state, rules, state.to_move) + 1, state.merchants.length), 0.0
    for place in range(cards):
        total += knobs.card_worth[place]
    return knobs.blind * total / max(cards, 1)


def last_tie(state: State, rules: Rules, place: int) -> int:
    """Give last turn's highest bid for this card, if a tie left it unsold. Otherwise give 0."""
    auction, top = state.auction, 0
    tied = int(auction.tied)
    while tied:
        old_place, tied = lowest(tied), without_lowest(tied)
        if auction.row.cards[old_place] == state.merchants.cards[place]:
            for seat in range(rules.players):
                top = max(top, state.post[seat].report.bids.cards[old_place])
    return top


def give_way(state: State, rules: Rules, knobs: Plans, rng: Rng) -> None:
    """Leave to the others, at random, the cards on which bids tied last turn."""
    for place in range(state.merchants.length):
        if last_tie(state, rules, place) > 0 and uniform(rng) < knobs.yielding:
            knobs.card_worth[place] = 0.0


def bid_for_card(state: State, rules: Rules, moves: Moves, knobs: Plans, rng: Rng) -> int:
    """For each card that beats going without. The leftmost win is binding, so a card to the left
    of a better one must be nearly as good. It passes over a card that it is forbidden."""
    pot_profit = knobs.pot_hope * (knobs.pot_worth - max(pot_bid(knobs), rules.min_pot_bid))
    fallback = max(knobs.unspecified_profit, pot_profit, 0.0)
    chosen, profit, best = NONE, 0.0, 0.0
    for place in range(state.merchants.length - 1, state.draft.next_bid - 1, -1):
        own = knobs.card_worth[place] - fallback - rules.min_bid
        if own > knobs.fussiness * best and is_offered(moves, bid_of(place, rules.min_bid)):
            chosen, profit, best = place, own, max(best, own)
    if chosen == NONE:
        wants_any = knobs.unspecified_profit > max(pot_profit, 0.0)
        return Move.UNSPECIFIED_CARD if wants_any else Move.NO_CARD
    more = min(knobs.shading * profit + knobs.whim * uniform(rng), profit)
    bid = rules.min_bid + int(more)
    if knobs.raising > 0 and uniform(rng) < knobs.raising:
        bid = max(bid, min(last_tie(state, rules, chosen) + 1, rules.min_bid + int(profit)))
    return bid_of(chosen, min(bid, rules.max_bid))


def pot_bid(knobs: Plans) -> float:
    return knobs.pot_shading * knobs.pot_worth


def bid_for_pot(rules: Rules, knobs: Plans, rng: Rng) -> int:
    if knobs.pot_worth <= rules.min_pot_bid:
        return Move.NO_POT_BID
    bid = int(min(pot_bid(knobs) + knobs.whim * uniform(rng), knobs.pot_worth))
    return move_of(Move.BID_FOR_POT, min(max(bid, rules.min_pot_bid), rules.max_pot_bid))
