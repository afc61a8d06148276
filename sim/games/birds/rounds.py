"""The first two steps of a round, and whose turn it is."""

from sim.games.birds.rules import POOLS, PrivilegeLasts, Rules
from sim.games.birds.state import NO_DIE, Player, State, next_privileged
from sim.kernel import Luck, Rng, left_of, roll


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
    for pool in range(POOLS):
        if player.rolls[pool].high != NO_DIE:
            for seat in range(rules.players):
                dice = state.players[seat].rolls[pool]
                cheapest = dice.high if dice.low == NO_DIE else dice.low
                if seat != state.to_move and can_pay(player, cheapest):
                    return True
    return False


def has_own_pair(player: Player) -> bool:
    pairs = 0
    for pool in range(POOLS):
        pairs += player.rolls[pool].low != NO_DIE
    return pairs > 0


def can_pay(player: Player, die: int) -> bool:
    return (die != NO_DIE) & (die <= player.influence)
