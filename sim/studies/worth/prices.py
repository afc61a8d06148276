"""Finds each item's break-even price, and proposes prices that leave none dominant and few dead."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sim.config.rules import cell_name, rule_key
from sim.config.schema import Experiment
from sim.config.spreadsheet import NAME, columns_of
from sim.engine.handicap import NO_ITEM
from sim.errors import InputError, find, plain, quoted
from sim.kernel.game import Game
from sim.records.declarations import declared
from sim.studies.worth.bench import Bench
from sim.studies.worth.items import QUICK, SELDOM, STRONG, Appraisal, Item, Members, best_use
from sim.studies.worth.trials import Gauge, Outcome, Trial, Trials

STEPS = 32  # In which a price that is a fraction is searched.
PRICING = 30  # The stage of the trials.
RAISING_ROUNDS, MOST_ROUNDS = 3, 5  # The most tables that are tried with no price cut, and in all.
REVIVED = 0.25  # Of the games that offer it: a hastily adapted player takes anything now and then.
WARY = 1.5  # Times a usual copy. Hasty trials overrate the staples, and so underrate the rest.
SURE = 2  # Standard errors.
USUAL_COLUMNS = "cost", "price"


class PriceTag(NamedTuple):
    key: str  # As `--set` takes it.
    printed: float
    allowed: Sequence[float]  # The prices that may be tried, in order.


class Prices(NamedTuple):
    table: str
    column: str
    tags: dict[str, PriceTag]  # By item.

    @property
    def printed(self) -> dict[str, float]:
        return {name: tag.printed for name, tag in self.tags.items()}


def prices_in(game: Game, experiment: Experiment, typed: object, items: Sequence[str]) -> Prices:
    """Read TABLE.COLUMN and match its rows with the items, or read each item's own cell."""
    cells = {}
    if isinstance(typed, Mapping):
        cells = {
            find(item, items, "item", f"in {game.name}"): rule_key(game, experiment.rules, str(key))
            for item, key in typed.items()
        }
        places = {f"{cell.rule}.{cell.path[-1]}" for cell in cells.values() if cell.path[1:]}
        if len(places) != 1 or not all(cell.path[1:] for cell in cells.values()):
            raise InputError("the prices must all be cells of one column, as TABLE.ROW.COLUMN")
        (typed,) = places
    tables = {name: rule for name, rule in declared(game.rules).items() if rule.is_table}
    typed_table, dot, typed_column = str(typed).partition(".")
    if not dot:
        raise InputError(f"--price must look like TABLE.COLUMN, not {quoted(typed)}")
    table = find(typed_table, tables, "table", f"in {game.name}")
    columns = {name: c for name, (*_, c) in columns_of(tables[table].kind).items()}
    numeric = [name for name, column in columns.items() if column.kind in (int, float)]
    column = find(typed_column, numeric, "column of numbers", f"in {table}")
    rows: Any = experiment.rules[table]
    matched = {item: rows[cell.path[0]] for item, cell in cells.items()} or rows_for(items, rows)
    if not matched:
        raise InputError(f"no row of {table} has the name of one of the items of {game.name}")

    printed, limits = [row[column] for row in rows], columns[column]
    reach = max(max(map(abs, printed)), 2)  # So a wide range is searched only where it matters.
    low = max(limits.low, min(*printed, 0))
    high = min(limits.high, max(printed) + 2 * reach)
    whole = range(int(low), int(high) + 1)
    grid = whole if limits.kind is int else np.linspace(low, high, STEPS + 1).round(4).tolist()

    def tag_of(row: Any) -> PriceTag:
        key = cell_name(table, rows, rows.index(row), column)
        return PriceTag(key, row[column], sorted({*grid, row[column]}))

    return Prices(table, column, {item: tag_of(row) for item, row in matched.items()})


def rows_for(items: Sequence[str], rows: Sequence[Any]) -> dict[str, Any]:
    """Match items with rows by name, or in order if each item's name starts with its row's."""
    row_of = {plain(row[NAME]): row for row in rows}
    in_order = dict(zip(items, rows, strict=False))
    if len(items) == len(rows) and all(
        plain(item).startswith(plain(row[NAME])) or item == f"row {number}"
        for number, (item, row) in enumerate(in_order.items(), 1)
    ):
        return in_order
    return {item: row_of[plain(item)] for item in items if plain(item) in row_of}


def usual_prices(game: Game, experiment: Experiment, items: Sequence[str]) -> Prices | None:
    """Give the prices in a column called cost or price, if every item has a row there."""
    for table in declared(game.rules):
        for column in USUAL_COLUMNS:
            try:
                prices = prices_in(game, experiment, f"{table}.{column}", items)
            except InputError:
                continue
            if len(prices.tags) == len(items):
                return prices
    return None


# Break-even prices.


def at_this_price(
    bench: Bench, members: Members, eagerness: float, gauge: Gauge, is_known: bool
) -> Outcome:
    """Let the whole table adapt, and then play with the item and without it."""
    if is_known:
        player = bench.adapted(bench.usual, in_every_seat=True)
    else:
        player = bench.practised(*members, eagerness=eagerness / 2)
    free = bench.play(player, player, traced=True)
    losses = gauge.of(free) - gauge.of(bench.play(player.without(*members), player))
    taken, offered = (
        free[name][:, list(members)].any(axis=1).mean() for name in ("taken", "offered")
    )
    if taken > SELDOM * offered and is_gain(losses):
        return {"share_taken": taken}
    return best_use(bench, player, members, eagerness, gauge)


def is_worth_taking(item: Item, outcome: Outcome, trials: Trials, games: int) -> bool:
    """Tell whether, in enough games, it beats the other choices or at least matches an item."""
    share = outcome["share_taken"] if "share_taken" in outcome else len(outcome["free"]) / games
    if share < SELDOM * item.share_offered:
        return False
    if "share_taken" in outcome:
        return True
    nudged, free = outcome["nudged"], outcome["free"]
    gains = trials.gauge.of(nudged) - trials.gauge.of(free)
    # In a game that is already decided, any choice matches any other but for its points.
    is_match = gains.mean() >= -min(gains.sem(), trials.tolerance / 2) - 1e-9
    is_match &= not is_gain(pd.Series(free["score"] - nudged["score"]))
    return is_gain(gains) or bool(is_match and outcome["in_place_of"] != NO_ITEM)


def is_gain(gains: pd.Series) -> bool:
    return bool(gains.mean() > SURE * gains.sem())


def break_evens(appraisal: Appraisal, prices: Prices) -> dict[str, float | None]:
    """Give the highest price at which each item is worth taking, by bisection, or None for none."""
    trials, tags = appraisal.trials, prices.tags
    items = [i for i in appraisal.items if i.name in tags and i.is_refusable]
    # It is worth taking at the first of these places among its prices, and not at the second.
    bounds = {item.name: first_bounds(item, tags[item.name]) for item in items}
    while left := [item for item in items if bounds[item.name][1] - bounds[item.name][0] > 1]:
        places = {item.name: sum(bounds[item.name]) // 2 for item in left}
        probes = {}
        for item in left:
            tag, is_known = tags[item.name], item.keenness >= SELDOM and item.verdict != "dead"
            experiment = trials.with_rules({tag.key: tag.allowed[places[item.name]]})
            arguments = item.members, item.eagerness, appraisal.gauge, is_known
            probes[item.name] = Trial(experiment, at_this_price, arguments, PRICING, QUICK)
        outcomes = trials.carry_out("Trying other prices.", probes)
        for item in left:
            games = trials.games_in(probes[item.name])
            is_wanted = is_worth_taking(item, outcomes[item.name], trials, games)
            bounds[item.name][0 if is_wanted else 1] = places[item.name]
    return {name: tags[name].allowed[at] if at >= 0 else None for name, (at, _) in bounds.items()}


def first_bounds(item: Item, tag: PriceTag) -> list[int]:
    printed, beyond = tag.allowed.index(tag.printed), len(tag.allowed)
    if item.verdict == "dead":
        return [-1, printed]
    is_wanted = item.worth.low > 0 or (item.verdict != "undecided" and not item.with_partner)
    return [printed if is_wanted else -1, beyond]


# The proposal.


def proposed(
    first: Appraisal, prices: Prices, break_even: Mapping[str, float | None]
) -> dict[str, float]:
    """Give new prices, by item. Dominant items go up first, since that may revive the others.

    A price rises half way to its ceiling at a time. A dead item's is cut once, by at most half.
    """
    tags = {name: prices.tags[name] for name in break_even}
    now = {name: tag.printed for name, tag in tags.items()}
    ceilings = {name: max(now[name], break_even[name] or now[name]) for name in tags}
    were_dead = {item.name for item in first.having("dead")}
    latest, strong, dead = first, {item.name for item in first.having("strong")}, were_dead
    suspects, tried = set(strong), [(len(strong), len(dead), dict[str, float]())]
    cut = set[str]()
    for number in range(MOST_ROUNDS):
        steps = {}
        for name in strong & set(tags):
            steps[name] = half_way(tags[name], now[name], ceilings[name])
        if number >= RAISING_ROUNDS or all(now[name] == steps[name] for name in steps):
            for name in dead & set(tags) - cut:
                half = half_way(tags[name], now[name], tags[name].allowed[0])
                steps[name] = max(half, break_even[name] or half)
                cut.add(name)
        if now | steps == now:
            break
        now |= steps
        changes = {name: price for name, price in now.items() if price != tags[name].printed}
        latest = appraised(first.trials, first, prices, changes)
        suspects |= {item.name for item in latest.having("strong")}
        strong = {
            i.name for i in latest.items if i.name in suspects and latest.seems_strong(i, WARY)
        }
        dead = were_dead - {
            i.name for i in latest.items if i.keenness >= REVIVED and i.worth.value > 0
        }
        of_use = {name: price for name, price in changes.items() if name not in dead}
        tried.append((len(strong), len(dead), of_use))
    return min(tried, key=lambda each: (*each[:2], len(each[2])))[2]


def half_way(tag: PriceTag, price: float, limit: float) -> float:
    """Give the price half way to a limit, rounded towards it."""
    here, there = tag.allowed.index(price), tag.allowed.index(limit)
    return tag.allowed[(math.ceil if there > here else math.floor)((here + there) / 2)]


def appraised(
    trials: Trials, first: Appraisal, prices: Prices, changes: Mapping[str, float], afresh: int = 0
) -> Appraisal:
    """Weigh the same items at other prices. `afresh` moves the seeds on, and takes more care."""
    experiment = trials.with_rules({prices.tags[name].key: p for name, p in changes.items()})
    experiment = trials.retrained(experiment, afresh)
    experiment = experiment.model_copy(update={"seed": (experiment.seed + afresh) % 2**63})
    subjects = {item.name: item.members for item in first.items}
    appraisal = Appraisal(trials, experiment, subjects, {**prices.printed, **changes})
    for item, earlier in zip(appraisal.items, first.items, strict=True):
        item.with_partner = earlier.with_partner
    appraisal.weigh(1 if afresh else QUICK)
    return appraisal


def put_to_the_test(
    first: Appraisal, prices: Prices, changes: dict[str, float]
) -> tuple[dict[str, float], Appraisal]:
    """Judge a proposal with new players. What is still strong goes up a step, for a last try."""
    after = appraised(first.trials, first, prices, changes, afresh=1)
    steps = {
        item.name: min(p for p in tag.allowed if p > price)
        for item in after.having("strong")
        if (tag := prices.tags.get(item.name))
        and (price := changes.get(item.name, tag.printed)) < tag.allowed[-1]
    }
    if steps:
        changes = {name: p for name, p in (changes | steps).items() if p != prices.printed[name]}
        after = appraised(first.trials, first, prices, changes, afresh=2)
    after.try_the_rest(QUICK)
    after.look_again([item.name for item in in_doubt(first, after)])
    return changes, after


def in_doubt(before: Appraisal, after: Appraisal) -> list[Item]:
    """List the undecided items that seem strong, or that were strong and may be so still."""
    were_strong = {item.name for item in before.having("strong")}
    return [
        item
        for item in after.having("undecided")
        if after.seems_strong(item)
        or (
            item.name in were_strong
            and item in after.in_use
            and item.worth.high > after.bar(item, STRONG)
        )
    ]


def confirms(before: Appraisal, after: Appraisal) -> bool | None:
    """Tell whether nothing dominates any more, or give None if that is not clear."""
    return False if after.having("strong") else None if in_doubt(before, after) else True
