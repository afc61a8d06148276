"""Step 3: select a pair of dice, and either gain and spend influence or move a marker."""

from sim.games.birds.rounds import has_own_pair, within_means
from sim.games.birds.rules import POOLS, MayPass, Rules
from sim.games.birds.state import (
    NO_DIE,
    Move,
    Player,
    Roll,
    State,
    advance_from,
    gain_from,
    is_mixed,
    pair_of,
    source_of,
    spaces_to_go,
    taking,
)
from sim.kernel import Moves, left_of, move_of, offer, offer_if
from sim.kernel.bits import includes


def may_pass(player: Player, rules: Rules) -> bool:
    if rules.may_pass == MayPass.TO_AVOID_PAYING:
        return not has_own_pair(player)
    return rules.may_pass == MayPass.ALWAYS


def list_pairs(state: State, rules: Rules, pool: int, moves: Moves) -> None:
    """A player's own two dice, then either of them with each rival's, clockwise."""
    player, rival = state.players[state.to_move], state.to_move
    own = player.rolls[pool]
    offer_if(own.low != NO_DIE, moves, taking(pool, own.high, state.to_move, own.low, False))
    high, low = own.high, unlike_die(own)
    for_high = within_means(player)
    for_low = 0 if low == NO_DIE else for_high
    for _ in range(rules.players - 1):
        rival = left_of(rules, rival)
        theirs, source = state.players[rival].rolls[pool], source_of(pool, rival)
        for other in (theirs.high, unlike_die(theirs)):
            offer_if(includes(for_high, other), moves, rules.paying[high][other] | source)
            offer_if(includes(for_low, other), moves, rules.paying[low][other] | source)


def unlike_die(dice: Roll) -> int:
    """The low die, unless taking it would be the same move as taking the high one."""
    return NO_DIE if dice.low == dice.high else dice.low


def list_purchases(state: State, rules: Rules, moves: Moves) -> None:
    offer(moves, Move.SAVE)
    for pool in range(POOLS):
        offer_if(may_buy_dice(state, rules, pool), moves, move_of(Move.BUY_DICE, pool))
    offer_if(may_buy_token(state, rules), moves, Move.BUY_TOKEN)


def may_buy_dice(state: State, rules: Rules, pool: int) -> bool:
    player = state.players[state.to_move]
    return not player.owns[pool] and rules.dice[pool].price <= player.influence


def may_buy_token(state: State, rules: Rules) -> bool:
    """From anywhere but one's own board."""
    has_it = state.token_is_on_board and state.token_holder == state.to_move
    return not has_it and state.players[state.to_move].influence >= rules.least_token_price


def use_pair(state: State, rules: Rules, move: int) -> None:
    pool, own, owner, other = pair_of(move)
    player = state.players[state.to_move]
    if owner != state.to_move:
        pay(player, state.players[owner], rules, other)
    take_die(player.rolls[pool], own)
    take_die(state.players[owner].rolls[pool], other)
    if is_mixed(own, other):
        advance(player, rules, pool, advance_from(player, rules, pool, own, other))
    else:
        gain(player, rules, gain_from(rules, own, other))
        state.may_spend = True
    player.ledger.actions += 1
    state.skipped = 0


def take_die(dice: Roll, die: int) -> None:
    dice.high, dice.low = dice.low if die == dice.high else dice.high, NO_DIE


def pay(player: Player, owner: Player, rules: Rules, price: int) -> None:
    player.influence -= price
    add_influence(owner, rules, price)
    player.ledger.paid_to_rivals += price
    owner.ledger.paid_by_rivals += price


def gain(player: Player, rules: Rules, influence: int) -> None:
    add_influence(player, rules, influence)
    player.ledger.gained += influence


def add_influence(player: Player, rules: Rules, influence: int) -> None:
    """Ruling: what would pass the top of the track is lost, before any of it can be spent."""
    kept = min(influence, rules.most_influence - player.influence)
    player.influence += kept
    player.ledger.lost += influence - kept


def advance(player: Player, rules: Rules, pool: int, spaces: int) -> None:
    player.marker[pool] += spaces
    player.spaces += spaces
    if spaces > 0 and spaces_to_go(player, rules, pool) == 0:
        player.ledger.last_sighted = pool


def buy_dice(state: State, rules: Rules, pool: int) -> None:
    """Ruling: they are first rolled in the next round."""
    player = state.players[state.to_move]
    player.influence -= rules.dice[pool].price
    player.owns[pool] = True
    player.ledger.spent += rules.dice[pool].price
    if player.ledger.first_bought_in == 0:
        player.ledger.first_bought, player.ledger.first_bought_in = pool, state.round


def buy_token(state: State) -> None:
    player = state.players[state.to_move]
    player.ledger.spent += player.influence
    player.ledger.tokens_bought += 1
    player.influence = 0
    state.token_holder, state.token_is_on_board = state.to_move, True
