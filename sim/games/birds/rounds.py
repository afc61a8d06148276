"""The first two steps of a round, and whose turn it is."""

from sim.games.birds.rules import MOST_SIDES, POOLS, PrivilegeLasts, Rules
from sim.games.birds.state import NO_DIE, Player, State, next_privileged, pools_in_play
from sim.kernel import Luck, Rng, left_of, roll
from sim.kernel.bits import lowest, without_lowest


def begin_round(state: State, rules: Rules, luck: Luck) -> None:
    determine_privilege(state, rules)
    for seat in range(rules.players):
        roll_dice(state.players[seat], rules, luck.seat[seat])
    state.to_move, state.skipped = state.token_holder, 0


def determine_privilege(state: State, rules: Rules) -> None:
    state.token_holder = next_privileged(state, rules)
    state.players[state.token_holder].ledger.privileged_rounds += 1
    if rules.privilege_lasts == PrivilegeLasts.ONE_ROUND:
        state.token_is_on_board = False


def roll_dice(player: Player, rules: Rules, rng: Rng) -> None:
    """Dice in stock are rolled and ignored, so that an earlier purchase shifts no later luck."""
    for pool in range(POOLS):
        one, other = roll(rng, rules.dice[pool].sides), roll(rng, rules.dice[pool].sides)
        player.rolls[pool].high = max(one, other) if player.owns[pool] else NO_DIE
        player.rolls[pool].low = min(one, other) if player.owns[pool] else NO_DIE


def end_turn(state: State, rules: Rules, luck: Luck) -> None:
    """Play goes clockwise. Ruling: the round ends when everyone has been skipped in a row."""
    while state.skipped < rules.players:
        state.to_move = left_of(rules, state.to_move)
        if can_act(state, rules):
            return
        state.skipped += 1
    state.round += 1
    begin_round(state, rules, luck)


def can_act(state: State, rules: Rules) -> bool:
    player = state.players[state.to_move]
    if has_own_pair(player):
        return True
    pools, on_offer = pools_in_play(player), 0
    while pools:
        pool, pools, rival = lowest(pools), without_lowest(pools), state.to_move
        for _ in range(rules.players - 1):
            rival = left_of(rules, rival)
            dice = state.players[rival].rolls[pool]
            on_offer |= 1 << dice.high | 1 << dice.low
    return on_offer & within_means(player) != 0


def has_own_pair(player: Player) -> bool:
    pairs = 0
    for pool in range(POOLS):
        pairs += player.rolls[pool].low != NO_DIE
    return pairs > 0


def within_means(player: Player) -> int:
    """The set of the numbers on a rival's die that a player can pay."""
    return (1 << min(player.influence, MOST_SIDES)) - 1 << 1
