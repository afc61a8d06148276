"""What the pages share: estimates, runs, guarded claims, figures and the index."""

import json
import pkgutil
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from scipy.stats import binomtest, quantile_test

import sim
from sim.config.command_line import command_line
from sim.reporting import charts
from sim.stats.estimate import give_or_take

FOLDER = Path("results/findings")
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


class FalseClaim(Exception):
    """A page says something that its numbers do not bear out."""


class Estimate(NamedTuple):
    """With the ends of its 95% interval."""

    size: float
    low: float
    high: float

    @property
    def reach(self) -> float:
        return max(self.size - self.low, self.high - self.size)

    @property
    def hundredths(self) -> "Estimate":
        """Of one that a study gives in points."""
        return Estimate(*(end / 100 for end in self))

    @property
    def percent(self) -> str:
        return give_or_take(100 * self.size, 100 * self.reach, 1, unit="%")

    @property
    def points(self) -> str:
        return give_or_take(100 * self.size, 100 * self.reach, 1).replace("-", "−")

    def __str__(self) -> str:
        places = 1 if abs(self.size) >= 1 else 2
        return give_or_take(self.size, self.reach, places).replace("-", "−")

    def __neg__(self) -> "Estimate":
        return Estimate(-self.size, -self.high, -self.low)

    def minus(self, number: float) -> "Estimate":
        return Estimate(*(end - number for end in self))

    def within(self, low: float, high: float) -> bool:
        return low <= self.low and self.high <= high

    def above(self, other: "Estimate") -> bool:
        return self.low > other.high


def share(flags: pd.Series) -> Estimate:
    """Of games, with one flag for each."""
    test = binomtest(int(flags.sum()), len(flags))
    return Estimate(test.statistic, *test.proportion_ci(method="wilson"))


def quantile(values: pd.Series, below: float) -> Estimate:
    """Of games, with one value for each. It needs no mean, so vast values do no harm."""
    ends = quantile_test(values, p=below).confidence_interval()
    return Estimate(float(values.quantile(below, interpolation="lower")), *map(float, ends))


def percents(rates: Iterable[Estimate]) -> str:
    """As in "51.0, 49.0% (± 0.4)", with the widest of their intervals."""
    rates = list(rates)
    reach = max(rates, key=lambda rate: rate.reach).percent.partition(" ")[2]
    return f"{', '.join(f'{100 * rate.size:.1f}' for rate in rates)}% ({reach})"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def frames(groups: Mapping[Any, Mapping[Any, Estimate]], scale: float = 1) -> dict[str, Any]:
    """As `charts.forest` and `charts.curves` take them."""
    return {str(name): scale * pd.DataFrame(rows).T for name, rows in groups.items()}


@dataclass(frozen=True)
class Case:
    """One condition of a run."""

    folder: Path
    summary: dict[str, Any]

    @cached_property
    def results(self) -> Any:
        """Of this condition alone."""
        own = self.summary
        return sim.load(self.folder, conditions=own["condition"], games=own["games"])

    @property
    def seats(self) -> list[Estimate]:
        return [Estimate(own["win"], own["low"], own["high"]) for own in self.summary["seats"]]

    @property
    def is_fair(self) -> bool:
        return bool(self.summary["verdict"] == "fair")

    def bot(self, label: str = "tried") -> Estimate:
        (own,) = (own for own in self.summary["bots"] if own["bot"] == label)
        return Estimate(own["win"], own["low"], own["high"])

    def mean(self, column: str) -> Estimate:
        own = self.summary["measures"][column]
        return Estimate(own["mean"], own["low"], own["high"])

    def change(self, column: str) -> Estimate:
        """In a column's mean on the run's first condition, paired by game."""
        own = self.summary["measures"][column]["difference"]
        return Estimate(own["mean"], own["low"], own["high"])

    def gain(self, **which: object) -> Estimate:
        """In wins on the run's first condition, paired by game, for one `seat=` or one `bot=`."""
        ((by, name),) = which.items()
        (own,) = (own["difference"] for own in self.summary[f"{by}s"] if own[by] == name)
        return Estimate(own["win"], own["low"], own["high"])

    def wins_by(self, column: str) -> dict[Any, Estimate]:
        rows = self.results.win_rates(by=column).set_index(column)
        return {name: Estimate(row.win, row.low, row.high) for name, row in rows.iterrows()}

    def rule(self, name: str) -> Any:
        manifest = json.loads((self.folder / "manifest.json").read_bytes())
        own = manifest["conditions"][self.summary["condition"]]["rules"]
        return (manifest["experiment"]["rules"] | own)[name]


class Page:
    def __init__(self, name: str, jobs: int | None = None) -> None:
        self.name, self.jobs = name, jobs
        self.commands: list[str] = []
        self.claims: list[tuple[str, bool]] = []
        self.figures: dict[str, charts.Chart] = {}

    def play(self, experiment: str, **options: Any) -> Any:
        self.commands.append(command_line("run", experiment, options))
        return sim.run(experiment, jobs=self.jobs, report=False, **options)

    def run(self, experiment: str, **options: Any) -> dict[Any, Case]:
        """Each condition, by its variant or swept value, or by a tuple if it has several."""
        results, cases = self.play(experiment, **options), {}
        for condition in results.summary()["conditions"]:
            key = tuple(condition["settings"].values())
            cases[key[0] if len(key) == 1 else key] = Case(results.out, condition)
        return cases

    def study(self, script: str, **options: Any) -> dict[str, dict[str, dict[str, Estimate]]]:
        """What a `sim.Study` shows, by the figure's title, then its group, then its row.

        Under "findings" are the sizes of those, by question and then by what they measure.
        """
        found = json.loads((self.play(script, **options).out / "findings.json").read_bytes())
        sizes: dict[str, dict[str, Estimate]] = {}
        for own in (own for own in found["findings"] if own["size"] is not None):
            estimate = Estimate(own["size"], own["low"], own["high"])
            sizes.setdefault(own["question"], {})[own["measure"]] = estimate
        return {"findings": sizes} | {
            figure["title"]: {
                group: {name: Estimate(*ends) for name, ends in rows.items()}
                for group, rows in figure["groups"].items()
            }
            for figure in found["figures"]
        }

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
        faults = [f'"{words}" no longer holds' for words, holds in self.claims if not holds]
        faults += [f'"{words}" is not on the page' for words, _ in self.claims if words not in text]
        if faults:
            raise FalseClaim("\n".join(f"{self.name}: {fault}" for fault in faults))
        FOLDER.mkdir(parents=True, exist_ok=True)
        for file, chart in self.figures.items():
            chart.savefig(FOLDER / file, dpi=100, metadata={"Software": None})
        commands = "\n".join([f"make findings ARGS={self.name}  # or one by one:", *self.commands])
        path = FOLDER / f"{self.name}.md"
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
