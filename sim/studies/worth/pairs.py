"""Finds pairs of items that are worth more together than apart."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sim.stats.copies import COPIES
from sim.stats.estimate import Estimate
from sim.studies.worth.bench import Bench, Seated
from sim.studies.worth.items import Appraisal, Item, Members
from sim.studies.worth.trials import Gauge, Outcome, Trial

SCREENS, FIRST_SCREEN, TEST = 4, 10, 20  # Trials that screen, and the stages of those and of tests.
SHARE = 0.15  # Of the items, that a screening seat must take. It may not take as many more.
PROMISING, MOST_TESTED = 3, 4  # Standard errors in the screen, and pairs.
HOPELESS = 0.2  # Of a seat's usual wins.
SIGNS = {"both": 1, "first": -1, "second": -1, "neither": 1}


class Pair(NamedTuple):
    first: Item
    second: Item
    extra: Estimate  # What both gain beyond the sum of what each gains alone.
    gain: Estimate  # What a seat that takes both gains on one that plays as usual.
    is_clear: bool


def screen(bench: Bench, subjects: Sequence[Members], gauge: Gauge) -> Outcome:
    """Have a seat take a random few of the items and shun a few more, drawn anew every few games.

    The nudges show a pair that the bot has missed, and the bans one that it uses.
    """
    size, rng = 2 * COPIES * bench.players, np.random.default_rng(bench.seed)
    share = max(SHARE, min(2 / len(subjects), 1 / 3))
    shape = bench.games // size, len(subjects)
    levels, results = rng.choice([1, -1, 0], shape, p=[share, share, 1 - 2 * share]), []
    for batch, own in enumerate(levels):
        owed, banned = (
            [item for at in np.flatnonzero(own == level) for item in subjects[int(at)]]
            for level in (1, -1)
        )
        tried, games = (
            bench.usual.owing(*owed).without(*banned),
            range(batch * size, (batch + 1) * size),
        )
        results.append(gauge.of(bench.play(tried, games=games)).mean())
    return {"levels": levels, "result": results}


def four_ways(
    bench: Bench, first: Members, second: Members, eagerness: float, adapts: bool
) -> Outcome:
    player = bench.practised(*first, *second, eagerness=eagerness)

    def without(*items: int) -> Seated:
        banned = player.without(*items)
        return bench.adapted(banned, share=0.5) if adapts else banned

    arms = {
        "both": player.owing(*first, *second),
        "first": without(*second).owing(*first),
        "second": without(*first).owing(*second),
        "neither": without(*first, *second),
        "usual": player,
    }
    return {name: bench.play(tried, player) for name, tried in arms.items()}


def pairs_in(appraisal: Appraisal) -> list[Pair]:
    """Test the most promising pairs on fresh games. The items of a good pair share its credit."""
    trials, experiment, gauge = appraisal.trials, appraisal.experiment, appraisal.gauge
    items = [item for item in appraisal.items if item.share_offered and item.is_refusable]
    if len(items) < 2:
        return []
    arguments = [item.members for item in items], gauge
    screens = {n: Trial(experiment, screen, arguments, FIRST_SCREEN + n) for n in range(SCREENS)}
    outcomes = trials.carry_out("Screening pairs.", screens).values()
    chosen = promising(
        *(np.concatenate([o[key] for o in outcomes]) for key in ("levels", "result"))
    )
    tests = {}
    for one, other in chosen:
        eagerness = min(items[one].eagerness, items[other].eagerness)
        is_missed = items[one].is_adapted or items[other].is_adapted
        both = items[one].members, items[other].members, eagerness, is_missed
        tests[one, other] = Trial(experiment, four_ways, both, TEST, 0.5, not trials.adapts)
    samples, floored = {}, set()
    for key, outcome in trials.carry_out("Testing pairs.", tests).items():
        arms = {name: gauge.of(played) for name, played in outcome.items()}
        samples[key, "extra"] = sum(sign * arms[name] for name, sign in SIGNS.items())
        samples[key, "gain"] = arms["both"] - arms["usual"]
        # Two items that are each needed also seem to help each other, as wins cannot fall below 0.
        scaled = in_log_odds if gauge.column == "win" else lambda results: results
        samples[key, "odds"] = sum(sign * scaled(arms[name]) for name, sign in SIGNS.items())
        alone = min(arms["first"].mean(), arms["second"].mean())
        if (
            gauge.column == "win"
            and arms["neither"].mean() < 0.75 * alone
            and alone < HOPELESS * appraisal.level
        ):
            floored.add(key)  # Each half helps alone, by more than such rare wins can show.
    estimates, pairs = trials.estimates(samples, max(len(tests), 1)), []
    for key in tests:
        extra, gain, odds = (estimates[key, name] for name in ("extra", "gain", "odds"))
        is_clear = extra.low > trials.tolerance / 2 and odds.low > 0 and key not in floored
        pairs.append(pair := Pair(items[key[0]], items[key[1]], extra, gain, is_clear))
        for item in (pair.first, pair.second) * is_clear:
            item.with_partner = max(gain, item.with_partner or gain, key=lambda each: each.value)
    appraisal.judge()
    return sorted(pairs, key=lambda pair: -pair.extra.low)


def promising(levels: Any, results: Any) -> list[tuple[int, int]]:
    """Rank the pairs by their interaction in a factorial design, beyond the main effects."""
    centred = levels - levels.mean(axis=0)
    design = np.column_stack([np.ones(len(levels)), centred])
    rest = results - design @ np.linalg.lstsq(design, results)[0]
    products = np.einsum("g,gi,gj->ij", rest, centred, centred)
    errors = math.sqrt((rest**2).mean()) * np.sqrt((centred**2).T @ centred**2)
    scores = np.triu(products / np.maximum(errors, 1e-9), 1).round(6)
    best = np.argsort(-scores, axis=None, kind="stable")[:MOST_TESTED]
    places = zip(*np.unravel_index(best, scores.shape), strict=True)
    return [(int(one), int(other)) for one, other in places if scores[one, other] > PROMISING]


def in_log_odds(wins: pd.Series) -> pd.Series:
    """Give values whose mean is the log-odds of a win, with its error by the delta method."""
    rate = (wins.sum() + 0.5) / (len(wins) + 1)
    return math.log(rate / (1 - rate)) + (wins - wins.mean()) / (rate * (1 - rate))
