"""Each seat takes a box, and the third holds a prize. They are opened after some small talk."""

from enum import IntEnum

from sim.kernel import GAME_OVER, BaseRules, BaseState, Game, PerSeat, bot, move_of, offer, printed

PRIZE = 2


class Rules(BaseRules):
    talk: int = printed(1, "Rounds before the boxes are opened", 1, 100)


class State(BaseState):
    box: PerSeat[int]


class Move(IntEnum):
    TAKE = 0
    TALK = 1


def setup(state, rules, luck):
    pass


def list_moves(state, rules, moves):
    for detail in range(4 if state.round == 1 else 2):
        offer(moves, move_of(Move.TAKE if state.round == 1 else Move.TALK, detail))


def play_move(state, rules, move, luck):
    if state.round == 1:
        state.box[state.to_move] = move >> 8
    if state.to_move == 1 and state.round > rules.talk:
        state.to_move = GAME_OVER
    else:
        state.round += state.to_move
        state.to_move = 1 - state.to_move


def score(state, rules, scores):
    for seat in range(rules.players):
        scores.points[seat] = state.to_move == GAME_OVER and state.box[seat] == PRIZE


GAME = Game(
    name="boxes",
    players=(2, 2),
    rules=Rules,
    state=State,
    kinds=Move,
    setup=setup,
    list_moves=list_moves,
    play_move=play_move,
    score=score,
    redeal=None,
)


@bot(GAME)
def default(state, rules, moves, knobs, rng):
    return moves.move[0]
