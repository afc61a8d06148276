"""What Century conserves. The checked build asks after every move."""

from sim.games.century.cubes import count, is_heap
from sim.games.century.rules import MERCHANT_ROW, Rules, SharedRules
from sim.games.century.state import Phase, State
from sim.games.century.table import Row, Table, gift_to
from sim.kernel.bits import size


def check(state: State, rules: Rules) -> None:
    check_cards(state, rules, 0)
    check_coins(state, rules, rules.coins_a_player * rules.players)
    for seat in range(rules.players):
        cubes = state.players[seat].cubes
        is_discarding = seat == state.to_move and state.phase == Phase.DISCARDING
        assert is_heap(cubes), "a player paid cubes that they did not have"
        assert (count(cubes) > rules.caravan_limit) == is_discarding, "a caravan is overloaded"
    for place in range(state.merchants.length, MERCHANT_ROW):
        assert state.lying_on[place] == 0, "cubes lie on no card"


def check_cards(table: Table, rules: SharedRules, elsewhere: int) -> None:
    """Every card is in one place. `elsewhere` holds the merchant cards in no row, deck or hand."""
    merchants, points, gifts = cards_in(table.merchants), cards_in(table.points), 0
    for seat in range(rules.players):
        player = table.players[seat]
        owned = player.hand | player.played
        assert player.hand & player.played == 0, "a card is both in hand and played"
        assert owned & rules.first_hand == rules.first_hand, "a starting card is lost"
        assert size(player.claimed) == player.claims <= rules.goal, "claims are miscounted"
        gifts |= gift_to(rules, seat)  # Several seats may be given one card.
        merchants = joined(merchants, owned & ~rules.first_hand & ~gift_to(rules, seat))
        points = joined(points, player.claimed)
    merchants = joined(merchants, elsewhere | gifts)
    assert merchants == (1 << rules.merchant_cards_count) - 1, "a merchant card is lost"
    assert points == (1 << rules.point_cards_count) - 1, "a point card is lost"


def cards_in(row: Row) -> int:
    cards = row.deck
    for place in range(row.length):
        cards = joined(cards, 1 << row.cards[place])
    return cards


def joined(cards: int, others: int) -> int:
    assert cards & others == 0, "a card is in two places"
    return cards | others


def check_coins(table: Table, rules: SharedRules, each: int) -> None:
    gold, silver = table.gold, table.silver
    assert gold >= 0 and silver >= 0, "a coin was taken from an empty pile"
    for seat in range(rules.players):
        gold += table.players[seat].gold
        silver += table.players[seat].silver
    assert gold == each and silver == each, "coins came or went"
