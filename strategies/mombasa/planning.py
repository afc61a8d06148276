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
from strategies.mombasa.mind import MOST_UNITS, NEVER, Mind
from strategies.mombasa.outlook import audit_gain, play_worth, tier_gain

MOST_CHOICES = 9  # Of a larger hand, it leaves the weakest cards out of account.
KEEPER_TILE = Space.TILE + Tile.BOOKKEEPER


def weigh_totals(state: State, rules: Rules, mind: Mind) -> None:
    """What a total of each kind is worth beyond its cards: for a majority, and to buy with."""
    high = mind.crowd * (1.25 - mind.future / 2) * (rules.players + 4) / 8
    for kind in range(Kind.BOOKKEEPER):
        gain, tier = 0.0, 0
        for total in range(1, MOST_UNITS + 1):
            if tier < TIERS and rules.tiers[kind][tier].needs <= total:
                gain = max(gain, tier_gain(state, rules, mind, kind, tier) - mind.marker)
                tier += 1
            bargain = mind.shopping * mind.bargain[total] if kind < GOODS else 0.0
            mind.total_worth[kind][total] = mind.majority * min(total / high, 1.0) * gain + bargain
    for total in range(1, TIERS + 1):
        mind.total_worth[Kind.BOOKKEEPER][total] = audit_gain(rules, mind, total)


def area_worth(rules: Rules, player: Player, mind: Mind, tally: int) -> float:
    """What an action area is worth beyond the sum of its cards."""
    keepers = count_in(tally, Kind.BOOKKEEPER)
    worth = mind.total_worth[Kind.BOOKKEEPER][min(keepers, TIERS)]
    for kind in range(Kind.BOOKKEEPER):
        worth += mind.total_worth[kind][min(count_in(tally, kind), MOST_UNITS)]
    if keepers:
        worth += best_run(rules, player, mind, tally, player.cash + mind.income, True)[0]
    if keepers > 1 and player.jar < rules.book_scale.length:
        worth += mind.spare * mind.keeping * mind.book_weight  # It may enter what the first takes.
    return worth


def list_choices(state: State, rules: Rules, mind: Mind) -> int:
    """The cards in hand, best first. Gives their number."""
    player, count = state.players[state.to_move], 0
    cards = playable(rules, player)
    while cards:
        card, at = lowest(cards), count
        worth = play_worth(state, rules, mind, card)
        while at and mind.worths[at - 1] < worth:
            mind.choices[at], mind.worths[at] = mind.choices[at - 1], mind.worths[at - 1]
            at -= 1
        mind.choices[at], mind.worths[at] = card, worth
        cards, count = without_lowest(cards), count + 1
    return min(count, MOST_CHOICES)


def next_of_size(members: int) -> int:
    """The next higher set with as many members (Gosper's way)."""
    carried = members + (members & -members)
    return carried | (members ^ carried) >> lowest(members) + 2


def next_book(rules: Rules, player: Player, mind: Mind) -> int:
    """The next that demands any card, or NONE."""
    for space in range(player.jar + 1, mind.gap):
        shelf = player.shelves[space]
        if not shelf.is_face_down and not is_cooked(shelf.book):
            return shelf.book
    return NONE


def best_choice(state: State, rules: Rules, mind: Mind, count: int) -> int:
    """Of all ways to fill its slots, as a set of places in `mind.choices`."""
    player, in_hand = state.players[state.to_move], 0
    for at in range(count):
        mind.tallies[at] = card_tally(rules, player, mind.choices[at])
        in_hand += mind.tallies[at]
        if rules.cards[mind.choices[at]].kind == Kind.BOOKKEEPER:  # `area_worth` counts its move.
            mind.worths[at] -= mind.bookkeeping + (mind.patience if mind.left else 0.0)
    settled = tally_of(rules, player, player.face_up | planned(player))
    book = next_book(rules, player, mind) if mind.left else NONE
    some = (1 << min(size(player.to_plan), count)) - 1
    best, most = some, NEVER
    while 0 < some < 1 << count:
        tally, worth, rest = 0, 0.0, some
        while rest:
            tally, worth = tally + mind.tallies[lowest(rest)], worth + mind.worths[lowest(rest)]
            rest = without_lowest(rest)
        worth += area_worth(rules, player, mind, with_expansion_ability(player, settled + tally))
        if book != NONE and count_in(settled + tally, Kind.BOOKKEEPER) == 0:
            worth += mind.foresight * mind.book_weight * meets(rules.books[book], in_hand - tally)
        if worth > most:
            best, most = some, worth
        some = next_of_size(some)
    return best


def weigh_decks(state: State, rules: Rules, mind: Mind) -> int:
    """What each resting deck would add to the hand. Gives the slot of the best."""
    player, best = state.players[state.to_move], 0
    book, in_hand = next_book(rules, player, mind), tally_of(rules, player, player.hand)
    for slot in range(SLOTS):
        cards, tally, worth = player.resting[slot], in_hand, 0.0
        while cards:
            card = lowest(cards)
            worth += mind.in_stock + max(play_worth(state, rules, mind, card) - mind.unit, 0.0)
            cards, tally = without_lowest(cards), tally + rules.cards[card].tally
        if player.resting[slot]:
            keepers = count_in(tally, Kind.BOOKKEEPER) + (player.spaces >> KEEPER_TILE & 1)
            worth += mind.gathering * audit_gain(rules, mind, keepers)
            if keepers and book != NONE and meets(rules.books[book], tally):
                worth += mind.foresight * mind.book_weight
        mind.deck_worth[slot] = worth if player.resting[slot] else NEVER
        best = slot if mind.deck_worth[slot] > mind.deck_worth[best] else best
    return best


def make_plan(state: State, rules: Rules, mind: Mind, soon_empty: int) -> None:
    """The best cards go on the best decks, but for the one that it is about to pick up."""
    player = state.players[state.to_move]
    weigh_totals(state, rules, mind)
    some = best_choice(state, rules, mind, list_choices(state, rules, mind))
    mind.planned_in, mind.deck_worth[soon_empty], slots = state.round, NEVER, player.to_plan
    while slots:
        slot, others = lowest(slots), slots
        while others:
            if mind.deck_worth[lowest(others)] > mind.deck_worth[slot]:
                slot = lowest(others)
            others = without_lowest(others)
        mind.plan[slot] = mind.choices[lowest(some)] if some else NONE
        some, slots = without_lowest(some), slots ^ only(slot)
