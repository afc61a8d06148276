"""What TulpenMania conserves. The checked build asks after every move."""

from sim.games.tulpenmania.rules import BACKS, FACES, KINDS, LINE, Rules
from sim.games.tulpenmania.state import State
from sim.kernel import total


def check(state: State, rules: Rules) -> None:
    check_money(state, rules)
    check_tokens(state, rules)
    check_exotic_tulips(state, rules)
    check_futures(state, rules)


def check_money(state: State, rules: Rules) -> None:
    unexplained = 0
    for seat in range(rules.players):
        player = state.players[seat]
        assert player.money >= 0, "a player is in debt"
        from_bank = rules.starting_money[seat] + player.ledger.sales - player.ledger.spent_on_cards
        unexplained += player.money - from_bank
    assert unexplained == 0, "money came or went other than through the bank"


def check_tokens(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        tokens = state.players[seat].tokens
        assert tokens >= 0, "a player placed tokens that they did not have"
        for place in range(LINE):
            bids = state.line[place].bids
            tokens += bids[seat]
            for rival in range(seat):
                assert bids[seat] == 0 or bids[seat] != bids[rival], "two bids are equal"
        assert tokens == rules.tokens, "bid tokens came or went"


def check_exotic_tulips(state: State, rules: Rules) -> None:
    in_pile = 0
    for kind in range(KINDS):
        cards = 0
        for back in range(BACKS):
            cards += state.pile[back][kind]
            in_pile += state.pile[back][kind]
        for seat in range(rules.players):
            player = state.players[seat]
            assert player.hand[kind] >= 0 and player.planted[kind] >= 0, "a card was overdrawn"
            cards += player.hand[kind] + player.planted[kind]
        for index in range(state.sold_count):
            cards += state.sold[index] == kind
        assert cards == total(rules.tulips[kind].copies), "exotic tulip cards came or went"
    assert in_pile == state.cards_left, "the pile is miscounted"
    assert total(state.in_history) <= rules.history_size, "the market history is too long"
    for seat in range(rules.players):
        player = state.players[seat]
        assert total(player.hand) == player.hand_size, "a hand is miscounted"
        for back in range(BACKS):
            assert total(player.hand_by_back[back]) == player.backs[back], "backs are miscounted"


def check_futures(state: State, rules: Rules) -> None:
    for card in range(rules.futures_count):
        copies = state.futures_pile[card] + state.futures_discards[card] + (state.face_up == card)
        for place in range(LINE):
            copies += state.line[place].card == card
        assert copies == 1, "futures cards came or went"
    for face in range(FACES):
        assert state.pool[face] >= 0, "a tulip was planted with dice that were not there"
