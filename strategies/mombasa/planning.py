"""Which cards to play, in which slots, and which resting deck to pick up."""

from sim.games.mombasa.rounds import planned, playable
from sim.games.mombasa.rules import GOODS, TIERS, Kind, Rules, Tile
from sim.games.mombasa.state import (
    NONE,
    SLOTS,
    Player,
    Space,
    State,
    card_tally,
    count_in,
    is_cooked,
    meets,
    tally_of,
    with_expansion_ability,
)
from sim.kernel.bits import lowest, only, size, without_lowest
from strategies.mombasa.bookkeeping import best_run
from strategies.mombasa.knobs import MOST_UNITS, NEVER, Knobs
from strategies.mombasa.outlook import audit_gain, play_worth, tier_gain

MOST_CHOICES = 9  # Of a larger hand, it leaves the weakest cards out of account.
KEEPER_TILE = Space.TILE + Tile.BOOKKEEPER


def weigh_totals(state: State, rules: Rules, knobs: Knobs) -> None:
    """What a total of each kind is worth beyond its cards: for a majority, and to buy with."""
    high = knobs.crowd * (1.25 - knobs.future / 2) * (rules.players + 4) / 8
    for kind in range(Kind.BOOKKEEPER):
        gain, tier = 0.0, 0
        for total in range(1, MOST_UNITS + 1):
            if tier < TIERS and rules.tiers[kind][tier].needs <= total:
                gain = max(gain, tier_gain(state, rules, knobs, kind, tier) - knobs.marker)
                tier += 1
            bargain = knobs.shopping * knobs.bargain[total] if kind < GOODS else 0.0
            knobs.total_worth[kind][total] = (
                knobs.majority * min(total / high, 1.0) * gain + bargain
            )
    for total in range(1, TIERS + 1):
        knobs.total_worth[Kind.BOOKKEEPER][total] = audit_gain(rules, knobs, total)


def area_worth(rules: Rules, player: Player, knobs: Knobs, tally: int) -> float:
    """What an action area is worth beyond the sum of its cards."""
    keepers = count_in(tally, Kind.BOOKKEEPER)
    worth = knobs.total_worth[Kind.BOOKKEEPER][min(keepers, TIERS)]
    for kind in range(Kind.BOOKKEEPER):
        worth += knobs.total_worth[kind][min(count_in(tally, kind), MOST_UNITS)]
    if keepers:
        worth += best_run(rules, player, knobs, tally, player.cash + knobs.income, True)[0]
    if keepers > 1 and player.jar < rules.book_scale.length:
        worth += (
            knobs.spare * knobs.keeping * knobs.book_weight
        )  # It may enter what the first takes.
    return worth


def list_choices(state: State, rules: Rules, knobs: Knobs) -> int:
    """The cards in hand, best first. Gives their number."""
    player, count = state.players[state.to_move], 0
    cards = playable(rules, player)
    while cards:
        card, at = lowest(cards), count
        worth = play_worth(state, rules, knobs, card)
        while at and knobs.worths[at - 1] < worth:
            knobs.choices[at], knobs.worths[at] = knobs.choices[at - 1], knobs.worths[at - 1]
            at -= 1
        knobs.choices[at], knobs.worths[at] = card, worth
        cards, count = without_lowest(cards), count + 1
    return min(count, MOST_CHOICES)


def next_of_size(members: int) -> int:
    """The next higher set with as many members (Gosper's way)."""
    carried = members + (members & -members)
    return carried | (members ^ carried) >> lowest(members) + 2


def next_book(rules: Rules, player: Player, knobs: Knobs) -> int:
    """The next that demands any card, or NONE."""
    for space in range(player.jar + 1, knobs.gap):
        shelf = player.shelves[space]
        if not shelf.is_face_down and not is_cooked(shelf.book):
            return shelf.book
    return NONE


def best_choice(state: State, rules: Rules, knobs: Knobs, count: int) -> int:
    """Of all ways to fill its slots, as a set of places in `knobs.choices`."""
    player, in_hand = state.players[state.to_move], 0
    for at in range(count):
        knobs.tallies[at] = card_tally(rules, player, knobs.choices[at])
        in_hand += knobs.tallies[at]
        if rules.cards[knobs.choices[at]].kind == Kind.BOOKKEEPER:  # `area_worth` counts its move.
            knobs.worths[at] -= knobs.bookkeeping + (knobs.patience if knobs.left else 0.0)
    settled = tally_of(rules, player, player.face_up | planned(player))
    book = next_book(rules, player, knobs) if knobs.left else NONE
    some = (1 << min(size(player.to_plan), count)) - 1
    best, most = some, NEVER
    while 0 < some < 1 << count:
        tally, worth, rest = 0, 0.0, some
        while rest:
            tally, worth = tally + knobs.tallies[lowest(rest)], worth + knobs.worths[lowest(rest)]
            rest = without_lowest(rest)
        worth += area_worth(rules, player, knobs, with_expansion_ability(player, settled + tally))
        if book != NONE and count_in(settled + tally, Kind.BOOKKEEPER) == 0:
            worth += knobs.foresight * knobs.book_weight * meets(rules.books[book], in_hand - tally)
        if worth > most:
            best, most = some, worth
        some = next_of_size(some)
    return best


def weigh_decks(state: State, rules: Rules, knobs: Knobs) -> int:
    """What each resting deck would add to the hand. Gives the slot of the best."""
    player, best = state.players[state.to_move], 0
    book, in_hand = next_book(rules, player, knobs), tally_of(rules, player, player.hand)
    for slot in range(SLOTS):
        cards, tally, worth = player.resting[slot], in_hand, 0.0
        while cards:
            card = lowest(cards)
            worth += knobs.in_stock + max(play_worth(state, rules, knobs, card) - knobs.unit, 0.0)
            cards, tally = without_lowest(cards), tally + rules.cards[card].tally
        if player.resting[slot]:
            keepers = count_in(tally, Kind.BOOKKEEPER) + (player.spaces >> KEEPER_TILE & 1)
            worth += knobs.gathering * audit_gain(rules, knobs, keepers)
            if keepers and book != NONE and meets(rules.books[book], tally):
                worth += knobs.foresight * knobs.book_weight
        knobs.deck_worth[slot] = worth if player.resting[slot] else NEVER
        best = slot if knobs.deck_worth[slot] > knobs.deck_worth[best] else best
    return best


def make_plan(state: State, rules: Rules, knobs: Knobs, soon_empty: int) -> None:
    """The best cards go on the best decks, but for the one that it is about to pick up."""
    player = state.players[state.to_move]
    weigh_totals(state, rules, knobs)
    some = best_choice(state, rules, knobs, list_choices(state, rules, knobs))
    knobs.planned_in, knobs.deck_worth[soon_empty], slots = state.round, NEVER, player.to_plan
    while slots:
        slot, others = lowest(slots), slots
        while others:
            if knobs.deck_worth[lowest(others)] > knobs.deck_worth[slot]:
                slot = lowest(others)
            others = without_lowest(others)
        knobs.plan[slot] = knobs.choices[lowest(some)] if some else NONE
        some, slots = without_lowest(some), slots ^ only(slot)
