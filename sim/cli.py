"""The `playtest` command: a thin layer over the public functions.

It exits with 0 when done, 1 for a fault in play, 2 for bad input and 130 when interrupted. Options
stay text here, so that the public functions read them as they read any others.
"""

import inspect
import io
import json
import os
import signal
import sys
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

import sim
from sim.config.options import AuditOptions, Flag, RunOptions, SearchOptions, TableOptions, flags_of
from sim.config.parse import assignment, refuse_repeats
from sim.config.scaffold import new_file
from sim.errors import InputError, PlayError, without_control_codes

if TYPE_CHECKING:
    from sim.results import Findings, Results

INTERRUPTED = 130
STORING = {"run", "tune", "balance", "audit", "learn", "worth", "merge"}
FLAGS = flags_of(RunOptions)
CONFIRMING = "In the confirming run. Each trial gets a tenth as many."

app = typer.Typer(
    help="A Monte Carlo balance and playtest simulator for board games.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A terminal that lacks ± must not lose a run.
    warnings.filterwarnings("ignore", ".* is partial")  # The summary says so.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # As a queue stops a job.
    try:
        status = app(sys.argv[1:] or ["--help"], prog_name="playtest", standalone_mode=False)
    except InputError as error:
        fail(str(error), 2)
    except typer.TyperException as error:
        fail(f"{error.format_message().rstrip('.')}. See playtest --help", 2)
    except PlayError as error:
        fail(str(error), 1)
    except (KeyboardInterrupt, typer.Abort):
        status = INTERRUPTED
    if status == INTERRUPTED:
        advice = " The same command goes on from what is stored." * (sys.argv[1] in STORING)
        print(f"playtest: interrupted.{advice}", file=sys.stderr)
        sys.stdout.flush()
        os._exit(INTERRUPTED)  # A worker that is stuck in compiled code ends only with its process.
    sys.exit(status or 0)


def fail(message: str, status: int) -> NoReturn:
    lines = " ".join(message.splitlines()) if status == 2 else message
    print(without_control_codes(f"playtest: {lines}"), file=sys.stderr)
    sys.exit(status)


# Declaring commands and their options.


def option(name: str, metavar: str, help: str) -> Any:
    return typer.Option(name, metavar=metavar, help=help, show_default=False)


def argument(metavar: str, help: str) -> Any:
    return typer.Argument(metavar=metavar, help=help, show_default=False)


def command(*shared: type | str, **helps: str) -> Callable[[Callable[..., None]], None]:
    """Make a function a command that also takes some of a run's options, in its `**options`.

    `shared` names those options, singly or as a class such as `RunOptions`. `helps` gives any of
    them another help text.
    """
    groups = ([each] if isinstance(each, str) else flags_of(each) for each in shared)
    flags = {key: FLAGS[key] for group in groups for key in group}

    def register(function: Callable[..., None]) -> None:
        signature = inspect.signature(function)
        parameters = [p for p in signature.parameters.values() if p.kind != p.VAR_KEYWORD]
        for key, flag in flags.items():
            typed = option(f"--{flag.name}", flag.metavar, helps.get(key, flag.help))
            hint: Any = Annotated[Text, typed] if flag.holds == "one" else Annotated[Texts, typed]
            keyword = inspect.Parameter.KEYWORD_ONLY
            parameters.append(inspect.Parameter(key, keyword, default=None, annotation=hint))

        def call(**typed: Any) -> None:
            function(**typed | {key: value_of(flag, typed[key]) for key, flag in flags.items()})

        vars(call)["__signature__"] = signature.replace(parameters=parameters)
        app.command(function.__name__, help=function.__doc__)(call)

    return register


def value_of(flag: Flag, typed: Any) -> Any:
    if flag.holds != "dict":
        return None if typed == [] else typed
    pairs = [assignment(text, f"--{flag.name}", flag.metavar) for text in typed or ()]
    refuse_repeats([name for name, _ in pairs], "rule" if flag.name == "set" else flag.name)
    return dict(pairs) or None


Text = str | None
Texts = list[str] | None
Game = Annotated[str, argument("GAME", "One of those in `playtest games`, or a Python file.")]
Stored = Annotated[str, argument("DIR", "The folder of a run.")]
Vary = Annotated[
    Texts,
    option(
        "--vary", "NAME=LOW..HIGH", "Repeatable. Also NAME=A,B,C, or NAME for all that it may be."
    ),
]
Trials = Annotated[Text, option("--trials", "N", "Settings to try. By default, 60 or more.")]
Export = Annotated[
    Text,
    option("--export", "DIR", "Also save the report's tables as CSV and figures as SVG and PNG."),
]
Json = Annotated[bool, typer.Option("--json", help="Print the summary alone, as JSON.")]


# The commands.


@command("plugins")
def games(**options: Any) -> None:
    """List the games and the ready experiments."""
    print(sim.describe(**options))


@command("plugins")
def describe(game: Game, **options: Any) -> None:
    """Show a game's rules, rulings, stand-ins, kinds of move, bots and knobs."""
    print(sim.describe(game, **options))


@command("rules", "plugins", rules="For data: cells to change.")
def new(
    kind: Annotated[str, argument("KIND", "game, bot, experiment or data.")],
    name: Annotated[
        Text, argument("[NAME]", "A name for the file, a game, or a ready experiment to copy.")
    ] = None,
    table: Annotated[Text, argument("[TABLE]", "For data: one of the game's tables.")] = None,
    template: Annotated[
        Text, option("--template", "NAME", "For a game: dice, the default, or deck-builder.")
    ] = None,
    cards: Annotated[
        Text, option("--cards", "FILE", "For a game: your own table of cards (CSV or xlsx).")
    ] = None,
    game: Annotated[Text, option("--game", "GAME", "The game of a bot or experiment.")] = None,
    out: Annotated[Text, option("--out", "FILE", "For data, it may end in .xlsx.")] = None,
    **options: Any,
) -> None:
    """Write a working file to start from."""
    options |= {"template": template, "cards": cards, "game": game, "out": out}
    written = new_file(kind, name, table, **options)
    print(
        *written.notes, f"Wrote {written.path}", f"Edit it, and then: {written.command}", sep="\n"
    )


@command("bots", "plugins", bots="Repeatable. Only these bots.")
def verify(
    what: Annotated[str, argument("FILE|GAME", "A file of games and bots, or a game.")],
    **options: Any,
) -> None:
    """Check a game or a bot, and name the line of any mistake."""
    print(without_control_codes(sim.verify(what, **options)))


@command("bots", TableOptions, bots="Repeatable. By default, default.")
def play(
    game: Game,
    seat: Annotated[Text, option("--seat", "N", "Yours. By default, 1.")] = None,
    **options: Any,
) -> None:
    """Take a seat against bots."""
    sim.play(game, seat=seat, **options)


@command(
    "bots",
    TableOptions,
    "games",
    "tolerance",
    "jobs",
    bots="Repeatable. The bots of the baseline. By default, default.",
    games="For each answer, in the end. Default: 20,000.",
)
def explore(
    game: Game,
    port: Annotated[Text, option("--port", "N", "By default, any that is free.")] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    **options: Any,
) -> None:
    """Open the workbench in a browser: change the rules, and watch the answers follow."""
    sim.explore(game, port=port, browser=not no_browser, **options)


@command("games", "bots", RunOptions)
def run(
    what: Annotated[
        str, argument("WHAT", "A game or experiment in `playtest games`, or a TOML or Python file.")
    ],
    as_json: Json = False,
    **options: Any,
) -> None:
    """Play a game many times, store the rows, print a summary and write report.html."""
    results: Any = sim.run(what, report=False, **options)
    if hasattr(results, "summary"):
        show(results, as_json)
    elif results is not None:  # A study of the user's own may give anything.
        text = json.dumps({"findings": results}, indent=1, default=str) if as_json else results
        print(without_control_codes(str(text)))


@command("bots", SearchOptions, bots="The bot to tune, and then its rivals.", games=CONFIRMING)
def tune(
    game: Game, vary: Vary = None, trials: Trials = None, as_json: Json = False, **options: Any
) -> None:
    """Search the first bot's knobs for its best play against the others, or default."""
    show(sim.tune(game, vary=vary, trials=trials, report=False, **options), as_json)


@command(SearchOptions, bots="Repeatable. By default, default.", games=CONFIRMING)
def balance(
    game: Game,
    vary: Vary = None,
    goal: Annotated[
        Texts, option("--goal", "COLUMN=VALUE", "Repeatable. By default, seats=fair.")
    ] = None,
    trials: Trials = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Search rule values for fair seats, or for a goal such as rounds=12 or win=0.5."""
    show(sim.balance(game, vary=vary, goal=goal, trials=trials, report=False, **options), as_json)


@command(AuditOptions, games="Between default bots. Every other budget scales with it.")
def audit(
    game: Game,
    only: Annotated[
        Texts,
        option(
            "--only",
            "QUESTION",
            "Repeatable: seats, strategies, skill, options, pieces, habits, pace, gaps.",
        ),
    ] = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Look for a game's flaws, and rank what is found in one report."""
    show(sim.audit(game, only=only, report=False, **options), as_json)


@command(
    "bots",
    AuditOptions,
    bots="Repeatable. Rivals to learn a best reply to. With none, it plays itself.",
    games="For each figure that measures it. By default, up to 20,000.",
    seed="Of the games that measure it. Default: 1.",
)
def learn(
    game: Game,
    minutes: Annotated[
        Text, option("--minutes", "M", "About how many CPU minutes to train for. By default, 1.")
    ] = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Train the bot learned for longer, and show how it fares and what it has found."""
    show(sim.learn(game, minutes=minutes, report=False, **options), as_json)


@command(
    "bots",
    AuditOptions,
    bots="The bot that plays every seat. By default, learned, which adapts to each trial.",
    games="For one trial. Every other budget scales with it. By default, up to 20,000.",
)
def worth(
    game: Game,
    price: Annotated[
        Text,
        option(
            "--price", "TABLE.COLUMN", "Also find each row's break-even price, and propose some."
        ),
    ] = None,
    of: Annotated[
        Text, option("--of", "RULE|COLUMN", "Compare the factions or roles that this names.")
    ] = None,
    only: Annotated[Texts, option("--only", "ITEM", "Repeatable. Judge only these items.")] = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Say what each card or faction is worth, and what each card should cost."""
    show(sim.worth(game, price=price, of=of, only=only, report=False, **options), as_json)


@command()
def report(
    out: Stored,
    conditions: Annotated[
        Texts, option("--condition", "N", "Only this one, in detail. Repeatable.")
    ] = None,
    export: Export = None,
    as_json: Json = False,
) -> None:
    """Print the summary and write report.html again, from stored results."""
    show(sim.load(out, conditions=conditions or None), as_json, export)


@command("out")
def compare(
    before: Stored, after: Stored, export: Export = None, as_json: Json = False, **options: Any
) -> None:
    """Say what differs between two runs of a game. The first is the baseline."""
    show(sim.compare(before, after, report=False, **options), as_json, export)


@command("out")
def merge(
    folders: Annotated[list[str], argument("DIR...", "The folders that the shards wrote.")],
    as_json: Json = False,
    **options: Any,
) -> None:
    """Join the shards of a job array, and name any that are missing."""
    show(sim.merge(folders, report=False, **options), as_json)


@command("plugins")
def replay(
    out: Stored,
    number: Annotated[
        str, argument("NUMBER", "Or longest, closest, comeback, bubble or unfinished.")
    ],
    condition: Annotated[Text, option("--condition", "N", "By default, 0.")] = None,
    picture: Annotated[Text, option("--picture", "FILE.svg", "Also draw how it ended.")] = None,
    **options: Any,
) -> None:
    """Tell any game of a run, move by move."""
    try:
        print(sim.replay(out, number, condition=condition, picture=picture, **options), end="")
    except PlayError as error:
        print(without_control_codes(getattr(error, "story", "")), end="", flush=True)
        raise


# Showing results.


def show(results: "Results | Findings", as_json: bool, export: Text = None) -> None:
    """Print the summary, and then write the page, which takes a moment to draw."""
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
    """Write the report and give its path. If it fails and is not needed, give the reason."""
    try:
        return str(results.report())
    except (InputError, PlayError) as error:
        if is_needed:
            raise
        return f"not written ({error})"
