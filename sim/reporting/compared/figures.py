"""A curve for one swept number, a heat map for two, and a forest plot for named options."""

import math
from collections.abc import Callable, Iterable
from typing import Literal

import pandas as pd

from sim.reporting import charts
from sim.reporting.charts import COLOURS, Chart
from sim.reporting.compared.answers import gap
from sim.reporting.figures import MEAN, MOST_ROWS, WIN
from sim.reporting.naming import axes_of, is_number, label
from sim.reporting.wording import value_of
from sim.summary.comparison import Comparison
from sim.summary.whole import Summary

Groups = dict[str, pd.DataFrame]  # An estimate, low and high, by the number of each condition.
MOST_NAMED = 24  # A grid of more conditions is a heat map, even if its settings are names.


def layout(comparison: Comparison) -> Literal["curve", "heat", "forest"]:
    axes = axes_of(comparison)
    are_numbers = all(is_number(values[0]) for values in axes.values())
    if any(not set(axes) <= set(s.condition.settings) for s in comparison.summaries):
        return "forest"
    if len(axes) == 2 and (are_numbers or len(comparison.summaries) > MOST_NAMED):
        return "heat"
    return "curve" if len(axes) == 1 and are_numbers else "forest"


def draw(
    comparison: Comparison,
    title: str,
    groups: Groups,
    what: str,
    line: tuple[float, str] | None = None,
) -> Chart:
    """A heat map shows only the first group."""
    by_number = {summary.condition.condition: summary for summary in comparison.summaries}
    groups, kind = dict(list(groups.items())[: len(COLOURS)]), layout(comparison)
    if kind == "heat":
        name, rows = next(iter(groups.items()))
        values = rows.iloc[:, 0] - (line[0] if line else 0)
        reach = (rows["high"] - rows["low"]).max() / 2
        what += f", less {line[0]:.3g}" if line and line[0] else ""
        cells = grid(comparison, lambda summary: values.get(summary.condition.condition))
        words = f"{what}. Each is good to ± {reach:.2g}" if reach > 0 else what
        return charts.heat_map(
            f"{title}: {name}" if name else title, cells, words, centred=bool(line)
        )
    if kind == "curve":
        (axis,) = axes_of(comparison)
        at = {number: summary.condition.settings[axis] for number, summary in by_number.items()}
        groups = {name: rows.rename(index=at) for name, rows in groups.items()}
        return charts.curves(title, groups, (axis, f"{what}, with 95% band"), line=line)
    names = {number: label(summary) for number, summary in list(by_number.items())[:MOST_ROWS]}
    if len(set(names.values())) < len(names):
        names = {number: f"{number}: {name}" for number, name in names.items()}
    title += f": the first {MOST_ROWS} conditions" * (len(by_number) > MOST_ROWS)
    groups = {
        name: rows[rows.index.isin(names)].rename(index=names) for name, rows in groups.items()
    }
    return charts.forest(title, groups, f"{what}, with 95% interval", line=line, share=False)


def grid(comparison: Comparison, value: Callable[[Summary], object]) -> pd.DataFrame:
    (side, downs), (foot, acrosses) = axes_of(comparison).items()
    found = {
        (s.condition.settings[side], s.condition.settings[foot]): s for s in comparison.summaries
    }
    cells = [[value(found[y, x]) if (y, x) in found else None for x in acrosses] for y in downs]
    index, columns = (
        pd.Index(map(value_of, v), name=n) for n, v in ((side, downs), (foot, acrosses))
    )
    return pd.DataFrame(cells, index, columns, dtype=float)


def by_condition(summaries: Iterable[Summary], table: Callable[[Summary], pd.DataFrame]) -> Groups:
    """A group for each row of the conditions' tables."""
    rows: dict[str, dict[int, object]] = {}
    for summary in summaries:
        own = table(summary)
        for name, values in zip(own.index, own.to_numpy(), strict=True):
            rows.setdefault(str(name), {})[summary.condition.condition] = values
    return {name: pd.DataFrame.from_dict(own, "index", columns=MEAN) for name, own in rows.items()}


def seats(comparison: Comparison) -> Chart:
    summaries, first = comparison.summaries, comparison.first
    if not any(summary.is_contest for summary in summaries):
        wins = by_condition(summaries, lambda s: 100 * s.outcomes.fairness.seats[WIN][:1])
        return draw(comparison, "How often the table wins", {"": wins["1"]}, "Win rate (%)")
    summaries = [summary for summary in summaries if summary.outcomes.fairness.won]
    if not summaries:
        return no_winner(comparison)
    if layout(comparison) == "heat":
        return seats_heat_map(comparison)
    shares = [100 * summary.outcomes.fairness.when_won.fair_share for summary in summaries]
    is_level = max(shares) - min(shares) < 0.05

    def rates(summary: Summary) -> pd.DataFrame:
        judged = summary.outcomes.fairness.when_won
        return 100 * (judged.seats[WIN] - (0 if is_level else judged.fair_share)).rename(
            "Seat {}".format
        )

    what, centre = ("Win rate (%)", shares[0]) if is_level else ("Points above own fair share", 0)
    figure = draw(
        comparison,
        f"Win rate by seat{when_won(comparison)}",
        by_condition(summaries, rates),
        what,
        (centre, "fair share"),
    )
    if any(summary.outcomes.fairness.verdict for summary in summaries):
        (axes,), tolerance = figure.axes, first.experiment.tolerance
        span = axes.axhspan if layout(comparison) == "curve" else axes.axvspan
        axes.use_sticky_edges = False
        span(centre - tolerance, centre + tolerance, color="#ececec", zorder=0)
    return figure


def when_won(comparison: Comparison) -> str:
    leaves_out = any(s.outcomes.fairness.leaves_games_out for s in comparison.summaries)
    return ", in the games that somebody won" * leaves_out


def no_winner(comparison: Comparison) -> Chart:
    def share(summary: Summary) -> pd.DataFrame:
        return 100 * summary.outcomes.no_winner[["share", "low", "high"]].to_frame("").T

    groups = by_condition(comparison.summaries, share)
    return draw(comparison, "How often nobody wins", groups, "Share of games (%)")


def seats_heat_map(comparison: Comparison) -> Chart:
    def edge(summary: Summary) -> float:
        judged = summary.outcomes.fairness
        return float(judged.when_won.edges["win"][1]) if judged.won else math.nan

    is_duel = all(summary.condition.players == 2 for summary in comparison.summaries)
    rates = [s.outcomes.fairness.when_won.seats for s in comparison.summaries]
    reach = 50 * max((rate["high"] - rate["low"]).max() for rate in rates)
    title = "Seat 1 against its fair share" if is_duel else "The seat furthest from its fair share"
    return charts.heat_map(
        title + when_won(comparison),
        100 * grid(comparison, edge if is_duel else gap),
        f"Points of win rate, each good to ± {reach:.2g}. A ring marks fair seats",
        centred=is_duel,
        marked=grid(comparison, lambda s: s.outcomes.fairness.verdict == "fair").to_numpy() == 1,
    )


def bots(comparison: Comparison) -> list[Chart]:
    groups = by_condition(comparison.summaries, lambda summary: 100 * summary.outcomes.bots[WIN])
    shares = [100 * summary.outcomes.mean_win for summary in comparison.summaries]
    line = (shares[0], "fair share") if max(shares) - min(shares) < 0.05 else None
    names = list(groups)[: 1 if len(groups) == 2 else 4]
    each = [{name: groups[name]} for name in names] if layout(comparison) == "heat" else [groups]
    return [draw(comparison, "Win rate by bot", own, "Win rate (%)", line) for own in each]


def lengths(comparison: Comparison) -> Chart:
    groups = by_condition(comparison.summaries, lambda s: s.outcomes.measures.loc[["rounds"], MEAN])
    unit = comparison.first.manifest.sheet.round_name
    return draw(comparison, "Length of a game", {"": groups["rounds"]}, f"Mean {unit}s")


def differences(comparison: Comparison, rows: pd.DataFrame, title: str, *, is_rate: bool) -> Chart:
    """From rows with a `condition` and a `name`."""
    values = rows.set_index("condition")[["difference", "low", "high"]] * (100 if is_rate else 1)
    groups = {
        str(name): values[(rows["name"] == name).to_numpy()] for name in rows["name"].unique()
    }
    what = "Change in points" if is_rate else "Change"
    return draw(comparison, title, groups, what, (0, "no change"))
