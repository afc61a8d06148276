"""What every bot does after a gain: buy dice in its order, buy the token, or save."""

from enum import IntEnum

from sim.games.birds.rules import Rules
from sim.games.birds.state import Move, Player, State
from sim.kernel import Moves, detail_of, kind_of

NO_DICE = -1


class Order(IntEnum):
    """`AS_AFFORDED` buys as soon as it can, and then the dearest that it can. The rest save up."""

    AS_AFFORDED = 0
    D8_D10_D12 = 1
    D8_D12_D10 = 2
    D10_D8_D12 = 3
    D10_D12_D8 = 4
    D12_D8_D10 = 5
    D12_D10_D8 = 6


# The pools that each order saves for, in turn.
SAVES_FOR = (1, 2, 3), (1, 2, 3), (1, 3, 2), (2, 1, 3), (2, 3, 1), (3, 1, 2), (3, 2, 1)
ORDER_HELP = "The order in which it buys dice. as_afforded: at once, and the dearest that it can"


def next_dice(player: Player, order: int) -> int:
    for pool in SAVES_FOR[order]:
        if not player.owns[pool]:
            return pool
    return NO_DICE


def has_all_dice(state: State) -> bool:
    return next_dice(state.players[state.to_move], Order.AS_AFFORDED) == NO_DICE


def spend(state: State, rules: Rules, moves: Moves, order: int, wants_token: bool) -> int:
    """The dice that it is saving for, then the token if it wants that, and otherwise nothing."""
    planned = next_dice(state.players[state.to_move], order)
    best, best_appeal = moves.move[0], -3
    for index in range(moves.count):
        move, appeal = moves.move[index], 0
        if kind_of(move) == Move.BUY_DICE:
            is_wanted = order == Order.AS_AFFORDED or detail_of(move) == planned
            appeal = 2 + rules.dice[detail_of(move)].price if is_wanted else -1
        elif move == Move.BUY_TOKEN:
            appeal = 1 if wants_token else -2
        if appeal > best_appeal:
            best, best_appeal = move, appeal
    return best
