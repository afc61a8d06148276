"""What the `default` bot will pay for the privilege token."""

from sim.games.birds.rules import POOLS, PrivilegeLasts, Rules
from sim.games.birds.state import Player, Roll, State, next_privileged, spaces_to_go
from strategies.birds.knobs import Knobs
from strategies.birds.shopping import has_all_dice

LAST_ROUNDS = 2.0  # With less to go on every track at its usual pace, it could win in the next.


def wants_token(state: State, rules: Rules, knobs: Knobs) -> bool:
    """It pays more the further back it would otherwise start the next round. It pays less while
    rivals can still gain and so buy the token off it, above all if they have shown a taste for
    that, and more while it can still gain itself. Once it races, first pick is of little use with
    nothing to pay for the die that it needs, so it pays less if it would be left short."""
    places = (state.to_move - next_privileged(state, rules)) % rules.players
    if places == 0:
        return False
    price = knobs.late_token if has_all_dice(state) else knobs.token
    price *= knobs.first + (1 - knobs.first) * places / (rules.players - 1)
    if is_near_a_win(state.players[state.to_move], rules, knobs):
        price *= knobs.closing
    if has_all_dice(state):
        price *= means_to_pay(state.players[state.to_move], rules, knobs)
    if rules.privilege_lasts == PrivilegeLasts.UNTIL_BOUGHT:
        price *= knobs.lasting
    own, rivals = dice_that_can_gain(state, rules)
    contested = knobs.contested + knobs.wary * bought_by_rivals(state, rules)
    price *= (1 + knobs.recoup * own) / (1 + contested * rivals)
    return state.players[state.to_move].influence <= price


def is_near_a_win(player: Player, rules: Rules, knobs: Knobs) -> bool:
    is_near = True
    for pool in range(POOLS):
        reach = LAST_ROUNDS * knobs.pace * rules.dice[pool].usual_move
        is_near &= player.owns[pool] != 0 and spaces_to_go(player, rules, pool) < reach
    return is_near


def means_to_pay(player: Player, rules: Rules, knobs: Knobs) -> float:
    """The token takes all its influence. This is the share of the price of the dearest die that it
    may need which its own pairs would win back in this round."""
    regained, needed = 1.0, 1.0
    for pool in range(POOLS):
        regained += rules.gain[player.rolls[pool].high][player.rolls[pool].low]
        die = min(spaces_to_go(player, rules, pool), rules.dice[pool].sides)
        needed = max(needed, 1 + knobs.reserve * die)
    return min(regained / needed, 1.0)


def bought_by_rivals(state: State, rules: Rules) -> int:
    purchases = 0
    for seat in range(rules.players):
        purchases += state.players[seat].ledger.tokens_bought * (seat != state.to_move)
    return purchases


def dice_that_can_gain(state: State, rules: Rules) -> tuple[int, int]:
    """Its own and its rivals': the odd dice with an odd partner left, and likewise the even."""
    own = everyones = 0
    for pool in range(POOLS):
        odd = even = 0
        for seat in range(rules.players):
            more_odd, more_even = odd_and_even(state.players[seat].rolls[pool])
            odd, even = odd + more_odd, even + more_even
        own_odd, own_even = odd_and_even(state.players[state.to_move].rolls[pool])
        own += own_odd * (odd > 1) + own_even * (even > 1)
        everyones += odd * (odd > 1) + even * (even > 1)
    return own, everyones - own


def odd_and_even(dice: Roll) -> tuple[int, int]:
    odd = (dice.high & 1) + (dice.low & 1)
    return odd, min(dice.high, 1) + min(dice.low, 1) - odd
