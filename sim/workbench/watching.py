"""Finds a notable game of a run, and works out each seat's chances through it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sim.config.bots import ROLLOUT
from sim.config.game_info import is_contest
from sim.interactive.recording import Recording
from sim.mistakes import blaming
from sim.stats.estimate import Estimate
from sim.workbench.answers import stand_ins
from sim.workbench.runner import Runner, Stage, Status
from sim.workbench.settings import Settings

KINDS = {
    "comeback": "The biggest comeback",
    "closest": "The closest finish",
    "longest": "The longest game",
    "bubble": "The biggest bubble",
    "unfinished": "A game that never ended",
    "first": "The first game",
}
AMONG, AMONG_SEARCHED = 1000, 12  # The games in which a notable one is sought.
MOST_POINTS, PLAYOUTS = 80, (120, 1200)  # The curve is drawn roughly, and then again.
MOST_TURNING_POINTS, LEAST_SWING = 3, 0.05

Chances = dict[str, dict[int, Estimate]]  # By the name of each curve, and then by turn.


class TurningPoint(NamedTuple):
    who: str
    since: int
    turn: int
    before: Estimate
    after: Estimate


class Watched:
    """One game of the last try in a run."""

    def __init__(self, runner: Runner, stage: Stage, settings: Settings, kind: str) -> None:
        summary, self.runner = stage.comparison.summaries[-1], runner
        numbers = {name: game.game for name, game in summary.notable_games.items()} | {"first": 0}
        self.kinds, self.among = [name for name in KINDS if name in numbers], stage.games
        self.kind = kind if kind in numbers else self.kinds[0]
        self.number, game, experiment = numbers[self.kind], runner.game, summary.experiment
        options = self.number, runner.stop, runner.reporter.compiling
        with blaming():
            self.recording = Recording(game, experiment, settings.seated_rules, *options)
        self.turns, self.round_name = self.recording.turns, game.round_name
        self.has_search = any(ROLLOUT in bot.knobs for bot in self.recording.bots)
        self.cautions = list(stand_ins([summary.manifest]))
        self.has_secrets = game.redeal is not None
        self.seats = [f"Seat {n} ({bot.label})" for n, bot in enumerate(self.recording.bots, 1)]
        seats = [f"Seat {n}" for n in range(1, experiment.players + 1)]
        self.names = seats if is_contest(game, experiment.players) else ["The table"]

    def curves(self) -> Iterator[tuple[Chances, int]]:
        """Give the chances after evenly spaced turns, each time from more playouts."""
        points = np.unique(np.linspace(0, len(self.turns) - 1, MOST_POINTS).round()).astype(int)
        line, done = "Playing each position out, to find everyone's chances.", 0
        for games in PLAYOUTS:
            chances: Chances = {name: {} for name in self.names}
            for at in points.tolist():
                odds = self.recording.odds_after(self.turns[at], games)
                for name, row in zip(self.names, odds.itertuples(), strict=False):
                    chances[name][at] = Estimate(row.win, row.low, row.high)
                done += games
                if at in points[::8]:
                    self.runner.report(Status(line, share=done / sum(PLAYOUTS) / len(points)))
            yield chances, games


def turning_points(chances: Chances) -> list[TurningPoint]:
    """Give the few largest swings, in order, of those that surely reach `LEAST_SWING`.

    Among rivals, a swing is told as the gain of the seat that gained most.
    """
    swings = []
    for since, turn in pairwise(next(iter(chances.values()))):
        each = (TurningPoint(who, since, turn, at[since], at[turn]) for who, at in chances.items())
        point = max(each, key=lambda point: point.after.value - point.before.value)
        swing = point.after - point.before
        if swing.low >= LEAST_SWING or swing.high <= -LEAST_SWING:
            swings.append((abs(swing.value), turn, point))
    largest = [point for *_, point in sorted(swings, reverse=True)[:MOST_TURNING_POINTS]]
    return sorted(largest, key=lambda point: point.turn)
