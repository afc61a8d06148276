"""Find the values with the least loss, when each loss is a noisy figure from some games.

Short trials survey the ranges, all on the same luck. The best then meet in a play-off on new luck.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from sim.kernel.errors import InputError
from sim.reporting.progress import ProgressBar
from sim.runs.manifest import Scalar
from sim.studies.lab import FEWEST_GAMES
from sim.studies.ranges import Range

FEWEST_TRIALS, TRIALS_A_RANGE, MOST_TRIALS = 60, 12, 100_000
MANY = 4  # Ranges. From here on CMA-ES feels its way from the start, and TPE's survey gives way.
TRIAL_SHARE = 0.1  # Of the confirming run's games.
PLAY_OFF = (8, 0.5), (4, 1.0), (2, 2.0)  # How many are left in, and their share of those games.
REFUSED = 1e30  # The loss of values that the game does not allow together.

Point = tuple[float, ...]
Values = dict[str, Scalar]
Loss = Callable[[Values, int, int], float]  # Of some values, over so many games of a stage.


class Optimiser:
    def __init__(
        self, ranges: Sequence[Range], loss: Loss, games: int, trials: int | None, bar: ProgressBar
    ) -> None:
        self.ranges, self.loss, self.games, self.bar = ranges, loss, games, bar
        self.size = math.prod(own.size for own in ranges)
        wanted = trials or max(FEWEST_TRIALS, TRIALS_A_RANGE * len(ranges))
        self.trials = int(min(wanted, self.size))
        self.start = tuple(own.start for own in ranges)
        self.tried: dict[Point, float] = {}
        self.refusal: InputError | None = None

    def best(self, seed: int) -> Values:
        rounds = [(min(left, self.trials), self.share(share)) for left, share in PLAY_OFF]
        total = self.trials * self.share(TRIAL_SHARE) + sum(n * games for n, games in rounds)
        self.bar.step(f"Searching: {self.trials:,} trials, and a play-off of the best.")
        self.bar.starting(0, total)
        if self.trials == self.size:
            for point in itertools.product(*(np.arange(r.low, r.high + 1) for r in self.ranges)):
                self.trial(point)
        else:
            self.survey(seed)
        allowed = [point for point, loss in self.tried.items() if loss < REFUSED]
        if not allowed:
            raise InputError(f"the game allows none of the values tried: {self.refusal}")
        return self.values(self.play_off(sorted(allowed, key=self.tried.__getitem__), rounds))

    def share(self, share: float) -> int:
        return max(round(share * self.games), min(FEWEST_GAMES, self.games))

    def values(self, point: Point) -> Values:
        return {own.name: own.value_of(at) for own, at in zip(self.ranges, point, strict=True)}

    def measure(self, point: Point, games: int, stage: int) -> float:
        try:
            loss = self.loss(self.values(point), games, stage)
        except InputError as error:
            self.refusal, loss = error, REFUSED
        self.bar.played(games)
        return loss if math.isfinite(loss) else REFUSED / 2

    def trial(self, point: Point) -> float:
        """The games that a repeated point would waste go to its nearest untried neighbour."""
        fresh = next((near for near in self.outwards(point) if near not in self.tried), None)
        if fresh is None:  # Even a fraction has only so many values, once it is rounded.
            self.bar.played(self.share(TRIAL_SHARE))
        else:
            self.tried[fresh] = self.measure(fresh, self.share(TRIAL_SHARE), 0)
        return self.tried[point]

    def outwards(self, point: Point) -> Iterator[Point]:
        seen, waiting = {point}, [point]
        for here in waiting:
            yield here
            for (at, own), way in itertools.product(enumerate(self.ranges), (1, -1)):
                step = 1 if own.is_whole else (own.high - own.low) / 100
                moved = min(max(round(here[at] + way * step, 12), own.low), own.high)
                if (there := (*here[:at], moved, *here[at + 1 :])) not in seen:
                    seen.add(there)
                    waiting.append(there)

    def survey(self, seed: int) -> None:
        with quiet_optuna() as optuna:
            is_local = len(self.ranges) >= MANY
            sampler = optuna.samplers.CmaEsSampler if is_local else optuna.samplers.TPESampler
            study = optuna.create_study(sampler=sampler(seed=seed % 2**32))
            space = {r.name: optuna.distributions.FloatDistribution(-1, 1) for r in self.ranges}
            self.trial(self.start)
            for _ in range(self.trials - 1):
                asked = study.ask(space)
                shares = (
                    share_of(own, asked.params[own.name], is_local=is_local) for own in self.ranges
                )
                point = tuple(map(Range.number_at, self.ranges, shares))
                study.tell(asked, self.trial(point))

    def play_off(self, ranked: list[Point], rounds: list[tuple[int, int]]) -> Point:
        """The start has a place, so that luck seldom makes a search worse than none."""
        seeded = [self.start] * (self.start in ranked)
        if len(self.ranges) >= MANY:  # The mean of good trials has less noise than any of them.
            good = np.array(ranked[: max(len(ranked) // 8, 2)]).mean(axis=0)
            seeded.append(
                tuple(r.number_at(r.share_at(at)) for r, at in zip(self.ranges, good, strict=True))
            )
        totals = dict.fromkeys([*seeded, *ranked], 0.0)
        for stage, (left, games) in enumerate(rounds, 1):
            kept = sorted(totals, key=totals.__getitem__)[:left]
            totals = {p: totals[p] + games * self.measure(p, games, stage) for p in kept}
        return min(totals, key=totals.__getitem__)


def share_of(own: Range, reach: float, *, is_local: bool) -> float:
    """From -1 to 1. A local search has the start at 0, and takes short steps near it."""
    if not is_local:
        return (reach + 1) / 2
    start, bent = own.share_at(own.start), (reach + 3 * reach**3) / 4
    bent = reach if own.size <= 3 else bent
    return start + bent * (1 - start if reach > 0 else start)


@contextmanager
def quiet_optuna() -> Iterator[Any]:
    import optuna  # Slow to import.

    before = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    try:
        yield optuna
    finally:
        optuna.logging.set_verbosity(before)
