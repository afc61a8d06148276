"""What conditions and measures are called."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import groupby

from sim.reporting.wording import counted, listed, value_of
from sim.runs.manifest import VARIANT, Scalar
from sim.runs.typed import printable
from sim.summary.comparison import Comparison
from sim.summary.opening import RUN
from sim.summary.outcomes import NO_WINNER
from sim.summary.pairing import TRACED_RATES
from sim.summary.whole import Summary


def label(summary: Summary) -> str:
    """As in: short, head_start=4."""
    return label_of(summary.condition.settings) or "as it is"


def cited(summary: Summary) -> str:
    """The label, within a sentence."""
    is_named = summary.condition.settings.keys() & {VARIANT, RUN}
    return f'"{label(summary)}"' if is_named else label(summary)


def label_of(settings: Mapping[str, Scalar]) -> str:
    each = (
        value_of(value) if name in (VARIANT, RUN) else f"{name}={value_of(value)}"
        for name, value in settings.items()
    )
    return printable(", ".join(each))


def phrase(summary: Summary) -> str:
    """The subject of a sentence, as in: A head start of 6."""
    (name, value), *others = summary.condition.settings.items()
    if not others and name in (VARIANT, RUN):
        return f'The {name} "{label(summary)}"'
    if not others and name == "players":
        return f"A table of {counted(summary.condition.players, 'player')}"
    if not others and is_number(value) and re.fullmatch("([a-z]*[a-rt-z](_|$))+", name):
        return f"{'An' if name[0] in 'aeio' else 'A'} {name.replace('_', ' ')} of {value_of(value)}"
    return f'The setting "{label(summary)}"' if others else f"Setting {label(summary)}"


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def axes_of(comparison: Comparison) -> dict[str, list[Scalar]]:
    """Each setting that varies, with its values: numbers in order, and names as they were given."""
    axes: dict[str, dict[Scalar, None]] = {}
    for summary in comparison.summaries:
        for name, value in summary.condition.settings.items():
            axes.setdefault(name, {})[value] = None
    return {
        name: sorted(values) if all(map(is_number, values)) else list(values)
        for name, values in axes.items()
        if len(values) > 1
    }


def some_of(comparison: Comparison, chosen: Sequence[Summary]) -> str:
    """Names some conditions. Along one swept number, neighbours are joined: head_start 4 to 9."""
    axes = axes_of(comparison)
    if len(axes) == 1:
        ((name, values),) = axes.items()
        if is_number(values[0]):
            return f"{name} {spans(values, {s.condition.settings[name] for s in chosen})}"
    return listed((f'"{label(summary)}"' for summary in chosen), most=8)


def spans(values: Sequence[Scalar], chosen: Collection[Scalar]) -> str:
    runs = [
        list(map(value_of, run)) for is_in, run in groupby(values, chosen.__contains__) if is_in
    ]
    words = [[f"{run[0]} to {run[-1]}"] if len(run) > 2 else run for run in runs]
    return listed((word for run in words for word in run), most=12)


def is_percentage(summary: Summary, measure: object) -> bool:
    """Whether a measure is told as a percentage, and its changes in points."""
    return measure in (NO_WINNER, *TRACED_RATES, *summary.outcomes.switches)


def measure_names(summary: Summary) -> dict[str, str]:
    sheet, markets = summary.manifest.sheet, summary.markets
    own = {
        "rounds": f"{sheet.round_name.capitalize()}s",
        "moves": "Moves",
        "score": f"Score ({sheet.score_unit})",
    }
    traced = {
        "lead_changes": "Lead changes",
        "margin": f"Winning margin ({sheet.score_unit})",
        "settled": "Share of the game played when the winner leads for good",
        "leader_50": "Wins by the halfway leader",
        "bubble": f"{markets.counted_as.capitalize() if markets else 'Game'}s with a bubble",
        NO_WINNER: "The share of games that nobody wins",
        "overruled": "Forbidden moves picked",
        "rad": "Mispricing (RAD)",
    }
    stored = {name: name for name in summary.outcomes.measures.index}
    return own | stored | traced | own | sheet.columns
