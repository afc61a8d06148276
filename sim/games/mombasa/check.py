"""What Mombasa conserves. The checked build asks after every move."""

from sim.games.mombasa.companies import coins_shown
from sim.games.mombasa.rules import (
    COLUMNS,
    COMPANIES,
    LETTERS,
    PILES,
    PLACES,
    POSTS_A_COLUMN,
    Rules,
)
from sim.games.mombasa.state import (
    NONE,
    Phase,
    State,
    cards_owned,
    markers_left,
    tally_of,
    with_expansion_ability,
)
from sim.kernel.bits import only, size


def check(state: State, rules: Rules) -> None:
    check_players(state, rules)
    check_cards(state, rules)
    check_books(state, rules)
    check_posts(state, rules)


def check_players(state: State, rules: Rules) -> None:
    markers = 0
    for seat in range(rules.players):
        player = state.players[seat]
        assert player.cash >= 0, "a player is in debt"
        assert markers_left(rules, player) >= 0, "a player placed a marker that they did not have"
        markers += player.markers_placed
        if state.phase > Phase.PLANNING:
            showing = with_expansion_ability(player, tally_of(rules, player, player.face_up))
            assert player.showing == showing, "an action area is miscounted"
    assert markers == size(state.blocked), "two markers share a bonus space"


def check_cards(state: State, rules: Rules) -> None:
    every = 0
    for pile in range(PILES):
        every |= rules.in_pile[pile]
    found, count = state.stack | state.discards, size(state.stack) + size(state.discards)
    for place in range(PLACES):
        if state.cards[place] != NONE:
            found, count = found | only(state.cards[place]), count + 1
    for seat in range(rules.players):
        bought = cards_owned(state.players[seat]) & every
        found, count = found | bought, count + size(bought)
    assert found == every and count == size(every), "action cards came or went"


def check_books(state: State, rules: Rules) -> None:
    drawn = 0
    for letter in range(LETTERS):
        drawn += size(rules.supply[letter] & ~state.supply[letter])
    for place in range(PLACES):
        drawn -= state.books[place] != NONE
    for seat in range(rules.players):
        player = state.players[seat]
        drawn -= player.ledger.books_taken
        assert player.jar == 0 or player.shelves[player.jar].book != NONE, "an ink jar has no book"
    assert drawn == 0, "books came or went"


def check_posts(state: State, rules: Rules) -> None:
    regions = 0
    for company in range(COMPANIES):
        firm, posts, value = state.firms[company], 0, 0
        for column in range(COLUMNS):
            posts += firm.posts[column]
            value += coins_shown(rules, company, column, firm.posts[column], firm.cleared[column])
        assert posts == firm.in_base and value == firm.value, "a base is miscounted"
        posts += size(firm.regions) + firm.removed + state.turn.ousted[company]
        posts -= state.phase == Phase.SENDING and company == state.turn.company
        assert posts == COLUMNS * POSTS_A_COLUMN, "trading posts came or went"
        assert regions & firm.regions == 0, "two companies hold one region"
        regions |= firm.regions
    assert regions == state.occupied, "the map is miscounted"
