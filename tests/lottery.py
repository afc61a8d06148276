"""A game of six rounds whose ending is drawn as it begins, so that every rate is known exactly."""

from dataclasses import replace

from toys import GUESS

from sim.kernel import GAME_OVER, BaseRules, BaseState, below, column, printed, uniform


class Rules(BaseRules):
    unwon: float = printed(0.0, "The chance that nobody wins", 0, 1)
    drawn: float = printed(0.0, "The chance, otherwise, that all share the win", 0, 1)
    edge: float = printed(0.0, "The chance, otherwise, that seat 1 wins without a draw", 0, 1)
    team_wins: float = printed(-1.0, "From 0 up, the chance that the rest beat one seat", -1, 1)
    omen: float = printed(0.0, "The chance of an omen, which every seat sees", 0, 1)
    hoard: float = printed(1.0, "What the winner hoards in one game of 200", 1, 1e30)
    false_leads: bool = printed(False, "Until the end, a seat that is drawn by lot has a point")


class State(BaseState):
    chosen: int  # The winner, or the seat that plays alone against a team.
    decoy: int
    is_unwon: bool
    is_drawn: bool
    team_wins: bool
    has_omen: bool
    hoards: bool


class SeatColumns:
    saw_omen: bool = column("It saw the omen")
    omens: int = column("The omens that it saw")
    hoard: float = column("What it hoarded")


def setup(state, rules, luck):
    state.is_unwon = uniform(luck.table) < rules.unwon
    state.is_drawn = uniform(luck.table) < rules.drawn
    state.chosen = below(luck.table, rules.players) * (uniform(luck.table) >= rules.edge)
    state.team_wins = uniform(luck.table) < rules.team_wins
    state.has_omen = uniform(luck.table) < rules.omen
    state.hoards = below(luck.table, 200) == 0
    state.decoy = below(luck.table, rules.players)


def play_move(state, rules, move, luck):
    if state.round == 6:
        state.to_move = GAME_OVER
    else:
        state.round += 1


def score(state, rules, scores):
    scores.nobody_wins = state.is_unwon
    for seat in range(rules.players):
        if rules.team_wins >= 0:
            scores.side[seat] = seat == state.chosen
        if state.to_move != GAME_OVER:
            scores.points[seat] = rules.false_leads and seat == state.decoy
        elif not state.is_drawn:
            scores.points[seat] = (seat == state.chosen) != state.team_wins


def measure_seat(state, rules, seat, row: SeatColumns):
    row.saw_omen = state.has_omen
    row.omens = state.has_omen
    row.hoard = rules.hoard if state.hoards and seat == state.chosen else 1.0


LOTTERY = replace(
    GUESS,
    name="lottery",
    players=(2, 5),
    usual_players=2,
    rules=Rules,
    state=State,
    setup=setup,
    play_move=play_move,
    score=score,
    redeal=None,
    measure_seat=measure_seat,
)
