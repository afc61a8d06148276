"""Stored results, as tables, rates and figures."""

from collections.abc import Callable, Sequence
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from sim.analysis import intervals
from sim.analysis.bubbles import PERIODS, RATIO
from sim.analysis.line_ups import LINE_UP
from sim.analysis.sums import MEASURE, sums
from sim.kernel.errors import InputError
from sim.reporting.terminal import summary_text
from sim.runs.manifest import FORMAT
from sim.runs.sample import Part, Sample
from sim.runs.store import Store, replacing
from sim.runs.typed import find, quoted, real, whole
from sim.summary import markets
from sim.summary.tallying import add_up
from sim.summary.whole import Summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

REPORT = "report.html"


class Results:
    """What `sim.run` and `sim.load` return.

    The five tables are read whole when first used. Every method reads a chunk at a time instead.
    """

    def __init__(self, store: Store, samples: Sequence[Sample]) -> None:
        self._store = store
        self._summaries = [Summary(sample, store.manifest) for sample in samples]
        self.out: Path = store.as_typed
        self.partial = any(sample.is_partial for sample in samples)
        self.plot = Plots(self._summaries[0])

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row for each game."""
        return self._table("games")

    @cached_property
    def seats(self) -> pd.DataFrame:
        """A row for each game and seat."""
        return self._table("seats")

    @cached_property
    def rounds(self) -> pd.DataFrame:
        """A row for each traced game, round and seat."""
        return self._table("rounds")

    @cached_property
    def market(self) -> pd.DataFrame:
        """A row for each traced game, round and good."""
        return self._table("market")

    @cached_property
    def items(self) -> pd.DataFrame:
        """A row for each traced game, seat and item."""
        return self._table("items")

    def win_rates(self, by: str | Sequence[str] = "seat") -> pd.DataFrame:
        """Wins for each seat held, with 95% intervals, by any columns of `seats` or `games`.

        By "seat" alone, they are the summary's: from the games that one bot had to itself. By
        "bot" alone, those games are left out. By anything else, every game counts.
        """
        known = [
            c for t in ("seats", "games") for c in self._store.read(t, None, None).column_names
        ]
        typed = by if isinstance(by, list | tuple) else [by]
        columns = list(dict.fromkeys(find(name, known, "column") for name in typed))
        if "win" in columns:
            raise InputError("win rates cannot be grouped by win itself")
        columns = [name for name in columns if name != "condition"]
        return self._for_each(
            lambda summary: win_rates_by(summary, columns).reset_index(drop=not columns)
        )

    def bubbles(
        self, periods: int = PERIODS, ratio: float = RATIO, *, by: str | None = None
    ) -> pd.DataFrame:
        """The measures of each traced game and good, or their means `by` "line_up" or "good".

        A bubble is `periods` or more running with the price at least `ratio` times the value.
        """
        periods, ratio = whole(periods, "periods", 1, 10**6), real(ratio, "ratio", 1, 10**6)
        key = by and find(by, [LINE_UP, "good"], "grouping")

        def measured(summary: Summary) -> pd.DataFrame:
            rows = markets.per_game(summary.sample, periods, ratio)
            return (
                markets.table_of(markets.tally_series(rows, [key]), [key]).reset_index()
                if key
                else rows
            )

        return self._for_each(measured)

    def pick_rates(self) -> pd.DataFrame:
        """For each item: how often it is taken when offered, and how its takers fare."""
        return self._for_each(lambda summary: summary.picks.reset_index())

    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "format": FORMAT,
            "game": self._store.manifest.experiment.game,
            "out": str(self.out),
            "partial": self.partial,
            "conditions": [summary.as_json() for summary in self._summaries],
        }

    def report(self) -> Path:
        """Write the page, and give its path."""
        from sim.reporting.page import page  # matplotlib is slow to import.

        text, path = page(self._summaries[0]), self._store.folder / REPORT
        try:
            with replacing(path) as draft:
                draft.write_text(text, encoding="utf-8")
        except OSError as error:
            raise InputError(f"cannot write {quoted(path)}: {error.strerror}") from None
        return self.out / REPORT

    def __repr__(self) -> str:
        return "\n\n".join(map(summary_text, self._summaries))

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre-wrap">{escape(repr(self))}</pre>'

    def _table(self, name: str) -> pd.DataFrame:
        tables = [summary.sample.whole(name).to_pandas() for summary in self._summaries]
        return pd.concat(tables, ignore_index=True)

    def _for_each(self, table_of: Callable[[Summary], pd.DataFrame]) -> pd.DataFrame:
        tables = {s.sample.condition.condition: table_of(s) for s in self._summaries}
        return pd.concat(tables, names=["condition"]).reset_index(0).reset_index(drop=True)


def win_rates_by(summary: Summary, columns: list[str]) -> pd.DataFrame:
    if columns in (["seat"], ["bot"]):
        found = summary.outcomes
        rates = found.bots if columns == ["bot"] else found.fairness.seats
        return rates[["win", "low", "high", "games"]]

    def tally(part: Part) -> dict[str, pd.DataFrame]:
        rows = part.read("seats")
        if not set(columns) <= set(rows):
            rows = rows.merge(part.read("games"))
        return {"wins": sums(rows, ["win"], columns)}

    rates = intervals.win_rates(add_up(summary.sample, tally)["wins"])
    return rates.droplevel(MEASURE) if columns else rates


class Plots:
    """The report's figures, as matplotlib figures."""

    def __init__(self, summary: Summary) -> None:
        self._summary = summary

    def win_rates(self, by: str = "seat") -> "Figure":
        """By "seat" or by "bot"."""
        from sim.reporting import figures

        draw = figures.seats if find(by, ["seat", "bot"], "grouping") == "seat" else figures.bots
        return draw(self._summary)

    def prices(self) -> "Figure":
        """Mean price against value, round by round."""
        from sim.reporting import figures

        if self._summary.markets is None:
            raise InputError("no traced game of this run has a good with a price and a value")
        return figures.prices(self._summary.markets, self._summary.manifest.sheet)
