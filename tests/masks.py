"""A game of one move, with roles whose chances are known exactly."""

from dataclasses import replace
from enum import IntEnum

from toys import GUESS

from sim.kernel import (
    GAME_OVER,
    BaseRules,
    BaseState,
    PerSeat,
    below,
    bot,
    column,
    printed,
    uniform,
)


class Rules(BaseRules):
    wolf_wins: float = printed(0.5, "The chance that the wolf beats the flock", 0, 1)
    unwon: float = printed(0.0, "The chance that nobody wins", 0, 1)
    no_wolf: float = printed(0.0, "The chance that there is no wolf, and that all win", 0, 1)
    bitten: float = printed(0.0, "The chance that a loser ends as a ghost", 0, 1)
    alone: bool = printed(False, "Every seat plays for itself, and one of them is a dog")
    wolf_is_first: bool = printed(False, "The wolf always has seat 1")
    wool: int = printed(10, "What every seat gathers, with up to 3 more", 0, 1000)
    a_rule_with_a_very_long_name_that_changes_nothing: int = printed(0, "Idle", 0, 10**6)


class Role(IntEnum):
    SHEEP = 0
    WOLF = 1
    DOG = 2
    GHOST = 3


class Mood(IntEnum):
    SAD = 0
    GLAD = 1


class State(BaseState):
    role: PerSeat[Role]
    mood: PerSeat[Mood]
    wolf: int
    winner: int
    is_unwon: bool
    is_bitten: bool
    wool: int


class OfSeat:
    fate: Mood = column("How it ended, which is unknown at the start")
    mood: Mood = column("What it feels, which is dealt and then changes")
    role: Role = column("Role")
    pace: float = column("Always 1, but it cannot be worked out at the start")


class OfGame:
    wolf_won: bool = column("The wolf wins")
    wool: int = column("Wool gathered")


def setup(state, rules, luck):
    state.wolf = below(luck.table, rules.players) * (not rules.wolf_is_first)
    sheep = (state.wolf + 1 + below(luck.table, rules.players - 1)) % rules.players
    state.winner = state.wolf if uniform(luck.table) < rules.wolf_wins else sheep
    state.is_unwon = uniform(luck.table) < rules.unwon
    state.is_bitten = uniform(luck.table) < rules.bitten
    if uniform(luck.table) >= rules.no_wolf:
        state.role[state.wolf] = Role.WOLF
    if rules.alone:
        state.role[(state.wolf + 1) % rules.players] = Role.DOG
    for seat in range(rules.players):
        state.mood[seat] = below(luck.table, 2)


def play_move(state, rules, move, luck):
    state.wool = rules.wool + below(luck.table, 4)
    state.mood[state.winner] = Mood.GLAD
    if state.is_bitten:
        state.role[(state.winner + 1) % rules.players] = Role.GHOST
    state.to_move = GAME_OVER


def score(state, rules, scores):
    scores.nobody_wins = state.is_unwon
    for seat in range(rules.players):
        if not rules.alone:
            scores.side[seat] = state.role[seat] == Role.WOLF
        scores.points[seat] = seat == state.winner


def measure_seat(state, rules, seat, row: OfSeat):
    row.fate = Mood.GLAD if state.wool and seat == state.winner else Mood.SAD
    row.mood = state.mood[seat]
    row.role = state.role[seat]
    row.pace = state.wool / state.wool


def measure_game(state, rules, row: OfGame):
    row.wolf_won = state.winner == state.wolf
    row.wool = state.wool


def watch(state, rules, move, trace):
    trace.picks[0][0].offered += 1
    trace.picks[0][0].taken += state.winner == state.wolf


MASKS = replace(
    GUESS,
    name="masks",
    players=(3, 5),
    rules=Rules,
    state=State,
    setup=setup,
    play_move=play_move,
    score=score,
    redeal=None,
    measure_seat=measure_seat,
    measure_game=measure_game,
    watch=watch,
    items=lambda rules: ["Silver Bell"],
)


@bot(MASKS)
def default(state, rules, moves, knobs, rng):
    return moves.move[0]
