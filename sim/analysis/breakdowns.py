"""A game's own figures: one column against another, or the spread of one."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from sim.analysis.line_ups import NOBODY, SOLE_BOT, with_sole_bot
from sim.analysis.outcomes import Outcomes
from sim.config.schema import FigureInfo
from sim.stats import intervals
from sim.stats.sums import MEASURE, Tallies, sums, where
from sim.storage.reader import Part

BY, OF = "(by)", "(of)"


class BreakdownTables(NamedTuple):
    """Holds one figure's `mean`, `low`, `high` and `games`, by line-up and then by value.

    A figure that shows the spread of a number has only the `count` of each value.
    """

    figure: FigureInfo
    tables: dict[str, pd.DataFrame]
    is_named: bool  # As opposed to a number.
    is_rate: bool
    is_of_seats: bool


def is_of_seats(figure: FigureInfo, of_games: Collection[str]) -> bool:
    return not {figure.by, figure.of or figure.by} <= set(of_games)


def tally_figures(part: Part, *, figures: Sequence[FigureInfo]) -> Tallies:
    games, seats = part.read("games"), with_sole_bot(part.read("seats"))
    players, of_games = len(seats) // len(games), list(games)
    games[SOLE_BOT] = seats[SOLE_BOT].array[::players]
    for name in {name for f in figures for name in (f.by, f.of)} & set(games) - set(seats):
        seats[name] = games[name].array.repeat(players)
    return {
        str(number): tally_of(seats if is_of_seats(figure, of_games) else games, figure)
        for number, figure in enumerate(figures)
    }


def breakdowns(
    tallies: Tallies, outcomes: Outcomes, kinds: Mapping[str, Any], of_games: Collection[str]
) -> list[BreakdownTables]:
    """Work out each figure that the game declares. `kinds` has the type of each column.

    Unequal bots would confound a figure, so games between equal bots and mixed tables are kept
    apart.
    """
    companies, results = {f"all {bot}": bot for bot in outcomes.sole_bots[:1]}, []
    for figure, summed in zip(outcomes.manifest.game_info.figures, tallies.values(), strict=True):
        is_named = not pa.types.is_integer(kinds[figure.by]) and kinds[figure.by] != pa.float64()
        is_rate = figure.of in ("", "win") or kinds[figure.of] == pa.bool_()
        tables = {
            name: estimates(rows.droplevel(SOLE_BOT), figure, is_named, is_rate, outcomes)
            for name, bot in (companies | {"mixed tables": NOBODY}).items()
            if len(rows := where(summed, **{SOLE_BOT: bot}))
        }
        results.append(
            BreakdownTables(figure, tables, is_named, is_rate, is_of_seats(figure, of_games))
        )
    return results


def tally_of(rows: pd.DataFrame, figure: FigureInfo) -> pd.DataFrame:
    by, kept = rows[figure.by], rows[["game", SOLE_BOT]]
    if by.dtype.kind == "b":
        by = pd.Series(pd.Categorical.from_codes(by.astype(int), ["no", "yes"]))
    elif by.dtype.kind == "f":
        by = coarsened(by)
    if not figure.of and isinstance(by.dtype, pd.CategoricalDtype):
        marks = {f"={name}": by == name for name in by.cat.categories}
        return sums(kept.assign(**marks), list(marks), [SOLE_BOT])
    return sums(kept.assign(**{BY: by, OF: rows.get(figure.of, 1)}), [OF], [SOLE_BOT, BY])


def coarsened(values: pd.Series) -> pd.Series:
    """Round to two significant figures, so that a tally of fractions stays small."""
    step = 10.0 ** (np.floor(np.log10(values.abs().clip(1e-3))) - 1)
    return ((values / step).round() * step).round(6)


def estimates(
    summed: pd.DataFrame, figure: FigureInfo, is_named: bool, is_rate: bool, outcomes: Outcomes
) -> pd.DataFrame:
    if is_named and not figure.of:
        return intervals.shares(summed[summed["x"] > 0], "mean").rename(lambda name: name[1:])
    summed = summed[summed["n"] > 0].droplevel(MEASURE).sort_index()
    summed = summed[summed.index.notna()]
    if not figure.of:
        return summed[["n"]].rename(columns={"n": "count"})
    if figure.of == "win":
        wins = intervals.win_rates(summed, in_teams=outcomes.may_have_teams)
        return wins.rename(columns={"win": "mean"})
    return intervals.means(summed, is_rate=is_rate or figure.of in outcomes.yes_or_no)
