"""The report's chief figures, as matplotlib figures. matplotlib is imported when one is drawn."""

from typing import TYPE_CHECKING

from sim.kernel.errors import InputError
from sim.runs.typed import find
from sim.summary.comparison import Comparison

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sim.reporting.charts import Chart


class Plots:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison

    def win_rates(self, by: str = "seat") -> "Figure":
        """By "seat" or by "bot". Several conditions give a curve, a heat map or a forest plot."""
        from sim.reporting import figures
        from sim.reporting.compared import figures as compared

        comparison, by_seat = self._comparison, find(by, ["seat", "bot"], "grouping") == "seat"
        if len(comparison.summaries) > 1:
            chart = compared.seats(comparison) if by_seat else compared.bots(comparison)[0]
        else:
            chart = figures.seats(comparison.first) if by_seat else figures.bots(comparison.first)
        return self._marked(chart)

    def prices(self) -> "Figure":
        """Mean price against value, round by round, in the first condition."""
        from sim.reporting import figures

        first = self._comparison.first
        if first.markets is None:
            raise InputError("no traced game of this run has a good with a price and a value")
        return self._marked(figures.prices(first.markets, first.manifest.sheet))

    def _marked(self, chart: "Chart") -> "Figure":
        from sim.reporting.charts import marked_partial

        return marked_partial(chart) if self._comparison.missing else chart
