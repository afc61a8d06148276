"""What A Game of Ores conserves. The checked build asks after every move."""

from sim.games.ores.rules import ABILITIES, LEVELS, ORES, Ability, Rules
from sim.games.ores.state import Player, State
from sim.kernel import total
from sim.kernel.bits import includes

ROUNDING = 1e-12  # Of a sum of money with more digits than a float holds.


def check(state: State, rules: Rules) -> None:
    mines = sites = 0
    for seat in range(rules.players):
        player = state.players[seat]
        check_money(player, rules.starting_money[seat])
        check_cards(player, rules)
        assert player.sites & (sites | state.open_sites | rules.towns) == 0, "a site is misused"
        mines, sites = mines + player.mines, sites | player.sites
    check_supply(state, rules)
    assert mines == state.mine_count == total(state.mines_of), "mines came or went"
    for index in range(state.mine_count):
        assert includes(state.players[state.mines[index].owner].owned, index), "a mine is disowned"
    for ore in range(ORES):
        assert state.mines_of[ore] <= rules.mines_an_area, "an area has too many mines"
        assert state.price[ore] >= rules.price_floor, "a price is below the floor"
        has_moved = state.price[ore] != rules.starting_price
        assert state.mines_of[ore] > 0 or not has_moved, "an unmined ore's price moved"


def check_money(player: Player, starting_money: int) -> None:
    ledger = player.ledger
    expected = starting_money + ledger.sales - ledger.spent_on_building - ledger.spent_on_cards
    assert player.money >= 0, "a player is in debt"
    assert abs(player.money - expected) <= ROUNDING * (1 + ledger.sales), "money came or went"


def check_supply(state: State, rules: Rules) -> None:
    for ability in range(ABILITIES):
        missing = spent = 0
        for level in range(LEVELS):
            copies = state.supply[ability][level]
            assert copies >= 0, "a card was bought that the stack did not have"
            for seat in range(rules.players):
                player = state.players[seat]
                copies += player.hand[ability][level]
                copies += player.defences[level] if ability == Ability.DEFENCE else 0
            assert copies <= rules.copies, "the stack gained a card"
            missing += rules.copies - copies
        if not rules.cards_return and ability != Ability.DEFENCE:
            for seat in range(rules.players):
                spent += state.players[seat].ledger.cards_used[ability]
        assert missing == spent, "the stack lost a card"


def check_cards(player: Player, rules: Rules) -> None:
    for level in range(LEVELS):
        cards = signs = 0
        for ability in range(ABILITIES):
            cards += player.hand[ability][level]
            signs |= player.hand[ability][level]
        assert signs >= 0, "a card was played that was not held"
        assert cards == player.held[level], "a hand is miscounted"
    unused = player.ledger.cards_bought - total(player.ledger.cards_used)
    assert total(player.held) == player.hand_size == unused, "cards came or went"
    assert player.hand_size <= rules.hand_limit, "a hand is over the limit"
