"""The options of a run, declared once for Python, the command line and experiment files."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, TypedDict, get_type_hints

GAMES, SEED, TOLERANCE, TRACE = 100_000, 1, 2, 10_000

Folder = str | os.PathLike[str]
Count = int | float | str  # 200_000, 2e5 and "200k" are all one.
Bot = str | Callable[..., Any]
Bots = Bot | Sequence[Bot] | None
Plugins = Folder | Sequence[Folder] | None


class Flag(NamedTuple):
    """How an option is typed on the command line. A list or a dict repeats its flag."""

    name: str
    metavar: str
    help: str
    holds: Literal["one", "list", "dict"] = "one"


class TableOptions(TypedDict, total=False):
    """The options that set up one game."""

    players: Annotated[Count | None, Flag("players", "N", "By default, the game's usual number.")]
    seed: Annotated[
        Count | None, Flag("seed", "S", f"The same seed plays the same games. Default: {SEED}.")
    ]
    rules: Annotated[
        Mapping[str, object] | None,
        Flag(
            "set",
            "RULE=VALUE",
            "Repeatable. Also RULE@SEAT, TABLE.ROW.COLUMN and TABLE=FILE (CSV or xlsx).",
            "dict",
        ),
    ]
    plugins: Annotated[
        Plugins,
        Flag("plugin", "FILE", "Repeatable. A Python file of your own games and bots.", "list"),
    ]


class AuditOptions(TableOptions, total=False):
    """The options of anything that plays many games and stores them."""

    games: Annotated[
        Count | None,
        Flag("games", "N", f"For each condition, as 1000000, 1e6 or 1M. Default: {GAMES:,}."),
    ]
    tolerance: Annotated[
        Count | None,
        Flag(
            "tolerance",
            "P",
            f"Percentage points of win rate that still count as fair. Default: {TOLERANCE}.",
        ),
    ]
    out: Annotated[Folder | None, Flag("out", "DIR", "By default, a folder under results/.")]
    jobs: Annotated[Count | None, Flag("jobs", "N", "Cores to use. By default, all.")]
    scheduler: Annotated[
        object,
        Flag("scheduler", "ADDRESS", "Play on a Dask cluster. Or the scheduler's JSON file."),
    ]


class SearchOptions(AuditOptions, total=False):
    """The options of `tune` and `balance`, which let the user choose the bots."""

    bots: Annotated[
        Bots,
        Flag(
            "bot",
            "[LABEL=]NAME[:knob=value,...]",
            "Repeatable. The last fills the remaining seats. With none, half the games seat "
            "`default` everywhere and half mix it with the house bots.",
            "list",
        ),
    ]
    seating: Annotated[
        str | None,
        Flag(
            "seating",
            "orders|fixed|mixes",
            "Every order of the bots (the default), the order given, or every table with repeats.",
        ),
    ]
    trace: Annotated[
        Count | None,
        Flag("trace", "N", f"Games that keep their rounds, market and items. Default: {TRACE:,}."),
    ]


class RunOptions(SearchOptions, total=False):
    """The options of a run. Those with no flag come from Python or from an experiment file."""

    precision: Annotated[
        Count | None,
        Flag(
            "precision",
            "P",
            "Play until every win rate and difference is known to P percentage points either way. "
            "--games is then the most to play.",
        ),
    ]
    sweep: Annotated[
        Mapping[str, object] | None,
        Flag(
            "sweep",
            "NAME=A,B,C",
            "Or NAME=LOW..HIGH[:STEP]. Repeatable, making a grid. NAME is a rule, players or "
            "BOT.knob. The first values are the baseline.",
            "dict",
        ),
    ]
    ask: Annotated[
        str | None,
        Flag(
            "ask",
            "WHAT",
            "What the report leads with: seats, bots, an item, or a column such as rounds. By "
            "default, what changed most.",
        ),
    ]
    shard: Annotated[
        str | tuple[int, int] | None,
        Flag("shard", "I/N", "Play only part I, from 0, of N: see merge."),
    ]
    variants: Mapping[str, Mapping[str, Any]] | None
    question: str | None


@cache
def flags_of(options: type) -> dict[str, Flag]:
    """Give the flag of each option that has one, by the option's name in Python."""
    hints = get_type_hints(options, include_extras=True)
    return {
        name: flag for name, hint in hints.items() for flag in getattr(hint, "__metadata__", ())
    }
