"""The `default` bot: which of its dice to use now, and which can wait."""

from sim.games.birds import GAME
from sim.games.birds.rules import POOLS, Rules
from sim.games.birds.state import NO_DIE, SEATS, Move, State, pair_of
from sim.kernel import Moves, Rng, bot
from sim.kernel.bits import lowest, without_lowest
from strategies.birds.endgame import decisive_move
from strategies.birds.knobs import BOTH, HIGH, LOW, Choice, Knobs
from strategies.birds.outlook import weigh_up
from strategies.birds.privilege import wants_token
from strategies.birds.shopping import spend
from strategies.birds.worth import count_gains, count_wealth, own_worth, rivals_worth

NOT_LISTED = -1e9
SURE = 0.99  # The chance that a pair lasts when no rival can take it. Under 1, so that it is used.


@bot(GAME)
def default(state: State, rules: Rules, moves: Moves, knobs: Knobs, rng: Rng) -> int:
    """Works on whatever holds it up most: influence while dice are in stock, and then its slowest
    track. It first takes the pairs that may not last, breaks up the leader's, and blocks a winning
    move. It buys the token when that is cheap and likely to stay bought, or when it is near a win.
    """
    if state.may_spend:
        return spend(state, rules, moves, knobs.order, wants_token(state, rules, knobs))
    weigh_up(state, rules, knobs)
    count_wealth(state, rules, knobs)
    count_gains(state, rules, knobs)
    decisive = decisive_move(state, rules, moves, knobs)
    if decisive != Move.PASS:
        return decisive
    pools = survey_pairs(state, rules, moves, knobs)
    best, best_urgency = 0, 0.0 if moves.move[0] == Move.PASS else NOT_LISTED  # It is listed first.
    while pools:
        index, urgency = plan_pool(state, knobs, lowest(pools))
        best = index if urgency > best_urgency else best
        best_urgency, pools = max(best_urgency, urgency), without_lowest(pools)
    return moves.move[best]


def survey_pairs(state: State, rules: Rules, moves: Moves, knobs: Knobs) -> int:
    """Find the best listed move for each way to use its dice. Gives the set of their pools."""
    for pool in range(POOLS):
        for way in range(LOW + 1):
            choice = knobs.options[pool].ways[way]
            choice.index, choice.worth = 0, NOT_LISTED
    seat, pools = state.to_move, 0
    for index in range(int(moves.move[0] == Move.PASS), moves.count):
        move = moves.move[index]
        pool, own, owner, _ = pair_of(move)
        die = HIGH if own == state.players[seat].rolls[pool].high else LOW
        worth = own_worth(rules, knobs, seat, move) - rivals_worth(state, rules, knobs, move)
        consider(knobs.options[pool].ways[BOTH if owner == seat else die], index, worth)
        pools |= 1 << pool
    return pools


def consider(choice: Choice, index: int, worth: float) -> None:
    """Moves come in their order, so `max` can stand for an `if` that is hard to predict."""
    choice.index = max(choice.index, index * (worth > choice.worth))
    choice.worth = max(worth, choice.worth)


def plan_pool(state: State, knobs: Knobs, pool: int) -> tuple[int, float]:
    """The best use of its dice in one pool, and how much better that is now than later."""
    dice, ways = state.players[state.to_move].rolls[pool], knobs.options[pool].ways
    is_shared = rivals_are_in(state, pool)
    sale = knobs.sale * knobs.outlooks[state.to_move].influence * is_shared
    low_partner = ways[HIGH if dice.low == dice.high else LOW]
    high_left = knobs.second * max(ways[HIGH].worth, 0.0) + sale * dice.high
    low_left = knobs.second * max(low_partner.worth, 0.0) + sale * dice.low

    own, with_high, with_low = (
        ways[BOTH].worth,
        ways[HIGH].worth + low_left,
        ways[LOW].worth + high_left,
    )
    paid, die = max(with_high, with_low), LOW if with_low > with_high else HIGH
    own_lasts = knobs.own_lasts if is_shared else SURE
    later = max(max(own_lasts * own, knobs.paid_lasts * paid), sale * (dice.high + dice.low))
    return ways[BOTH if own >= paid else die].index, max(own, paid) - later


def rivals_are_in(state: State, pool: int) -> bool:
    seats = 0
    for seat in range(SEATS):
        seats += state.players[seat].rolls[pool].high != NO_DIE
    return seats > 1
