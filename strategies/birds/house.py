"""Four simple plans. Each takes the pair that looks best now, and ignores what its rivals need."""

from sim.games.birds import GAME
from sim.games.birds.rules import Rules
from sim.games.birds.state import Move, State, next_privileged, pair_of, spaces_to_go
from sim.kernel import Moves, Rng, bot, knob
from strategies.birds.shopping import ORDER_HELP, Order, has_all_dice, spend

SAVING, RACING = 0.5, 4.0  # A space's worth in influence, before and after the last dice.
NEVER = 1000.0  # More than any pair is worth.


class Loner:
    order: Order = knob(Order.D8_D10_D12, ORDER_HELP)


@bot(GAME)
def loner(state: State, rules: Rules, moves: Moves, knobs: Loner, rng: Rng) -> int:
    """Uses its own pairs, and pays for a rival's die only to win or if the rules make it. It buys
    the cheap dice first.
    """
    if state.may_spend:
        return spend(state, rules, moves, knobs.order, False)
    return best_pair(state, rules, moves, usual_worth(state), NEVER)


class Collector:
    order: Order = knob(Order.D12_D10_D8, ORDER_HELP)


@bot(GAME)
def collector(state: State, rules: Rules, moves: Moves, knobs: Collector, rng: Rng) -> int:
    """Takes the most influence that it can and saves for the dearest dice first. Once it has them
    all, it spends freely to move.
    """
    if state.may_spend:
        return spend(state, rules, moves, knobs.order, False)
    return best_pair(state, rules, moves, usual_worth(state), 0.0)


class Twitcher:
    order: Order = knob(Order.AS_AFFORDED, ORDER_HELP)
    space: float = knob(3, "The influence that a space is worth to it", 0, 20)


@bot(GAME)
def twitcher(state: State, rules: Rules, moves: Moves, knobs: Twitcher, rng: Rng) -> int:
    """Chases every bird at once: it pays for long moves from the first round on, and buys dice
    with what is left.
    """
    if state.may_spend:
        return spend(state, rules, moves, knobs.order, False)
    return best_pair(state, rules, moves, knobs.space, 0.0)


class EarlyBird:
    order: Order = knob(Order.AS_AFFORDED, ORDER_HELP)
    price: int = knob(4, "The most that it pays for the token while it saves for dice", 0, 1000)
    late_price: int = knob(10, "The most that it pays once it has them all", 0, 1000)


@bot(GAME)
def early_bird(state: State, rules: Rules, moves: Moves, knobs: EarlyBird, rng: Rng) -> int:
    """Wants first pick: it buys the privilege token whenever that is cheap and the next round
    would be a rival's. It buys dice as soon as it can.
    """
    if not state.may_spend:
        return best_pair(state, rules, moves, usual_worth(state), 0.0)
    price = knobs.late_price if has_all_dice(state) else knobs.price
    is_cheap = state.players[state.to_move].influence <= price
    wants_token = is_cheap and next_privileged(state, rules) != state.to_move
    return spend(state, rules, moves, knobs.order, wants_token)


def usual_worth(state: State) -> float:
    return RACING if has_all_dice(state) else SAVING


def best_pair(state: State, rules: Rules, moves: Moves, space: float, qualm: float) -> int:
    """By the influence that it brings, with a `space` worth so much, and less a `qualm` for using
    a rival's die. Passing is worth nothing, and a winning pair is always taken."""
    player = state.players[state.to_move]
    may_pass = moves.move[0] == Move.PASS  # It is listed first.
    best, best_worth = moves.move[0], 0.0 if may_pass else -2 * NEVER
    for index in range(int(may_pass), moves.count):
        move = moves.move[index]
        pool, own, owner, other = pair_of(move)
        spaces = min(rules.step[own][other], spaces_to_go(player, rules, pool))
        if spaces == rules.spaces - player.spaces:
            return move
        worth = rules.gain[own][other] + space * spaces
        worth -= 0.0 if owner == state.to_move else other + qualm
        best, best_worth = move if worth > best_worth else best, max(best_worth, worth)
    return best
