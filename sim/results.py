"""What the public functions return: the results of a run, and the findings of a study."""

import math
import os
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd
import pyarrow as pa

from sim.analysis.bubbles import PERIODS, RATIO, bubble_table, bubbles_per_game, tally_series
from sim.analysis.comparison import Comparison
from sim.analysis.lead import shapes_in
from sim.analysis.line_ups import LINE_UP, SEATING
from sim.analysis.pairing import MARKET_COLUMNS, SHAPE_COLUMNS, TRACED_RATES
from sim.analysis.summary import Summary, tidy
from sim.config.parse import real, whole
from sim.config.schema import FORMAT
from sim.errors import InputError, find
from sim.reporting.caveats import cautions_on_figures
from sim.reporting.study import study_text
from sim.reporting.text import summary_text
from sim.reporting.topics.training import training_in_words
from sim.stats.copies import with_copies_marked
from sim.stats.sums import MEASURE, by_copy
from sim.storage.store import TRACED
from sim.storage.study_files import Finding, SearchResult, StudyRecord
from sim.system.files import REPORT, path_of
from sim.system.machine import memory

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.reporting.charts import Chart


COPIES = 2.5  # Reading a table takes this many times its size in memory.
FINDING_COLUMNS = [name for name in Finding.model_fields if name != "headline"]


class Results:
    """The results of a run, as `sim.run`, `load`, `compare`, `merge`, `tune` and `balance` give.

    Print it for a summary. `out` is its folder, `partial` tells whether games are missing, `plot`
    draws figures, and `best` holds the values that `tune` or `balance` chose.

    The tables `games`, `seats`, `rounds`, `market` and `items` are read whole when first used. The
    methods read a chunk at a time, so they need little memory. Every table has the number of the
    `condition`, and a column for each of its settings.
    """

    def __init__(
        self,
        comparison: Comparison,
        out: Path,
        page: str = REPORT,
        best: SearchResult | None = None,
    ) -> None:
        self._comparison, self._summaries = comparison, comparison.summaries
        self._page = out.absolute() / page  # A notebook may move to another folder.
        self.out = out
        self.partial = comparison.missing > 0
        self.plot = Plots(comparison)
        self._best = best if best and best.headline else None
        self.best = dict(best.best) if best else None  # What `tune` or `balance` found.

    @cached_property
    def games(self) -> pd.DataFrame:
        """This table has a row for each game."""
        return self._table("games")

    @cached_property
    def seats(self) -> pd.DataFrame:
        """This table has a row for each game and seat."""
        return self._table("seats")

    @cached_property
    def rounds(self) -> pd.DataFrame:
        """This table has a row for each traced game, round and seat."""
        return self._table("rounds")

    @cached_property
    def market(self) -> pd.DataFrame:
        """This table has a row for each traced game, round and good."""
        return self._table("market")

    @cached_property
    def items(self) -> pd.DataFrame:
        """This table has a row for each traced game, seat and item."""
        return self._table("items")

    def win_rates(self, by: str | Sequence[str] = "seat") -> pd.DataFrame:
        """Give the win rate per seat held, with 95% intervals, by columns of `seats` or `games`.

        By "seat" alone, the rates are those of the summary, from the games in which one bot held
        every seat. By "bot" alone, those games are left out. By anything else, including "seating",
        every game counts.
        """
        columns = self._grouping(by, SEATING)
        if "win" in columns:
            raise InputError("win rates cannot be grouped by win itself")
        return self._for_each(lambda s: s.win_rates(columns).reset_index(drop=not columns))

    def compare(self, column: str = "win", by: str | Sequence[str] | None = None) -> pd.DataFrame:
        """Give each condition's mean of a column less the baseline's, with the games paired.

        The column is one of `games`, `seats`, `shape()` or `bubbles()`. Wins go by seat, unless
        `by` names other columns. The intervals hold for all the rows at once.
        """
        stored = self._columns()
        known = [name for name in stored if name not in ("condition", "game")]
        column = find(column, [*SHAPE_COLUMNS, *MARKET_COLUMNS, *known], "column")
        groups = self._grouping(by if by is not None else "seat" if column == "win" else [])
        if column in groups or (groups and column not in stored):
            raise InputError(f"{column} cannot be compared by {groups[-1]}")
        if not self._comparison.pairs:
            raise InputError("there is nothing to compare: give the run a sweep or variants")
        kind = stored.get(column)
        is_rate = column in TRACED_RATES if kind is None else not is_amount(column, kind)
        rows = self._comparison.of_column(column, groups, is_rate=is_rate)
        if rows.empty:
            raise InputError(f"no game of both the baseline and another condition has {column}")
        marks = rows[["by_fair_share", "swamped"]].any()
        rows = rows.drop(columns=marks.index[~marks])
        return self._with_settings(rows.rename(columns={MEASURE: "column"}))

    def head_to_head(self) -> pd.DataFrame:
        """Give how often each bot finishes `ahead` of each rival, and if it clearly `beats` it."""
        return self._for_each(lambda summary: summary.head_to_head.reset_index())

    def ranking(self) -> pd.DataFrame:
        """Rank the bots, best first, in a way that holds even if some form a cycle."""
        return self._for_each(lambda summary: summary.ranking.reset_index())

    def shape(self) -> pd.DataFrame:
        """Give the lead changes, margin and leaders of each traced game that somebody won."""

        def shapes(summary: Summary) -> pd.DataFrame:
            of_part = partial(shapes_in, in_teams=summary.outcomes.has_teams)
            rows = list(summary.sample.map(of_part, traced=True))
            columns = ["game", *SHAPE_COLUMNS]
            return pd.concat(rows)[columns] if rows else pd.DataFrame(columns=columns)

        return self._by_game(self._for_each(shapes))

    def bubbles(
        self, periods: int = PERIODS, ratio: float = RATIO, *, by: str | None = None
    ) -> pd.DataFrame:
        """Measure the bubbles in each traced game and good, or their means by "line_up" or "good".

        A bubble is a run of at least `periods` rounds in which the price is at least `ratio` times
        the value.
        """
        periods, ratio = whole(periods, "periods", 1, 10**6), real(ratio, "ratio", 1, 10**6)
        key = by and find(by, [LINE_UP, "good"], "grouping")

        def measured(summary: Summary) -> pd.DataFrame:
            rows = bubbles_per_game(summary.sample, periods, ratio)
            with by_copy(summary.sample.has_copies):
                return bubble_table(tally_series(rows, [key]), [key]).reset_index() if key else rows

        table = self._for_each(measured)
        return table if key else self._by_game(table)

    def pick_rates(self) -> pd.DataFrame:
        """Give how often each item is taken when it is offered, and how often its takers win."""
        return self._for_each(lambda summary: summary.picks.reset_index())

    def summary(self) -> dict[str, Any]:
        """Give the summary as a dict, which is what `--json` prints."""
        asked = self._comparison.first.experiment
        summary = {
            "format": FORMAT,
            "game": asked.game,
            "out": str(self.out),
            "partial": self.partial,
        }
        if self._comparison.missing_shards:
            summary["missing_shards"] = list(self._comparison.missing_shards)
        if asked.precision:
            summary["precision"] = {
                "asked": asked.precision,
                "reached": tidy(100 * self._comparison.reach),
            }
        if cautions := cautions_on_figures(self._comparison):
            summary["cautions"] = cautions
        if training := training_in_words(self._summaries):
            summary["training"] = " ".join(training)
        if self._best:
            summary |= self._best.model_dump(include={"best", "argument", "good_enough"})
        return summary | {"conditions": self._comparison.as_json()}

    def report(self) -> Path:
        """Write the page, and give its path."""
        from sim.reporting.document import document_of  # matplotlib is slow to import.
        from sim.reporting.html import write_page

        write_page(lambda: document_of(self._comparison, self._best), self._page)
        return self.out / self._page.name

    def export(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Save the report's figures as SVG and PNG and its tables as CSV, and give their paths."""
        from sim.reporting.document import document_of
        from sim.reporting.html import write_files

        return write_files(lambda: document_of(self._comparison), path_of(folder, "folder"))

    def __repr__(self) -> str:
        return summary_text(self._comparison, self._best)

    def _repr_html_(self) -> str:
        from sim.reporting.document import document_of
        from sim.reporting.html import notebook_cell

        return notebook_cell(lambda: document_of(self._comparison, self._best))

    def _columns(self) -> dict[str, Any]:
        """Give the columns that all conditions share. Two compared runs may differ in theirs."""
        first, last = self._summaries[0].columns, self._summaries[-1].columns
        return {name: kind for name, kind in first.items() if name in last}

    def _grouping(self, by: str | Sequence[str], *others: str) -> list[str]:
        """Check the columns to group by. Settings are dropped: conditions are never pooled."""
        stored = [*self._columns(), *others]
        settings = {name for summary in self._summaries for name in summary.condition.settings}
        typed = by if isinstance(by, list | tuple) else [by]
        names = dict.fromkeys(find(name, [*settings, *stored], "column") for name in typed)
        return [name for name in names if name in stored and name != "condition"]

    def _table(self, name: str) -> pd.DataFrame:
        self._refuse_too_large(name)
        tables = [summary.sample.whole(name) for summary in self._summaries]
        rows = pa.concat_tables(tables, promote_options="permissive").to_pandas()
        numbers = pd.Series([s.condition.condition for s in self._summaries], dtype="int32")
        rows["condition"] = numbers.repeat(list(map(len, tables))).to_numpy()
        return self._by_game(self._with_settings(rows))

    def _by_game(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Ready a table that has the column `game` for an `Estimate`."""
        has_copies = any(summary.sample.has_copies for summary in self._summaries)
        return with_copies_marked(rows) if has_copies else rows

    def _refuse_too_large(self, name: str) -> None:
        needed, room = COPIES * sum(s.sample.size_of(name) for s in self._summaries), memory()
        if needed > room:
            games = max(
                s.sample.traced if name in TRACED else s.sample.games for s in self._summaries
            )
            part = 10 ** int(math.log10(max(games * room / needed / 2, 1)))
            raise InputError(
                f"the table {name} would take about {needed / 1e9:,.1f} GB to read, and this "
                f"process may have {room / 1e9:,.1f}. Read a part, as in "
                f"sim.load({str(self.out)!r}, games={part:_}).{name}; games= also takes a range, "
                "and conditions= a list. The methods, such as win_rates, need little memory"
            )

    def _for_each(self, table_of: Callable[[Summary], pd.DataFrame]) -> pd.DataFrame:
        tables = {summary.condition.condition: table_of(summary) for summary in self._summaries}
        rows = pd.concat(tables, names=["condition"]).reset_index(0).reset_index(drop=True)
        return self._with_settings(rows)

    def _with_settings(self, rows: pd.DataFrame) -> pd.DataFrame:
        conditions = [summary.condition for summary in self._summaries]
        settings = pd.DataFrame([c.settings for c in conditions], [c.condition for c in conditions])
        places = settings.index.get_indexer(rows["condition"])
        for at, (name, values) in enumerate(settings.items(), 1):
            if not pd.api.types.is_numeric_dtype(values):
                values = values.astype(pd.CategoricalDtype(values.dropna().unique()))
            rows.insert(at, f"{name}_setting" if name in rows else name, values.array.take(places))
        return rows


def is_amount(column: str, kind: Any) -> bool:
    """Tell whether a column is an amount, and not a win, a switch or a name, which have rates."""
    return column != "win" and (pa.types.is_integer(kind) or pa.types.is_floating(kind))


class Plots:
    """Draws a run's figures with matplotlib, as in `results.plot.win_rates()`."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison

    def win_rates(self, by: str = "seat") -> "Figure":
        """Draw the win rates by "seat" or by "bot".

        Several conditions give a curve, a heat map or a forest plot.
        """
        from sim.reporting.topics.bots import bots_chart, compared_bots_charts
        from sim.reporting.topics.seats import compared_seats_chart, seats_chart

        comparison, by_seat = self._comparison, find(by, ["seat", "bot"], "grouping") == "seat"
        if len(comparison.summaries) == 1:
            chart = seats_chart(comparison.first) if by_seat else bots_chart(comparison.first)
        elif by_seat:
            chart = compared_seats_chart(comparison)
        else:
            chart = compared_bots_charts(comparison)[0]
        return self._marked(chart)

    def prices(self) -> "Figure":
        """Draw the mean price and value, round by round, in the first condition."""
        from sim.reporting.topics.bubbles import prices_chart

        first = self._comparison.first
        if first.markets is None:
            raise InputError("no traced game of this run has a good with a price and a value")
        return self._marked(prices_chart(first.markets, first.manifest.game_info))

    def _marked(self, chart: "Chart") -> "Figure":
        from sim.reporting.charts import marked_partial

        return marked_partial(chart) if self._comparison.missing else chart


class Findings:
    """The findings of an audit or a study, as `sim.audit`, `Study.finish` and `sim.load` give.

    Print it for a summary. `out` is its folder, which has a subfolder for each run, and `partial`
    tells whether it was cut short.
    """

    def __init__(self, study: StudyRecord, out: Path) -> None:
        self._study, self._page = study, out.absolute() / REPORT
        self.out, self.partial = out, study.partial

    @cached_property
    def findings(self) -> pd.DataFrame:
        """This table has a row for each finding, with those that matter most first."""
        return pd.DataFrame(self.summary()["findings"], columns=FINDING_COLUMNS)

    @cached_property
    def items(self) -> pd.DataFrame:
        """This table has a row for each item that `sim.worth` judged, by falling worth."""
        return pd.DataFrame(self.summary().get("items"))

    @cached_property
    def factions(self) -> pd.DataFrame:
        """This table has a row for each faction that `sim.worth` judged, the strongest first."""
        return pd.DataFrame(self.summary().get("factions"))

    def summary(self) -> dict[str, Any]:
        """Give the findings as a dict, which is what `--json` prints."""
        unpriced = {"__all__": {"price"}}
        worths = self._study.model_dump(
            mode="json",
            include={"items", "factions", "proposal"},
            exclude={"proposal": {"items": unpriced}}
            | ({} if self._study.has_prices else {"items": unpriced}),
        )
        return {
            "format": FORMAT,
            "game": self._study.manifest.experiment.game,
            "out": str(self.out),
            "partial": self.partial,
            "findings": [
                finding.model_dump(include=set(FINDING_COLUMNS)) for finding in self._study.findings
            ],
            **{key: value for key, value in worths.items() if value},
        }

    def report(self) -> Path:
        """Write the page, and give its path."""
        from sim.reporting.document import document_of_study  # matplotlib is slow to import.
        from sim.reporting.html import write_page

        write_page(lambda: document_of_study(self._study), self._page)
        return self.out / REPORT

    def export(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Save the report's figures as SVG and PNG and its tables as CSV, and give their paths."""
        from sim.reporting.document import document_of_study
        from sim.reporting.html import write_files

        return write_files(lambda: document_of_study(self._study), path_of(folder, "folder"))

    def __repr__(self) -> str:
        return study_text(self._study)

    def _repr_html_(self) -> str:
        from sim.reporting.document import document_of_study
        from sim.reporting.html import notebook_cell

        return notebook_cell(lambda: document_of_study(self._study))
