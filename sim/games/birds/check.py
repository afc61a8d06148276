"""What Birds of Pair o' Dice conserves. The checked build asks after every move."""

from sim.games.birds.rules import POOLS, Rules
from sim.games.birds.state import NO_DIE, State
from sim.kernel import GAME_OVER, total


def check(state: State, rules: Rules) -> None:
    check_influence(state, rules)
    check_dice(state, rules)
    check_markers(state, rules)


def check_influence(state: State, rules: Rules) -> None:
    unreceived = 0
    for seat in range(rules.players):
        influence, ledger = state.players[seat].influence, state.players[seat].ledger
        assert 0 <= influence <= rules.most_influence, "influence is off its track"
        came = rules.starting_influence[seat] + ledger.gained + ledger.paid_by_rivals
        went = ledger.spent + ledger.paid_to_rivals + ledger.lost
        assert influence == came - went, "influence came or went unexplained"
        unreceived += ledger.paid_to_rivals - ledger.paid_by_rivals
    assert unreceived == 0, "a payment did not reach the die's owner"


def check_dice(state: State, rules: Rules) -> None:
    for pool in range(POOLS):
        left = 0
        for seat in range(rules.players):
            dice = state.players[seat].rolls[pool]
            assert NO_DIE <= dice.low <= dice.high <= rules.dice[pool].sides, "a die is misread"
            assert state.players[seat].owns[pool] or dice.high == NO_DIE, "stock was rolled"
            left += min(dice.high, 1) + min(dice.low, 1)
        assert left % 2 == 0, "dice left a pool other than in pairs"


def check_markers(state: State, rules: Rules) -> None:
    winners = 0
    for seat in range(rules.players):
        player = state.players[seat]
        for pool in range(POOLS):
            assert 0 <= player.marker[pool] <= rules.tracks[pool].length, "a marker left its track"
            assert player.owns[pool] or player.marker[pool] == 0, "a marker moved without its dice"
        assert total(player.marker) == player.spaces, "spaces are miscounted"
        winners += player.spaces == rules.spaces
    assert winners == (state.to_move == GAME_OVER), "the game must end with its first winner"
