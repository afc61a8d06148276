"""Puts a figure into words, and lays out its dots and intervals for the page's template."""

import math
from typing import NamedTuple

from matplotlib.ticker import MaxNLocator

from sim.reporting.format import counted, listed
from sim.stats.estimate import Estimate, places_for
from sim.workbench.answers import Answers, Cell, Figure

MOST_PLACES = 4
ROOM = 0.1  # An axis reaches this far each way, so that intervals are seen to narrow.
VERDICTS = {
    "fair": "The seats are fair{within}.",
    "tilted": "The seats are tilted {side} {seat}.",
    "undecided": "These games do not settle it.",
    "mixed": "Seats are judged only when one bot plays them all.",
}


class Axis(NamedTuple):
    ticks: list[float]

    def place(self, value: float) -> float:
        """Give how far along a value lies, from 0 to 100."""
        low, high = self.ticks[0], self.ticks[-1]
        return round(min(max(100 * (value - low) / (high - low), 0), 100), 2)


def axis_of(figure: Figure) -> Axis:
    estimates = [cell.estimate for row in figure.rows.values() for cell in row.values()]
    values = [end for estimate in estimates for end in estimate if math.isfinite(end)] or [0]
    middle = figure.fair_share or (min(values) + max(values)) / 2
    room = ROOM if figure.is_rate else ROOM * abs(middle) or ROOM
    low, high = min(*values, middle - room), max(*values, middle + room)
    if figure.is_rate:
        low, high = max(low, 0), min(high, 1)
    ticks = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(low, high)
    return Axis([round(float(tick), 12) + 0.0 for tick in ticks])


def amount(estimate: Estimate, figure: Figure) -> str:
    return format(estimate, "%" if figure.is_rate else "")


def change(cell: Cell, figure: Figure) -> str:
    """Write a change, in percentage points for a rate. Rounding never hides that one is clear."""
    if cell.change is None:
        return ""
    value, *_ = scaled = 100 * cell.change if figure.is_rate else cell.change
    places = places_for(scaled.reach)
    while cell.is_changed and places < MOST_PLACES and abs(value) - scaled.reach < 1.5 / 10**places:
        places += 1
    return format(scaled, f"+.{places}").replace("-", "−")


def tick(value: float, figure: Figure) -> str:
    return f"{round(100 * value, 6):g}%" if figure.is_rate else f"{value:,g}"


def headline(figure: Figure, answers: Answers) -> str:
    """Give a figure's verdict, or else the largest change in it that is clear."""
    if figure.verdicts:
        return verdict(figure, answers)
    cells = [(name, n, cell) for name, row in figure.rows.items() for n, cell in row.items()]
    clear = {abs(c.change.value): (name, n, c) for name, n, c in cells if c.change and c.is_changed}
    if not clear:
        return "No clear change from the baseline." * any(cell.change for *_, cell in cells)
    name, number, cell = clear[max(clear)]
    size, unit = change(cell, figure), "percentage points" if figure.is_rate else figure.unit
    told = f"{figure.directions[size[0] == '+']}, by {size[1:]} {unit}".strip()
    told = f"{name}: {told[0].lower()}{told[1:]}" if name else told
    return f"{told}, with “{answers.names[number]}”." if answers.names[2:] else f"{told}."


def verdict(figure: Figure, answers: Answers) -> str:
    last, verdicts = len(answers.names) - 1, figure.verdicts
    if last > 1 and set(verdicts.values()) != {"mixed"}:
        fair = [f"“{answers.names[number]}”" for number in verdicts if verdicts[number] == "fair"]
        return f"The seats are fair with {listed(fair)}." if fair else "None is shown to be fair."
    seats = {name: row[last].estimate.value for name, row in figure.rows.items() if last in row}
    mean = sum(seats.values()) / len(seats)
    furthest = max(seats, key=lambda name: (round(abs(seats[name] - mean), 9), seats[name]))
    within = counted(answers.tolerance, "percentage point")
    return VERDICTS[verdicts[last]].format(
        within="" if answers.is_for_points else f", to within {within}",
        side="towards" if seats[furthest] > mean else "against",
        seat=furthest.lower(),
    )
