"""A user's file, for tests to copy and to spoil."""

from enum import IntEnum

from sim.kernel import GAME_OVER, BaseRules, BaseState, Game, PerSeat, bot, offer, printed, roll


class Rules(BaseRules):
    finish: int = printed(20, "Spaces to the finish", 1, 100)


class State(BaseState):
    space: PerSeat[int]
    next_die: int


class Move(IntEnum):
    WALK = 0
    RUN = 1


def setup(state, rules, luck):
    state.next_die = roll(luck.table, 6)


def list_moves(state, rules, moves):
    offer(moves, Move.WALK)
    offer(moves, Move.RUN)


def play_move(state, rules, move, luck):
    seat = state.to_move
    state.space[seat] += state.next_die if move == Move.RUN else 3
    state.next_die = roll(luck.table, 6)
    state.to_move = (seat + 1) % rules.players
    if state.space[seat] >= rules.finish:
        state.to_move = GAME_OVER


def score(state, rules, scores):
    for seat in range(rules.players):
        scores.points[seat] = state.space[seat]


def redeal(state, rules, seat, rng):
    state.next_die = roll(rng, 6)


GAME = Game(
    name="race",
    players=(2, 2),
    rules=Rules,
    state=State,
    kinds=Move,
    setup=setup,
    list_moves=list_moves,
    play_move=play_move,
    score=score,
    redeal=redeal,
)


@bot(GAME)
def default(state, rules, moves, knobs, rng):
    choice = Move.WALK
    return choice
