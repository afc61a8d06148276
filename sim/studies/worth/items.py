"""What each item is worth: what a seat loses without it, or gains by having to take it."""

import math
import statistics
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd

from sim.config.schema import Experiment
from sim.engine.handicap import NO_ITEM, NOT_NUDGED
from sim.stats.estimate import Estimate
from sim.storage.chunks import overlap
from sim.studies.worth.bench import Bench, Seated
from sim.studies.worth.trials import Gauge, Outcome, Trial, Trials, as_usual

Verdict = Literal["strong", "fine", "dead", "undecided"]
Members = tuple[int, ...]  # The numbers of the items that are judged as one.

STRIKING = 2.5  # Times the tolerance: the least that a strong item is worth.
STRONG, NOT_STRONG = 2, 3  # Times the usual worth of a copy: surely above one, or below the other.
FEWEST_PEERS, MORE_PEERS = 3, 5  # Items that it takes to show what a copy is usually worth.
SELDOM, MOSTLY = 0.1, 0.5  # Of the games in which it is on offer.
REFUSED = 0.25  # The most of its usual takings that a seat may still make under a ban.
COMMON = 0.08  # Of the nudges, that must displace an item for it to be a real alternative.
BRIEF, QUICK, SECOND_LOOK = 0.125, 0.5, 2  # Times the usual games.
CHECKED_GAMES = 360
UNKNOWN = Estimate(0, -1, 1)


@dataclass(eq=False)
class Item:
    """All that is known of one item. Shares and counts are of one seat's games."""

    name: str
    members: Members
    taken: float  # Times a game.
    offers: float  # Times in a game that offers it at all.
    share_taken: float
    share_offered: float

    losses: pd.Series = field(default_factory=pd.Series)  # In each game, by doing without it.
    is_adapted: bool = False
    is_refusable: bool = True
    is_overruled: bool = False  # The bot still chose it, and made a random move instead.
    worth: Estimate = UNKNOWN

    gains: pd.Series = field(default_factory=pd.Series)  # In each game in which it had to take it.
    in_place_of: int | None = None
    trial: Estimate | None = None
    with_partner: Estimate | None = None  # The gain from taking it as half of a good pair.

    verdict: Verdict = "undecided"

    @property
    def keenness(self) -> float:
        return self.share_taken / max(self.share_offered, 1e-9)

    @property
    def eagerness(self) -> float:
        """Give a chance for each offer, with which it is mostly taken by the middle of a game."""
        return min(2 / max(self.offers, 1), 1)


# Trials, which run on the workers.


def without(bench: Bench, members: Members, training: float) -> Outcome:
    tried = bench.usual.without(*members)
    tried = bench.adapted(tried, share=training) if training else tried
    checked = bench.play(tried, games=overlap(bench.numbers, range(CHECKED_GAMES)), traced=True)
    return {"games": bench.play(tried), "taken": checked["taken"][:, list(members)].sum(axis=1)}


def fair_trial(
    bench: Bench, members: Members, eagerness: float, gauge: Gauge, in_place_of: int | None
) -> Outcome:
    player = bench.practised(*members, eagerness=eagerness / 2)
    return best_use(bench, player, members, eagerness, gauge, in_place_of, prefers_items=True)


def best_use(
    bench: Bench,
    player: Seated,
    members: Members,
    eagerness: float,
    gauge: Gauge,
    in_place_of: int | None = None,
    *,
    prefers_items: bool = False,
) -> Outcome:
    """Find the choice that an item best replaces, and measure on other games what it gains there.

    A game is as it would have been until the nudge, so those with a nudge are a fair sample.
    """

    def both_ways(games: range, **nudge: Any) -> tuple[Any, Any]:
        nudged = bench.play(player.owing(*members, **nudge), player, games)
        is_nudged = nudged["displaced"] != NOT_NUDGED
        return nudged[is_nudged], bench.play(player, player, games)[is_nudged]

    if in_place_of is None:
        others = range(bench.games, bench.games + bench.games // 2)
        nudged, free = both_ways(others, eagerness=eagerness)
        gains = gauge.of(nudged) - gauge.of(free)
        in_place_of = best_displaced(gains, nudged["displaced"], prefers_items)
    nudged, free = both_ways(bench.numbers, in_place_of=in_place_of)
    return {"nudged": nudged, "free": free, "in_place_of": in_place_of}


def best_displaced(gains: pd.Series, displaced: Any, prefers_items: bool) -> int:
    """Choose an alternative. It is no merit to be only as good as taking nothing.

    With `prefers_items`, any item that it may match is chosen first, as the harder test.
    """
    rows = gains.groupby(displaced).agg(["mean", "sem", "size"]).fillna(math.inf)
    rows = rows[rows["size"] >= min(COMMON * len(gains), rows["size"].max())]
    is_item = rows.index != NO_ITEM
    is_merit = is_item | (rows["mean"] > 2 * rows["sem"])
    if prefers_items and (is_item & (rows["mean"] > -rows["sem"])).any():
        is_merit = is_item
    return int(rows["mean"][is_merit].idxmax()) if is_merit.any() else NO_ITEM


# The appraisal.


class Appraisal:
    """Judges some items under one set of rules. Games go only to the questions that are open."""

    def __init__(
        self,
        trials: Trials,
        experiment: Experiment,
        subjects: Mapping[str, Members],
        costs: Mapping[str, float],
    ) -> None:
        self.costs = costs
        self.trials, self.experiment, self.gauge = trials, experiment, trials.gauge
        trial = Trial(experiment, as_usual, games=QUICK, is_divisible=True)
        self.usual = trials.carry_out("Counting what is taken.", {"": trial})[""]["games"]
        self.level = float(self.gauge.of(self.usual).mean())
        self.items = [self.counted(*subject) for subject in subjects.items()]
        # Where only some are judged, a few others are weighed too, to show what is usual.
        judged = {member for members in subjects.values() for member in members}
        others = [
            self.counted(name, (n,)) for n, name in enumerate(trials.item_names) if n not in judged
        ]
        others = sorted((i for i in others if i.keenness >= MOSTLY), key=lambda item: -item.taken)
        self.weighed = self.items + others[:: math.ceil(len(others) / MORE_PEERS) or 1]

    def counted(self, name: str, members: Members) -> Item:
        taken, offered = (
            self.usual[key][:, list(members)].sum(axis=1) for key in ("taken", "offered")
        )
        offered = np.maximum(offered, taken)
        offers = offered.sum() / max(np.count_nonzero(offered), 1)
        share_taken, share_offered = (float((count > 0).mean()) for count in (taken, offered))
        return Item(name, members, float(taken.mean()), float(offers), share_taken, share_offered)

    def weigh(self, effort: float = 1) -> None:
        """Ban each item, and let the player adapt wherever that could matter."""
        self.ban("Banning each item.", self.weighed, stage=0, games=QUICK, training=0)
        if self.trials.adapts:
            missed = [
                item for item in self.weighed if abs(item.worth.value) > self.trials.tolerance
            ]
            heading = "Adapting to each ban that hurts."
            self.ban(heading, missed, stage=1, games=effort, training=effort)

    def try_the_rest(self, games: float = 1) -> None:
        """Give a fair trial to what is not clearly wanted."""
        self.try_out("Giving the others a fair trial.", self.items, stage=2, games=games)

    def look_again(self, only: Collection[str] | None = None) -> None:
        left = [item for item in self.having("undecided") if item.is_refusable]
        left = [item for item in left if only is None or item.name in only]
        heading = "Looking again at what is undecided."
        for adapts in (False, True):
            taken = [i for i in left if i.is_adapted == adapts and i.keenness >= SELDOM]
            self.ban(heading, taken, stage=3, games=SECOND_LOOK, training=int(adapts))
        left = [item for item in left if item.verdict == "undecided"]
        self.try_out(heading, left, stage=4, games=SECOND_LOOK)

    def ban(
        self, heading: str, items: Sequence[Item], *, stage: int, games: float, training: float
    ) -> None:
        """Compare with a seat that may take anything, and that has had as much training."""
        if not items:
            return
        sizes = {item.members: games if item.keenness >= SELDOM else BRIEF for item in items}
        bans = {
            members: Trial(self.experiment, without, (members, training), stage, size, not training)
            for members, size in {(): games, **sizes}.items()
        }
        outcomes, adapts = self.trials.carry_out(heading, bans), training > 0
        for item in items:
            played, taken = outcomes[item.members]["games"], outcomes[item.members]["taken"]
            losses = self.gauge.of(outcomes[()]["games"][: len(played)]) - self.gauge.of(played)
            is_more = adapts == item.is_adapted and len(item.losses)
            item.losses = pd.concat([item.losses, losses]) if is_more else losses
            item.is_refusable = (taken > 0).mean() <= max(REFUSED * item.share_taken, 0.02)
            item.is_adapted, item.is_overruled = adapts, bool(played["overruled"].any())
        self.judge()

    def try_out(self, heading: str, items: Sequence[Item], *, stage: int, games: float) -> None:
        trials = {
            item.name: Trial(
                self.experiment,
                fair_trial,
                (item.members, item.eagerness, self.gauge, item.in_place_of),
                stage,
                games,
                is_divisible=not self.trials.adapts and item.in_place_of is not None,
            )
            for item in items
            if self.needs_trial(item)
        }
        outcomes = self.trials.carry_out(heading, trials)
        for item in items:
            if (outcome := outcomes.get(item.name)) and len(outcome["nudged"]):
                gains = self.gauge.of(outcome["nudged"]) - self.gauge.of(outcome["free"])
                item.gains = pd.concat([item.gains, gains]) if len(item.gains) else gains
                item.in_place_of = int(outcome["in_place_of"])
        self.judge()

    def needs_trial(self, item: Item) -> bool:
        is_wanted = item.worth.low > 0 or item.keenness >= MOSTLY
        return item.share_offered > 0 and item.is_refusable and not is_wanted

    def judge(self) -> None:
        samples = {(item.name, "worth"): item.losses for item in self.weighed}
        samples |= {(item.name, "trial"): item.gains for item in self.items if len(item.gains)}
        estimates = self.trials.estimates(samples, len(self.items))
        for item in self.weighed:
            item.worth, item.trial = (
                estimates[item.name, "worth"],
                estimates.get((item.name, "trial")),
            )
            if self.trials.adapts and not item.is_adapted and item.worth.low > 0:
                # A player that adapted might make up this small loss.
                item.worth = Estimate(item.worth.value, 0, item.worth.high)
        for item in self.items:
            item.verdict = self.verdict_on(item)

    def verdict_on(self, item: Item) -> Verdict:
        worth, trial, tolerance = item.worth, item.trial, self.trials.tolerance
        if not (item.share_offered and item.is_refusable):
            return "undecided"
        is_taken = item.keenness >= SELDOM
        if is_taken and worth.low > self.bar(item, STRONG):
            return "undecided" if item.is_overruled else "strong"
        if is_taken and worth.high < -tolerance / 2:
            return "dead"
        if not self.needs_trial(item):
            return "fine" if worth.high < self.bar(item, NOT_STRONG) else "undecided"
        if trial is None:
            return "undecided"
        if trial.low > self.bar(item, STRONG, as_one_copy=True):
            return "strong"
        is_not_strong = trial.high < self.bar(item, NOT_STRONG, as_one_copy=True)
        trial = max(trial, item.with_partner or trial, key=lambda gain: gain.value)
        if trial.high < -tolerance / 2 and worth.value < tolerance * item.share_offered:
            return "dead"
        return "fine" if trial.low > -STRIKING * tolerance and is_not_strong else "undecided"

    def bar(self, item: Item, times: float, *, as_one_copy: bool = False) -> float:
        """Give the worth of an item whose every copy is worth so many `times` what is usual.

        It is never less than a striking worth in the games in which the item is taken.
        """
        if (
            as_one_copy
            and item.in_place_of == NO_ITEM
            and any(i is not item and i.keenness >= MOSTLY for i in self.weighed)
        ):
            return math.inf  # It does not match the others, which beat taking nothing as well.
        copies, share = (1, 1) if as_one_copy else (item.taken, item.share_taken)
        least = STRIKING * self.trials.tolerance * share * times / STRONG
        return max(least, self.loss_from(times * copies * self.usual_copy(item)))

    def usual_copy(self, beside: Item) -> float:
        """Give the median strength of one copy, among the other items that are regularly taken.

        An item that costs more than those do is allowed to be stronger in proportion.
        """
        peers = [
            item
            for item in self.weighed
            if item is not beside and item.is_refusable and item.keenness >= MOSTLY
        ]
        if len(peers) < FEWEST_PEERS:
            return 0
        strength = statistics.median(self.strength_of(i.worth.value) / i.taken for i in peers)
        usual_cost = statistics.median(self.costs.get(item.name, 0) for item in peers)
        dearness = self.costs.get(beside.name, 0) / usual_cost if usual_cost > 0 else 1
        return max(strength, 0) * max(dearness, 1)

    # A seat cannot lose more wins than it has, so copies add up in log-odds and not in points.

    def strength_of(self, loss: float) -> float:
        if self.gauge.column != "win":
            return loss
        return log_odds(self.level) - log_odds(self.level - loss)

    def loss_from(self, strength: float) -> float:
        if self.gauge.column != "win":
            return strength
        return self.level - 1 / (1 + math.exp(min(strength - log_odds(self.level), 50)))

    def seems_strong(self, item: Item, times: float = STRONG) -> bool:
        """Tell whether it is more likely than not to be over the bar."""
        is_over = item.keenness >= SELDOM and item.worth.value > self.bar(item, times)
        return item.verdict == "strong" or (is_over and item.is_refusable)

    def having(self, verdict: Verdict) -> list[Item]:
        """List the items with a verdict, with those that are worth most first."""
        chosen = (item for item in self.items if item.verdict == verdict)
        return sorted(chosen, key=lambda item: -item.worth.value)

    @property
    def in_use(self) -> list[Item]:
        return [item for item in self.items if item.keenness >= SELDOM]


def log_odds(rate: float) -> float:
    rate = min(max(rate, 0.005), 0.995)
    return math.log(rate / (1 - rate))
