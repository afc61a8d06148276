"""Scores become ranks and wins, in the same way for every game."""

from typing import Annotated, Any

from sim.records.slots import PerSeat

TIE_BREAKS = 3


class Scores:
    """What a game's `score` fills in. Higher is better, and only `points` must be set."""

    points: PerSeat[float]
    tie_break: PerSeat[Annotated[list[float], TIE_BREAKS]]
    side: PerSeat[int]  # Seats with one number win or lose as one. Each starts on its own.
    nobody_wins: bool


def beats(scores: Scores, seat: int, other: int) -> bool:
    if scores.points[seat] != scores.points[other]:
        return scores.points[seat] > scores.points[other]
    for step in range(TIE_BREAKS):
        if scores.tie_break[seat][step] != scores.tie_break[other][step]:
            return scores.tie_break[seat][step] > scores.tie_break[other][step]
    return False


def captain(scores: Scores, players: int, seat: int) -> int:
    """Give the best seat on this seat's side, by which the side is ranked."""
    best = -1
    for other in range(players):
        if scores.side[other] == scores.side[seat] and (best < 0 or beats(scores, other, best)):
            best = other
    return best


def rank_seats(scores: Scores, players: int, finished: bool, rows: Any) -> None:
    """Fill in each seat's score, rank and win. Ties share; nobody wins an unfinished game."""
    captains = 0
    for seat in range(players):
        captains |= 1 << captain(scores, players, seat)
    winning_sides = 0
    for seat in range(players):
        leader, rank = captain(scores, players, seat), 1
        for other in range(players):
            if captains >> other & 1 and beats(scores, other, leader):
                rank += 1
        rows[seat].score, rows[seat].rank = scores.points[seat], rank
        if rank == 1 and leader == seat:
            winning_sides += 1
    for seat in range(players):
        wins = finished and not scores.nobody_wins and rows[seat].rank == 1
        rows[seat].win = 1 / winning_sides if wins else 0.0
