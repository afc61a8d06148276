"""Thin commands over the public API. Options stay text here, so that both read them alike."""

import json
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

import sim
from sim.runs.experiment import GAMES, SEED, TOLERANCE, TRACE
from sim.runs.settings import refuse_repeats
from sim.runs.typed import assignment

if TYPE_CHECKING:
    from sim.results import Results

app = typer.Typer(
    help="A Monte Carlo balance and playtest simulator for board games.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help)


Game = Annotated[str, typer.Argument(metavar="GAME", help="One of those in `playtest games`.")]
Json = Annotated[bool, typer.Option("--json", help="Print the summary alone, as JSON.")]


@app.command()
def run(
    game: Game,
    games: Annotated[str, option("--games", "N", "Games to play, as 1000000, 1e6 or 1M.")] = str(
        GAMES
    ),
    players: Annotated[
        str | None, option("--players", "N", "By default, the game's usual number.")
    ] = None,
    seed: Annotated[str, option("--seed", "S", "The same seed plays the same games.")] = str(SEED),
    bots: Annotated[
        list[str] | None,
        option(
            "--bot",
            "[LABEL=]NAME[:knob=value,...]",
            "Repeatable. The last fills the remaining seats. With none, half the games seat "
            "`default` everywhere and half mix it with the house bots.",
        ),
    ] = None,
    seating: Annotated[
        str | None,
        option(
            "--seating",
            "orders|fixed|mixes",
            "Every order of the bots (the default), the order given, or every table with repeats.",
        ),
    ] = None,
    changes: Annotated[
        list[str] | None,
        option(
            "--set",
            "RULE=VALUE",
            "Repeatable. Also RULE@SEAT, TABLE.ROW.COLUMN and TABLE=FILE.csv.",
        ),
    ] = None,
    tolerance: Annotated[
        str, option("--tolerance", "P", "Points of win rate that still count as fair.")
    ] = str(TOLERANCE),
    trace: Annotated[
        str, option("--trace", "N", "Games that keep their rounds, market and items.")
    ] = str(TRACE),
    out: Annotated[
        str | None, option("--out", "DIR", "By default, a folder under results/.")
    ] = None,
    jobs: Annotated[str | None, option("--jobs", "N", "Cores to use. By default, all.")] = None,
    as_json: Json = False,
) -> None:
    """Play a game many times, store the rows, print a summary and write report.html."""
    rules = [assignment(change, "--set", "RULE=VALUE") for change in changes or ()]
    refuse_repeats([name for name, _ in rules], "rule")
    results = sim.run(
        game,
        games=games,
        players=players,
        seed=seed,
        bots=bots or (),
        seating=seating,
        rules=dict(rules),
        tolerance=tolerance,
        trace=trace,
        out=out,
        jobs=jobs,
        report=False,
    )
    show(results, as_json)


@app.command()
def games() -> None:
    """List the games."""
    print(sim.describe())


@app.command()
def describe(game: Game) -> None:
    """Show a game's rules, rulings, stand-ins, kinds of move, bots and knobs."""
    print(sim.describe(game))


@app.command()
def report(
    out: Annotated[str, typer.Argument(metavar="DIR", help="The folder of a run.")],
    as_json: Json = False,
) -> None:
    """Print the summary and write report.html again, from stored results."""
    show(sim.load(out), as_json)


def show(results: "Results", as_json: bool) -> None:
    """The summary comes first, since drawing the page takes a moment."""
    summary = json.dumps(results.summary(), indent=1) if as_json else f"{results}\n"
    try:
        print(summary, flush=True)
    finally:  # Even if the reader of a pipe has gone.
        page = results.report()
    print(f"Report: {page}", file=sys.stderr if as_json else sys.stdout)
