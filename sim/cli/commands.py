"""Thin commands over the public API."""

import json
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

import sim
from sim.cli import making, options
from sim.cli.options import Text, Texts, argument, option
from sim.kernel.errors import without_control_codes

if TYPE_CHECKING:
    from sim.findings import Findings
    from sim.results import Results

app = typer.Typer(
    help="A Monte Carlo balance and playtest simulator for board games.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.add_typer(making.app)


@app.command()
def run(
    what: Annotated[
        str, argument("WHAT", "A game or experiment in `playtest games`, or a TOML or Python file.")
    ],
    games: options.Games = None,
    precision: options.Precision = None,
    players: options.Players = None,
    seed: options.Seed = None,
    bots: options.Bots = None,
    seating: options.Seating = None,
    changes: options.Changes = None,
    sweeps: options.Sweeps = None,
    tolerance: options.Tolerance = None,
    trace: options.Trace = None,
    out: options.Out = None,
    jobs: options.Jobs = None,
    plugins: options.Plugins = None,
    scheduler: options.Scheduler = None,
    shard: options.Shard = None,
    as_json: options.Json = False,
) -> None:
    """Play a game many times, store the rows, print a summary and write report.html."""
    results = sim.run(
        what,
        games=games,
        precision=precision,
        players=players,
        seed=seed,
        bots=bots or None,
        seating=seating,
        rules=options.rules_in(changes),
        sweep=options.assigned(sweeps, "--sweep", "NAME=A,B,C or NAME=LOW..HIGH", "sweep"),
        tolerance=tolerance,
        trace=trace,
        out=out,
        jobs=jobs,
        plugins=plugins or None,
        scheduler=scheduler,
        shard=shard,
        report=False,
    )
    if hasattr(results, "summary"):
        show(results, as_json)
    elif results is not None:  # A study of the user's own may give anything.
        text = json.dumps({"findings": results}, indent=1, default=str) if as_json else results
        print(without_control_codes(str(text)))


@app.command()
def tune(
    game: options.Game,
    bots: Annotated[
        Texts, option("--bot", "NAME[:knob=value,...]", "The bot to tune, and then its rivals.")
    ] = None,
    vary: options.Vary = None,
    trials: options.Trials = None,
    games: options.ConfirmingGames = None,
    players: options.Players = None,
    seed: options.Seed = None,
    seating: options.Seating = None,
    changes: options.Changes = None,
    tolerance: options.Tolerance = None,
    trace: options.Trace = None,
    out: options.Out = None,
    jobs: options.Jobs = None,
    plugins: options.Plugins = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Search the first bot's knobs for its best play against the others, or default."""
    shared: Any = {"games": games, "players": players, "seed": seed, "seating": seating}
    shared |= {"tolerance": tolerance, "trace": trace, "out": out, "jobs": jobs, "report": False}
    shared |= {"plugins": plugins, "scheduler": scheduler}
    rules = options.rules_in(changes)
    show(sim.tune(game, bots=bots, vary=vary, trials=trials, rules=rules, **shared), as_json)


@app.command()
def balance(
    game: options.Game,
    vary: options.Vary = None,
    goal: Annotated[
        Texts, option("--goal", "COLUMN=VALUE", "Repeatable. By default, seats=fair.")
    ] = None,
    trials: options.Trials = None,
    games: options.ConfirmingGames = None,
    players: options.Players = None,
    seed: options.Seed = None,
    bots: Annotated[
        Texts, option("--bot", "NAME[:knob=value,...]", "Repeatable. By default, default.")
    ] = None,
    seating: options.Seating = None,
    changes: options.Changes = None,
    tolerance: options.Tolerance = None,
    trace: options.Trace = None,
    out: options.Out = None,
    jobs: options.Jobs = None,
    plugins: options.Plugins = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Search rule values for fair seats, or for a goal such as rounds=12 or win=0.5."""
    shared: Any = {"games": games, "players": players, "seed": seed, "seating": seating}
    shared |= {"tolerance": tolerance, "trace": trace, "out": out, "jobs": jobs, "report": False}
    shared |= {"plugins": plugins, "scheduler": scheduler}
    shared |= {"bots": bots, "rules": options.rules_in(changes)}
    show(sim.balance(game, vary=vary, goal=goal, trials=trials, **shared), as_json)


@app.command()
def audit(
    game: options.Game,
    only: Annotated[
        Texts,
        option(
            "--only",
            "QUESTION",
            "Repeatable: seats, strategies, skill, options, pieces, pace, gaps.",
        ),
    ] = None,
    games: Annotated[
        Text, option("--games", "N", "Between default bots. Every other budget scales with it.")
    ] = None,
    players: options.Players = None,
    seed: options.Seed = None,
    changes: options.Changes = None,
    tolerance: options.Tolerance = None,
    out: options.Out = None,
    jobs: options.Jobs = None,
    plugins: options.Plugins = None,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Look for a game's flaws, and rank what is found in one report."""
    found = sim.audit(
        game,
        only=only,
        games=games,
        players=players,
        seed=seed,
        rules=options.rules_in(changes),
        tolerance=tolerance,
        out=out,
        jobs=jobs,
        plugins=plugins or None,
        scheduler=scheduler,
        report=False,
    )
    show(found, as_json)


@app.command()
def report(
    out: options.Stored,
    conditions: Annotated[
        Texts, option("--condition", "N", "Only this one, in detail. Repeatable.")
    ] = None,
    export: options.Export = None,
    as_json: options.Json = False,
) -> None:
    """Print the summary and write report.html again, from stored results."""
    show(sim.load(out, conditions=conditions or None), as_json, export)


@app.command()
def compare(
    before: options.Stored,
    after: options.Stored,
    out: options.Out = None,
    export: options.Export = None,
    as_json: options.Json = False,
) -> None:
    """Say what differs between two runs of a game. The first is the baseline."""
    show(sim.compare(before, after, out=out, report=False), as_json, export)


@app.command()
def merge(
    folders: Annotated[list[str], argument("DIR...", "The folders that the shards wrote.")],
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Join the shards of a job array, and name any that are missing."""
    show(sim.merge(folders, out=out, report=False), as_json)


@app.command()
def replay(
    out: options.Stored,
    number: Annotated[
        str, argument("NUMBER", "Or longest, closest, comeback, bubble or unfinished.")
    ],
    condition: Annotated[Text, option("--condition", "N", "By default, 0.")] = None,
    plugins: options.Plugins = None,
    picture: Annotated[Text, option("--picture", "FILE.svg", "Also draw how it ended.")] = None,
) -> None:
    """Tell any game of a run, move by move."""
    try:
        print(
            sim.replay(out, number, condition=condition, plugins=plugins, picture=picture), end=""
        )
    except sim.PlayError as error:
        print(without_control_codes(getattr(error, "story", "")), end="", flush=True)
        raise


def show(results: "Results | Findings", as_json: bool, export: Text = None) -> None:
    """The summary comes first, since drawing the page takes a moment."""
    summary = json.dumps(results.summary(), indent=1) if as_json else f"{results}\n"
    try:
        print(summary, flush=True)
    finally:  # Even if the reader of a pipe has gone.
        page = write_page(results, is_needed=export is None)
    aside = sys.stderr if as_json else sys.stdout
    if export is not None:
        print(f"Saved {len(results.export(export))} files in {export}", file=aside)
    print(without_control_codes(f"Report: {page}"), file=aside)


def write_page(results: "Results | Findings", *, is_needed: bool) -> str:
    """Give the page's path or, if it is not needed, the reason that it could not be written."""
    try:
        return str(results.report())
    except (sim.InputError, sim.PlayError) as error:
        if is_needed:
            raise
        return f"not written ({error})"
