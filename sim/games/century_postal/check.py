"""What the postal game conserves. The checked build asks after every move."""

from sim.games.century.cards import NONE
from sim.games.century.check import check_cards, check_coins, joined
from sim.games.century.cubes import count, is_heap
from sim.games.century_postal.rules import Rules
from sim.games.century_postal.state import State


def check(state: State, rules: Rules) -> None:
    elsewhere, in_pot = state.burned, count(state.pot)
    for seat in range(rules.players):
        player, post = state.players[seat], state.post[seat]
        ledger = post.ledger
        assert is_heap(player.cubes), "a player paid cubes that they did not have"
        assert count(player.cubes) <= rules.caravan_limit, "a caravan is overloaded"
        charged = ledger.rest_fees + ledger.points_for_cards + ledger.points_for_pots
        assert player.spent == charged, "points were spent on nothing"
        assert post.due.card == NONE or not post.due.has_pot, "a player won a card and the pot"
        if post.due.card != NONE and post.due.card != rules.gift[seat] - 1:
            elsewhere = joined(elsewhere, 1 << post.due.card)
        in_pot += count(post.due.cubes) + ledger.cubes_from_pots - ledger.cubes_for_cards
    assert in_pot == 0, "the pot holds other cubes than those paid for cards"
    assert is_heap(state.draft.cubes), "orders spend cubes that their writer will not have"
    check_cards(state, rules, elsewhere)
    check_coins(state, rules, rules.coins_a_player * rules.players if rules.coins else 0)
