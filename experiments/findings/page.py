"""What the pages share: runs, wording, guarded claims, figures and the index."""

import importlib
import math
import pkgutil
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

import pandas as pd
from scipy.stats import quantile_test
from tabulate import tabulate

import sim
from sim import Estimate
from sim.config.command_line import command_line
from sim.config.experiment import MOST_GAMES
from sim.config.parse import whole
from sim.config.scaffold import heading_of
from sim.config.schema import Experiment
from sim.plugins.registry import ready_experiments
from sim.reporting import charts
from sim.storage.store import Store

FOLDER, DRAFTS = Path("results/findings"), Path("results/drafts")
FEWEST_GAMES, FEWEST_TRIALS = 12, 2  # In a draft.
FRESH_SEED = 1636  # Only for confirming a change. Never look for one on it.
INDEX = """\
# Findings

One page for each design: what is fair, what is broken, and the smallest change that mends it. The
games were played by bots, which are programs that play by a plan, so try a change with people
before you print it. `make findings` makes every number and figure again.

"""
LUCK = (
    "Bots, which are programs that play by a plan, played these games. Each ± is a 95% interval, "
    "and covers only the luck of the games."
)
KEY = f"{LUCK} A gain or loss in *points* is in percentage points of games won."

Estimates = dict[str, Estimate]
Measured = TypeVar("Measured")


class FalseClaim(Exception):
    """A page says something that its numbers do not bear out."""


def within(estimate: Estimate, low: float, high: float) -> bool:
    return low <= estimate.low and estimate.high <= high


def above(estimate: Estimate, other: Estimate) -> bool:
    return estimate.low > other.high


def lowest(estimates: Iterable[Estimate]) -> Estimate:
    return min(estimates, key=lambda estimate: estimate.value)


def highest(estimates: Iterable[Estimate]) -> Estimate:
    return max(estimates, key=lambda estimate: estimate.value)


def quantile(values: pd.Series, below: float) -> Estimate:
    """Estimate a quantile from one value for each game. Unlike a mean, it bears vast values."""
    ends = quantile_test(values, p=below).confidence_interval()
    return Estimate(float(values.quantile(below, interpolation="lower")), *map(float, ends))


def amount(estimate: Estimate) -> str:
    return format(estimate, ".1" if abs(estimate.value) >= 1 else ".2").replace("-", "−")


def percent(rate: Estimate) -> str:
    return f"{rate:.1%}"


def points(change: Estimate) -> str:
    """Write a change in a rate, in percentage points."""
    return f"{100 * change:.1}".replace("-", "−")


def percents(rates: Sequence[Estimate]) -> str:
    """Write rates as in "51.0, 49.0% (± 0.4)", with the widest of their intervals."""
    reach = math.ceil(round(1000 * max(rate.reach for rate in rates), 6)) / 10
    return f"{', '.join(f'{100 * rate.value:.1f}' for rate in rates)}% (± {reach:.1f})"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return str(tabulate(rows, header, tablefmt="github", disable_numparse=True))


def frames(groups: Mapping[Any, Mapping[Any, Estimate]], scale: float = 1) -> dict[str, Any]:
    """Give the estimates as `charts.forest` and `charts.curves` take them."""
    return {
        str(group): scale * pd.DataFrame(map(tuple, rows.values()), list(rows))
        for group, rows in groups.items()
    }


@dataclass(frozen=True)
class Case:
    """One condition of a run."""

    folder: Path
    summary: dict[str, Any]

    @cached_property
    def results(self) -> sim.Results:
        """The results of this condition alone."""
        condition, games = self.summary["condition"], self.summary["games"]
        return cast(sim.Results, sim.load(self.folder, conditions=condition, games=games))

    @property
    def seats(self) -> list[Estimate]:
        return [estimate_in(seat, "win") for seat in self.summary["seats"]]

    @property
    def is_fair(self) -> bool:
        return bool(self.summary["verdict"] == "fair")

    def bot(self, label: str = "tried") -> Estimate:
        (bot,) = (bot for bot in self.summary["bots"] if bot["bot"] == label)
        return estimate_in(bot, "win")

    def mean(self, column: str) -> Estimate:
        return estimate_in(self.summary["measures"][column], "mean")

    def change(self, column: str) -> Estimate:
        """Give the change in a column's mean on the run's first condition, paired by game."""
        return estimate_in(self.summary["measures"][column]["difference"], "mean")

    def gain(self, **which: object) -> Estimate:
        """Give the wins that one `seat=` or `bot=` gains on the first condition, paired by game."""
        ((by, name),) = which.items()
        (row,) = (row for row in self.summary[f"{by}s"] if row[by] == name)
        return estimate_in(row["difference"], "win")

    def wins_by(self, column: str) -> dict[Any, Estimate]:
        rows = self.results.win_rates(by=column).set_index(column)
        return {name: estimate_in(row, "win") for name, row in rows.iterrows()}

    @cached_property
    def experiment(self) -> Experiment:
        manifest = Store.open(self.folder).manifest
        return manifest.experiment_in(manifest.conditions[self.summary["condition"]])

    def rule(self, name: str) -> Any:
        return self.experiment.rules[name]

    @property
    def has_learned(self) -> bool:
        """Whether a learned bot found a gain. If none did, each played just as `default` does."""
        return any(bot.training and bot.training.is_used for bot in self.experiment.bots)


def estimate_in(row: Mapping[str, float], name: str) -> Estimate:
    return Estimate(row[name], row["low"], row["high"])


class Page:
    """`options`, such as `jobs`, apply to every run. A draft plays a `share` of the games."""

    def __init__(self, name: str, share: float = 1, **options: Any) -> None:
        self.name, self.share = name, share
        self.options: dict[str, Any] = {"report": False} | options
        self.commands: list[str] = []
        self.claims: list[tuple[str, bool]] = []
        self.figures: dict[str, charts.Chart] = {}

    def sized(self, games: object) -> dict[str, Any]:
        """Give the options that every run has, with the page's share of so many games."""
        whole_size = whole(games, "games", 1, MOST_GAMES)
        return self.options | {"games": max(round(self.share * whole_size), FEWEST_GAMES)}

    def run(self, experiment: str, **options: Any) -> dict[Any, Case]:
        """Give each condition, by its variant or swept value, or by a tuple if it has several."""
        self.commands.append(command_line("run", experiment, options))
        games = options.get("games") or heading_of(ready_experiments()[experiment])["games"]
        results, cases = sim.run(experiment, **options | self.sized(games)), {}
        for condition in results.summary()["conditions"]:
            key = tuple(condition["settings"].values())
            cases[key[0] if len(key) == 1 else key] = Case(results.out, condition)
        return cases

    def study(self, name: str, measured: Callable[..., Measured], **options: Any) -> Measured:
        """Run a shipped study. `measured` has a field for each value of its `investigate`."""
        self.commands.append(command_line("run", name, options))
        script = importlib.import_module(f"experiments.{name}")
        options |= self.sized(options.get("games", script.GAMES))
        lab = sim.Study(script.GAME, script.QUESTION, **options)
        estimates = script.investigate(lab)
        lab.finish()
        return measured(**estimates)

    def worth(self, game: str, *, games: int, **options: Any) -> sim.Findings:
        self.commands.append(command_line("worth", game, options | {"games": games}))
        return sim.worth(game, **options | self.sized(games))

    def tune(self, game: str, **options: Any) -> str:
        """Give the first of the `bots` with the knobs that do best against the rest."""
        results = self.searched("tune", game, **options)
        return str(results.summary()["argument"]).removeprefix("--bot ").strip("'\"")

    def balance(self, game: str, **options: Any) -> dict[str, Any]:
        return dict(self.searched("balance", game, **options).best or {})

    def searched(
        self, verb: str, game: str, *, games: int, trials: int, **options: Any
    ) -> sim.Results:
        self.commands.append(command_line(verb, game, options | {"games": games, "trials": trials}))
        options |= self.sized(games) | {"trials": max(round(self.share * trials), FEWEST_TRIALS)}
        return cast(sim.Results, getattr(sim, verb)(game, **options))

    def claim(self, words: str, *checks: bool) -> None:
        """The `words` must stand on the page, which is saved only if all the `checks` hold."""
        self.claims.append((words, bool(checks) and all(checks)))

    def figure(self, name: str, chart: charts.Chart) -> str:
        """The Markdown that shows it."""
        self.figures[file := f"{self.name}-{name}.png"] = chart
        return f"![{' '.join(chart.get_suptitle().split())}]({file})"

    def save(self, text: str) -> Path:
        """The text has a title, and then opens with its answer in bold, which the index takes."""
        text = re.sub(r"(?<=[^\n])\n(?![\n|]|- ) *", " ", text.strip())  # A paragraph to a line.
        text = re.sub(r"\n{3,}", "\n\n", text)
        doubts = [f'"{words}" no longer holds' for words, holds in self.claims if not holds]
        faults = [f'"{words}" is not on the page' for words, _ in self.claims if words not in text]
        folder = FOLDER
        if self.share == 1:
            faults += doubts
        else:
            folder, text = DRAFTS, "\n\n".join([text, *(f"> Draft: {doubt}." for doubt in doubts)])
        if faults:
            raise FalseClaim("\n".join(f"{self.name}: {fault}" for fault in faults))
        folder.mkdir(parents=True, exist_ok=True)
        for file, chart in self.figures.items():
            chart.savefig(folder / file, dpi=100, metadata={"Software": None})
        commands = "\n".join([f"make findings ARGS={self.name}  # or one by one:", *self.commands])
        path = folder / f"{self.name}.md"
        path.write_text(f"{text}\n\n## To repeat it\n\n```sh\n{commands}\n```\n", "utf-8")
        return path


def designs() -> list[str]:
    names = (module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)]))
    return [name.replace("_", "-") for name in names if name not in ("page", "__main__")]


def write_index() -> None:
    """From the pages as they stand, so that making one page keeps the others' lines."""
    lines = []
    for path in (FOLDER / f"{name}.md" for name in designs()):
        if path.exists():
            title, answer = re.findall(r"\A# (.+)\n\n\*\*(.+?)\*\*", path.read_text("utf-8"))[0]
            lines.append(f"- [{title}]({path.name}): {answer}\n")
    if lines:
        (FOLDER / "README.md").write_text(INDEX + "".join(lines), "utf-8")
