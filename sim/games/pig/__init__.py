"""Pig: roll to build a turn total, lose it on a 1, hold to bank it."""

from enum import IntEnum

from sim.kernel import (
    GAME_OVER,
    BaseRules,
    BaseState,
    Game,
    InputError,
    Luck,
    Moves,
    PerSeat,
    Scores,
    offer,
    printed,
    roll,
)


class Rules(BaseRules):
    target: int = printed(100, "Points needed to win", 1, 10_000)
    sides: int = printed(6, "Sides of the die", 2, 100)
    head_start: int = printed(0, "Points that every seat after the first starts with", 0, 9_999)


class State(BaseState):
    turn_total: int
    score: PerSeat[int]


class Move(IntEnum):
    HOLD = 0
    ROLL = 1


class Ending(IntEnum):
    TARGET_REACHED = 0


def derive(rules: Rules) -> None:
    if rules.head_start >= rules.target:
        raise InputError(f"head_start must be less than target ({rules.target})")


def setup(state: State, rules: Rules, luck: Luck) -> None:
    for seat in range(1, rules.players):
        state.score[seat] = rules.head_start


def list_moves(state: State, rules: Rules, moves: Moves) -> None:
    offer(moves, Move.HOLD)
    if state.score[state.to_move] + state.turn_total < rules.target:
        offer(moves, Move.ROLL)


def play_move(state: State, rules: Rules, move: int, luck: Luck) -> None:
    if move == Move.HOLD:
        state.score[state.to_move] += state.turn_total
        end_turn(state, rules)
        return
    face = roll(luck.seat[state.to_move], rules.sides)
    if face == 1:
        end_turn(state, rules)
    else:
        state.turn_total += face


def end_turn(state: State, rules: Rules) -> None:
    state.turn_total = 0
    if state.score[state.to_move] >= rules.target:
        state.to_move = GAME_OVER
        return
    is_last_seat = state.to_move == rules.players - 1
    state.round += is_last_seat
    state.to_move = 0 if is_last_seat else state.to_move + 1


def score(state: State, rules: Rules, scores: Scores) -> None:
    for seat in range(rules.players):
        scores.points[seat] = state.score[seat]


def check(state: State, rules: Rules) -> None:
    for seat in range(rules.players):
        assert state.score[seat] < rules.target or state.to_move == GAME_OVER, "a win was missed"


def tell_move(state: State, rules: Rules, move: int) -> str:
    return f"{'holds' if move == Move.HOLD else 'rolls'} on {state.turn_total}"


def tell_state(state: State, rules: Rules) -> str:
    return "Scores: " + ", ".join(str(points) for points in state.score[: rules.players])


GAME = Game(
    name="pig",
    title="Pig",
    credit="Traditional; described by John Scarne, 1945",
    about="Roll to build a turn total, lose it on a 1, hold to bank it.",
    players=(2, 6),
    usual_players=2,
    rules=Rules,
    state=State,
    kinds=Move,
    endings=Ending,
    setup=setup,
    list_moves=list_moves,
    play_move=play_move,
    score=score,
    redeal=None,
    derive=derive,
    check=check,
    tell_move=tell_move,
    tell_state=tell_state,
    rulings={
        "Holding": "It is always legal, even before rolling, and the only move once it wins.",
        "The end": "The first to bank the target wins at once; later seats get no last turn.",
    },
)
