"""Finds the values with the least loss, when each loss is a noisy figure from some games.

Short trials survey the ranges, all on the same luck. A search for goals then homes in on them, with
new luck for each trial. The best meet in a play-off, on new luck again.

Trials are chosen a batch at a time, so that a cluster can play a whole batch at once. The size of a
batch depends only on the search, and so the answer is the same on any number of cores.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sim.config.conditions import listed_values, range_of
from sim.config.parse import refuse_repeats, setting
from sim.config.schema import Scalar
from sim.errors import InputError, quoted
from sim.records.declarations import Declared
from sim.studies.runs import FEWEST_GAMES
from sim.system.progress import ProgressBar

WIDE = 20  # A range so many times its start is searched by ratios, not by steps.
Vary = str | Sequence[str] | Mapping[str, object] | None
Point = tuple[float, ...]  # A number from each range.

FEWEST_TRIALS, TRIALS_A_RANGE, MOST_TRIALS = 60, 12, 100_000
MANY = 4  # Ranges. From here on CMA-ES feels its way from the start, and TPE's survey gives way.
SURVEY_BATCHES, HOMING_BATCHES, MOST_GENERATIONS = 8, 10, 50
AT_RANDOM = 10  # TPE's first trials.
TRIAL_SHARE = 0.1  # Of the confirming run's games.
PLAY_OFF = (8, 0.5), (4, 1.0), (2, 2.0)  # How many are left in, and their share of those games.
REFUSED = 1e30  # The loss of values that the game does not allow together.

Values = dict[str, Scalar]


class Trial(NamedTuple):
    """So many games with some values. The trials of one stage have the same luck."""

    values: Values
    games: int
    stage: int


# Gives each trial's loss, or why the game refuses it. Of a loss's parts, the worst one counts.
Losses = Callable[[Sequence[Trial]], Sequence[Sequence[float] | InputError]]

NEIGHBOURS = 5  # Trials in the fit, for each of its coefficients.
CANDIDATES, STEPS = 200, (1, 0.5, 0.2, 0.05, 0.01)  # Steps are shares of the model's reach.
RELUCTANCE = 0.002  # Of settings that the model finds as good, the nearest wins.


# Ranges.


@dataclass(frozen=True)
class Range:
    """The values that a search may give a rule or a knob, from `low` to `high`.

    If it has a list of `values`, then `start`, `low` and `high` are places in that list.
    """

    name: str
    start: float
    low: float
    high: float
    is_whole: bool
    values: tuple[Scalar, ...] = ()

    @property
    def size(self) -> float:
        return self.high - self.low + 1 if self.is_whole or self.high == self.low else math.inf

    @property
    def unit(self) -> float:
        """Give the distance from `low` beyond which the range is searched by ratios, not steps."""
        span, reach = self.high - self.low, max(self.start - self.low, float(self.is_whole))
        is_wide = not self.values and span > WIDE * max(reach, self.is_whole * 5) > 0
        return reach if is_wide else 1e6 * (span or 1)

    def share_at(self, number: float) -> float:
        whole = math.log1p((self.high - self.low) / self.unit)
        return math.log1p((number - self.low) / self.unit) / whole if whole else 0.0

    def number_at(self, share: float) -> float:
        """Give the number at a share of the range, rounded to what a person would type."""
        span = self.high - self.low
        above = self.unit * math.expm1(share * math.log1p(span / self.unit))
        scale = min(span, above + self.unit) or 1
        places = 0 if self.is_whole else 2 - math.floor(math.log10(scale))
        return min(max(round(self.low + above, places), self.low), self.high)

    def value_of(self, number: float) -> Scalar:
        if self.values:
            return self.values[int(number)]
        return int(number) if self.is_whole else float(number)


def range_for(name: str, rule: Declared, start: Any, typed: object) -> Range:
    """Read a range from LOW..HIGH, a list as a sweep takes, or None for all that is allowed."""
    if isinstance(typed, tuple) and len(typed) == 2 and rule.kind in (int, float):
        typed = f"{typed[0]}..{typed[1]}"
    ends = range_of(name, typed)
    if typed is None and (rule.choices or rule.kind is bool):
        typed = list(rule.choices or [False, True])
    if typed is None:
        reach = 2 * max(abs(start), 1)
        low = rule.low if math.isfinite(rule.low) else start - reach
        high = rule.high if math.isfinite(rule.high) else start + reach
    elif ends and ends[2] is None and rule.kind in (int, float):
        low, high = (float(setting(end, name, rule)) for end in ends[:2])
    else:
        listed = (setting(value, name, rule) for value in listed_values(name, typed))
        values = tuple(dict.fromkeys(listed))
        place = values.index(start) if start in values else len(values) // 2
        return Range(name, place, 0, len(values) - 1, True, values)
    return Range(name, min(max(start, low), high), low, high, rule.kind is int)


def ranges_in(
    vary: Vary,
    range_of_name: Callable[[str, object], Range],
    names_for: Callable[[str], list[str]] = lambda name: [name],
) -> list[Range]:
    """Read ranges from NAME, NAME=VALUES, a list of those, or a dict. A name may stand for many."""
    if isinstance(vary, Mapping):
        pairs = [(str(name), typed) for name, typed in vary.items()]
    else:
        pairs = [named_values(text) for text in texts_in(vary, "vary")]
    ranges = [range_of_name(each, typed) for name, typed in pairs for each in names_for(name)]
    refuse_repeats([span.name for span in ranges], "range of")
    return ranges


def texts_in(typed: object, what: str) -> Sequence[str]:
    texts = [typed] if isinstance(typed, str) else () if typed is None else typed
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"{what} must be a dict, a text or a list of texts, not {quoted(typed)}")
    return texts


def named_values(text: str) -> tuple[str, object]:
    name, equals, values = text.partition("=")
    if not name.strip() or (equals and not values.strip()):
        raise InputError(f"--vary must look like NAME=LOW..HIGH, not {quoted(text)}")
    return name.strip(), values.strip() or None


# The search.


class Optimiser:
    def __init__(
        self,
        ranges: Sequence[Range],
        losses: Losses,
        games: int,
        trials: int | None,
        bar: ProgressBar,
    ) -> None:
        self.ranges, self.losses, self.games, self.bar = ranges, losses, games, bar
        self.size = math.prod(span.size for span in ranges)
        wanted = trials or max(FEWEST_TRIALS, TRIALS_A_RANGE * len(ranges))
        self.trials = int(min(wanted, self.size))
        self.start = tuple(span.start for span in ranges)
        self.tried: dict[Point, Any] = {}  # The parts of each one's loss.
        self.refusal: InputError | None = None

    @property
    def tries_all(self) -> bool:
        return self.trials == self.size

    def best(self, seed: int, *, has_goals: bool = False) -> Values:
        """Find the best values. With goals, each part of the loss is a smooth, signed miss."""
        rounds = [(min(left, self.trials), self.share(share)) for left, share in PLAY_OFF]
        total = self.trials * self.share(TRIAL_SHARE) + sum(n * games for n, games in rounds)
        self.bar.step(f"Searching: {self.trials:,} trials, and a play-off of the best.")
        self.bar.starting(0, total)
        modelled = []
        if self.tries_all:
            self.try_out(
                list(itertools.product(*(np.arange(r.low, r.high + 1) for r in self.ranges)))
            )
        else:
            homing = self.trials // 2 * has_goals
            self.survey(seed, self.trials - homing)
            modelled = self.home_in(seed, homing)
        losses = {point: parts.max() for point, parts in self.tried.items()}
        allowed = sorted(
            (p for p, loss in losses.items() if loss < REFUSED), key=losses.__getitem__
        )
        if not allowed:
            raise InputError(f"the game allows none of the values tried: {self.refusal}")
        return self.values(self.play_off(allowed, modelled, rounds))

    def share(self, share: float) -> int:
        return max(round(share * self.games), min(FEWEST_GAMES, self.games))

    def values(self, point: Point) -> Values:
        return {span.name: span.value_of(at) for span, at in zip(self.ranges, point, strict=True)}

    def measure(self, stages: Mapping[Point, int], games: int) -> dict[Point, Any]:
        """Give the parts of each point's loss, over so many games of its stage."""
        trials = [Trial(self.values(point), games, stage) for point, stage in stages.items()]
        measured = {}
        for point, loss in zip(stages, self.losses(trials), strict=True):
            if isinstance(loss, InputError):
                self.refusal, measured[point] = loss, np.array([REFUSED])
            else:
                measured[point] = np.array(loss if np.isfinite(loss).all() else [REFUSED / 2])
        return measured

    def try_out(self, points: Sequence[Point], stages: Iterable[int] = ()) -> None:
        """Try some points. The games of one that was tried before go to its nearest new one."""
        batch: dict[Point, int] = {}
        for point, stage in zip(points, stages or [0] * len(points), strict=False):
            untried = (p for p in self.outwards(point) if p not in self.tried and p not in batch)
            if fresh := next(untried, None):
                batch[fresh] = stage
            else:  # Even a fraction has only so many values, once it is rounded.
                self.bar.played(self.share(TRIAL_SHARE))
        self.tried |= self.measure(batch, self.share(TRIAL_SHARE))

    def outwards(self, point: Point) -> Iterator[Point]:
        seen, waiting = {point}, [point]
        for here in waiting:
            yield here
            for (at, span), way in itertools.product(enumerate(self.ranges), (1, -1)):
                step = 1 if span.is_whole else (span.high - span.low) / 100
                moved = min(max(round(here[at] + way * step, 12), span.low), span.high)
                if (there := (*here[:at], moved, *here[at + 1 :])) not in seen:
                    seen.add(there)
                    waiting.append(there)

    def survey(self, seed: int, trials: int) -> None:
        is_local = len(self.ranges) >= MANY

        def point_of(asked: Any) -> Point:
            shares = (share_of(r, asked.params[r.name], is_local=is_local) for r in self.ranges)
            return tuple(map(Range.number_at, self.ranges, shares))

        with quiet_optuna() as optuna:
            if is_local:  # After one trial at random, a batch is a generation.
                usual = 4 + int(3 * math.log(len(self.ranges)))
                first, size = 1, max(usual, trials // MOST_GENERATIONS)
                sampler = optuna.samplers.CmaEsSampler(seed=seed % 2**32, popsize=size)
            else:  # A constant liar keeps the trials of a batch apart.
                size = math.ceil(trials / SURVEY_BATCHES)
                first = max(AT_RANDOM, size)
                sampler = optuna.samplers.TPESampler(seed=seed % 2**32, constant_liar=True)
            study = optuna.create_study(sampler=sampler)
            space = {r.name: optuna.distributions.FloatDistribution(-1, 1) for r in self.ranges}
            for begun, stop in itertools.pairwise([0, *range(first, trials - 1, size), trials - 1]):
                asked = [study.ask(space) for _ in range(begun, stop)]
                points = list(map(point_of, asked))
                self.try_out(points if begun else [self.start, *points])
                for each, point in zip(asked, points, strict=True):
                    study.tell(each, float(self.tried[point].max()))

    def home_in(self, seed: int, trials: int) -> list[Point]:
        """Try what a model of the misses suggests, and give its last suggestion, if it has one."""
        rng = np.random.default_rng(seed)

        def suggestion() -> list[Point]:
            misses = {p: parts for p, parts in self.tried.items() if parts.max() < REFUSED / 2}
            refused = [point for point in self.tried if point not in misses]
            return [most_promising(self.ranges, misses, refused, rng)] if misses else []

        def guess() -> Point:
            anywhere = tuple(span.number_at(rng.random()) for span in self.ranges)
            return next(iter(suggestion()), anywhere)

        size = math.ceil(trials / HOMING_BATCHES) or 1
        for first in range(0, trials, size):
            points = [guess() for _ in range(min(size, trials - first))]
            self.try_out(points, itertools.count(len(PLAY_OFF) + 1 + first))
        return suggestion() if trials else []

    def play_off(
        self, ranked: list[Point], modelled: list[Point], rounds: list[tuple[int, int]]
    ) -> Point:
        """Choose the best point on new luck. The start takes part, so a search seldom does harm."""
        seeded = [self.start] * (self.start in ranked) + modelled
        if len(self.ranges) >= MANY:  # The mean of good trials has less noise than any of them.
            good = np.array(ranked[: max(len(ranked) // 8, 2)]).mean(axis=0)
            seeded.append(
                tuple(r.number_at(r.share_at(at)) for r, at in zip(self.ranges, good, strict=True))
            )
        totals: dict[Point, Any] = dict.fromkeys([*seeded, *ranked], 0.0)

        def worst(point: Point) -> float:
            return float(np.max(totals[point]))

        for stage, (left, games) in enumerate(rounds, 1):
            kept = sorted(totals, key=worst)[:left]
            measured = self.measure(dict.fromkeys(kept, stage), games)
            totals = {point: totals[point] + games * measured[point] for point in kept}
        return min(totals, key=worst)


def share_of(span: Range, reach: float, *, is_local: bool) -> float:
    """Turn a `reach` from -1 to 1 into a share of a range.

    A local search has the start at 0, and takes short steps near it.
    """
    if not is_local:
        return (reach + 1) / 2
    start, bent = span.share_at(span.start), (reach + 3 * reach**3) / 4
    bent = reach if span.size <= 3 else bent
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


# Homing in on goals.


def most_promising(
    ranges: Sequence[Range], misses: Mapping[Point, Any], refused: Sequence[Point], rng: Any
) -> Point:
    """Give the point whose worst miss is least, by a linear model of the trials near the best.

    A survey finds the right region, but seldom the few settings in it that meet every goal.
    """

    def shares(points: Sequence[Point]) -> Any:
        places = [list(map(Range.share_at, ranges, point)) for point in points]
        return np.reshape(places, (-1, len(ranges)))

    best = min(misses, key=lambda point: max(misses[point]))
    centre = shares([best])
    offsets, barred = shares(list(misses)) - centre, shares(refused) - centre
    coefficients, reach = local_fit(offsets, np.array(list(misses.values())))

    def expected(steps: Any) -> Any:
        worst = (coefficients[0] + steps @ coefficients[1:]).max(axis=1)
        length = np.linalg.norm(steps, axis=1)
        is_unknown = (length > reach) | (nearest(steps, barred) < nearest(steps, offsets))
        return np.where(is_unknown, np.inf, worst + RELUCTANCE * length / reach)

    for step in STEPS:
        drawn = shares([best]) + rng.normal(0, step * reach / 2, (CANDIDATES, len(ranges)))
        points = [best, *(tuple(map(Range.number_at, ranges, place)) for place in drawn.clip(0, 1))]
        best = points[expected(shares(points) - centre).argmin()]
    return best


def local_fit(offsets: Any, misses: Any) -> tuple[Any, float]:
    """Fit each miss's value at the centre and its slopes, and give how far the fit reaches.

    Trials are weighted by nearness (Cleveland's LOESS), which also averages out their luck.
    """
    distances = np.linalg.norm(offsets, axis=1)
    neighbours = np.sort(distances)[: NEIGHBOURS * (offsets.shape[1] + 1)]
    reach = 1.01 * max(neighbours[-1], 1e-9)
    roots = np.sqrt((1 - np.minimum(distances / reach, 1) ** 3) ** 3)[:, None]
    terms = np.column_stack([np.ones(len(offsets)), offsets])
    return np.linalg.lstsq(roots * terms, roots * misses)[0], reach


def nearest(places: Any, others: Any) -> Any:
    """Give the distance from each place to the nearest of the others."""
    return np.linalg.norm(places[:, None] - others, axis=2).min(axis=1, initial=np.inf)
