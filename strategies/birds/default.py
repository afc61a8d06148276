"""The `default` bot: which of its dice to use now, and which can wait."""

from sim.games.birds import GAME
from sim.games.birds.rules import POOLS, Rules
from sim.games.birds.state import NO_DIE, Move, State, pair_of
from sim.kernel import Moves, Rng, bot
from strategies.birds.endgame import decisive_move
from strategies.birds.knobs import Choice, Knobs
from strategies.birds.outlook import weigh_up
from strategies.birds.privilege import wants_token
from strategies.birds.shopping import NO_DICE, next_dice, spend
from strategies.birds.worth import own_worth, rivals_worth

NOT_LISTED = -1e9
OUT_OF_REACH = 1 << 30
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
    survey_pairs(state, rules, moves, knobs)
    decisive = decisive_move(state, rules, moves, knobs)
    if decisive != Move.PASS:
        return decisive
    best = moves.move[0]
    best_urgency = 0.0 if best == Move.PASS else NOT_LISTED  # Passing is listed first.
    for pool in range(POOLS):
        if state.players[state.to_move].rolls[pool].high != NO_DIE:
            move, urgency = plan_pool(state, rules, knobs, pool)
            if urgency > best_urgency:
                best, best_urgency = move, urgency
    return best


def survey_pairs(state: State, rules: Rules, moves: Moves, knobs: Knobs) -> None:
    """Find the best listed move for each way to use its dice."""
    player = state.players[state.to_move]
    clear_options(state, rules, knobs)
    for index in range(int(moves.move[0] == Move.PASS), moves.count):
        move = moves.move[index]
        pool, own, owner, _ = pair_of(move)
        options, worth = knobs.options[pool], own_worth(state, rules, knobs, move)
        if owner == state.to_move:
            consider(options.both, move, worth)
        else:
            choice = options.high if own == player.rolls[pool].high else options.low
            consider(choice, move, worth - rivals_worth(state, rules, knobs, move))


def clear_options(state: State, rules: Rules, knobs: Knobs) -> None:
    planned, gains = next_dice(state.players[state.to_move], knobs.order), 0
    knobs.goal = OUT_OF_REACH if planned == NO_DICE else rules.dice[planned].price
    for pool in range(POOLS):
        dice, options = state.players[state.to_move].rolls[pool], knobs.options[pool]
        options.both.worth = options.high.worth = options.low.worth = NOT_LISTED
        gain = rules.gain[dice.high][dice.low]
        options.other_gains = -gain
        gains += gain
    for pool in range(POOLS):
        knobs.options[pool].other_gains += gains


def consider(choice: Choice, move: int, worth: float) -> None:
    choice.move = move if worth > choice.worth else choice.move
    choice.worth = max(worth, choice.worth)


def plan_pool(state: State, rules: Rules, knobs: Knobs, pool: int) -> tuple[int, float]:
    """The best use of its dice in one pool, and how much better that is now than later."""
    dice, options = state.players[state.to_move].rolls[pool], knobs.options[pool]
    is_shared = rivals_are_in(state, rules, pool)
    sale = knobs.sale * knobs.outlooks[state.to_move].influence * is_shared
    low_partner = options.high if dice.low == dice.high else options.low
    high_left = knobs.second * max(options.high.worth, 0.0) + sale * dice.high
    low_left = knobs.second * max(low_partner.worth, 0.0) + sale * dice.low

    move, paid = options.high.move, options.high.worth + low_left
    if options.low.worth + high_left > paid:
        move, paid = options.low.move, options.low.worth + high_left
    own = options.both.worth
    own_lasts = knobs.own_lasts if is_shared else SURE
    later = max(max(own_lasts * own, knobs.paid_lasts * paid), sale * (dice.high + dice.low))
    return (options.both.move, own - later) if own >= paid else (move, paid - later)


def rivals_are_in(state: State, rules: Rules, pool: int) -> bool:
    seats = 0
    for seat in range(rules.players):
        seats += state.players[seat].rolls[pool].high != NO_DIE
    return seats > 1
