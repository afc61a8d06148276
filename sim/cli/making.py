"""The commands for those who write games and bots."""

from typing import Annotated

import typer

import sim
from sim.cli import options
from sim.cli.options import Text, Texts, argument, option
from sim.kernel.errors import without_control_codes
from sim.runs.shell import shell_join
from sim.runs.typed import plain

app = typer.Typer()


@app.command()
def games(plugins: options.Plugins = None) -> None:
    """List the games and the ready experiments."""
    print(sim.describe(plugins=plugins))


@app.command()
def describe(game: options.Game, plugins: options.Plugins = None) -> None:
    """Show a game's rules, rulings, stand-ins, kinds of move, bots and knobs."""
    print(sim.describe(game, plugins=plugins))


@app.command()
def new(
    kind: Annotated[str, argument("KIND", "game, bot, experiment or data.")],
    name: Annotated[
        Text, argument("[NAME]", "A name for the file, a game, or a ready experiment to copy.")
    ] = None,
    table: Annotated[Text, argument("[TABLE]", "For data: one of the game's tables.")] = None,
    template: Annotated[
        Text, option("--template", "NAME", "For a game: dice, the default, or deck-builder.")
    ] = None,
    game: Annotated[Text, option("--game", "GAME", "The game of a bot or experiment.")] = None,
    changes: Annotated[Texts, option("--set", "RULE=VALUE", "For data: cells to change.")] = None,
    plugins: options.Plugins = None,
    out: Annotated[Text, option("--out", "FILE", "For data, it may end in .xlsx.")] = None,
) -> None:
    """Write a working file to start from."""
    rules = options.rules_in(changes)
    path = sim.new(
        kind, name, table, template=template, game=game, rules=rules, plugins=plugins, out=out
    )
    if plain(kind) == "data":
        table = table or (game and name) or "TABLE"
        loaded = [word for file in plugins or () for word in ("--plugin", file)]
        words = [game or name or "", *loaded, "--set", f"{table}={path}"]
        then = shell_join(["playtest", "run", *words])
    elif plain(kind) == "bot":
        then = path.read_text("utf-8").partition("\n")[0].partition(": ")[2]
    else:
        then = shell_join(["playtest", "run", str(path)])
    print(f"Wrote {path}\nEdit it, and then: {then}")


@app.command()
def verify(
    what: Annotated[str, argument("FILE|GAME", "A file of games and bots, or a game.")],
    bots: Annotated[Texts, option("--bot", "NAME", "Repeatable. Only these bots.")] = None,
    plugins: options.Plugins = None,
) -> None:
    """Check a game or a bot, and name the line of any mistake."""
    print(without_control_codes(sim.verify(what, bots=bots, plugins=plugins)))


@app.command()
def play(
    game: options.Game,
    seat: Annotated[Text, option("--seat", "N", "Yours. By default, 1.")] = None,
    players: options.Players = None,
    seed: options.Seed = None,
    bots: Annotated[
        Texts, option("--bot", "NAME[:knob=value,...]", "Repeatable. By default, default.")
    ] = None,
    changes: options.Changes = None,
    plugins: options.Plugins = None,
) -> None:
    """Take a seat against bots."""
    rules = options.rules_in(changes)
    sim.play(game, seat=seat, players=players, seed=seed, bots=bots, rules=rules, plugins=plugins)
