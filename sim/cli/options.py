"""Options, spelt the same wherever they apply. They stay text, so that the API reads them too."""

from typing import Annotated, Any

import typer

from sim.runs.experiment import GAMES, SEED, TOLERANCE, TRACE
from sim.runs.typed import assignment, refuse_repeats


def option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, show_default=False)


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False)


Text = str | None
Texts = list[str] | None
Game = Annotated[str, argument("GAME", "One of those in `playtest games`, or a Python file.")]
Stored = Annotated[str, argument("DIR", "The folder of a run.")]
Games = Annotated[
    Text, option("--games", "N", f"For each condition, as 1000000, 1e6 or 1M. Default: {GAMES:,}.")
]
Precision = Annotated[
    Text,
    option(
        "--precision",
        "P",
        "Play until every win rate and difference is known to P points either way. --games is then "
        "the most to play.",
    ),
]
Players = Annotated[Text, option("--players", "N", "By default, the game's usual number.")]
Seed = Annotated[
    Text, option("--seed", "S", f"The same seed plays the same games. Default: {SEED}.")
]
Bots = Annotated[
    Texts,
    option(
        "--bot",
        "[LABEL=]NAME[:knob=value,...]",
        "Repeatable. The last fills the remaining seats. With none, half the games seat `default` "
        "everywhere and half mix it with the house bots.",
    ),
]
Seating = Annotated[
    Text,
    option(
        "--seating",
        "orders|fixed|mixes",
        "Every order of the bots (the default), the order given, or every table with repeats.",
    ),
]
Changes = Annotated[
    Texts,
    option(
        "--set",
        "RULE=VALUE",
        "Repeatable. Also RULE@SEAT, TABLE.ROW.COLUMN and TABLE=FILE (CSV or xlsx).",
    ),
]
Sweeps = Annotated[
    Texts,
    option(
        "--sweep",
        "NAME=A,B,C",
        "Or NAME=LOW..HIGH[:STEP]. Repeatable, making a grid. NAME is a rule, players or BOT.knob. "
        "The first values are the baseline.",
    ),
]
Tolerance = Annotated[
    Text,
    option(
        "--tolerance", "P", f"Points of win rate that still count as fair. Default: {TOLERANCE}."
    ),
]
Trace = Annotated[
    Text,
    option("--trace", "N", f"Games that keep their rounds, market and items. Default: {TRACE:,}."),
]
Vary = Annotated[
    Texts,
    option(
        "--vary", "NAME=LOW..HIGH", "Repeatable. Also NAME=A,B,C, or NAME for all that it may be."
    ),
]
Trials = Annotated[Text, option("--trials", "N", "Settings to try. By default, 60 or more.")]
ConfirmingGames = Annotated[
    Text, option("--games", "N", "In the confirming run. Each trial gets a tenth as many.")
]
Out = Annotated[Text, option("--out", "DIR", "By default, a folder under results/.")]
Jobs = Annotated[Text, option("--jobs", "N", "Cores to use. By default, all.")]
Plugins = Annotated[
    Texts, option("--plugin", "FILE", "Repeatable. A Python file of your own games and bots.")
]
Scheduler = Annotated[
    Text, option("--scheduler", "ADDRESS", "Play on a Dask cluster. Or the scheduler's JSON file.")
]
Shard = Annotated[Text, option("--shard", "I/N", "Play only part I, from 0, of N: see merge.")]
Export = Annotated[
    Text,
    option("--export", "DIR", "Also save the report's tables as CSV and figures as SVG and PNG."),
]
Json = Annotated[bool, typer.Option("--json", help="Print the summary alone, as JSON.")]


def assigned(typed: Texts, option: str, example: str, what: str) -> dict[str, str] | None:
    pairs = [assignment(text, option, example) for text in typed or ()]
    refuse_repeats([name for name, _ in pairs], what)
    return dict(pairs) or None


def rules_in(changes: Texts) -> dict[str, str] | None:
    return assigned(changes, "--set", "RULE=VALUE", "rule")
