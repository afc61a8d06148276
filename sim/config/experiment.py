"""Turns a user's options into a checked experiment. Nothing here compiles or writes anything."""

from collections.abc import Mapping
from typing import Any, cast

from sim.config.bots import LONGEST_QUESTION, bot_choices, bot_texts, usual_bots
from sim.config.options import GAMES, SEED, TOLERANCE, TRACE
from sim.config.parse import named, real, whole
from sim.config.rules import own_tables, rule_values, rules_record
from sim.config.schema import BOTS, SEATS, WIN, Experiment, Seating
from sim.config.seating import refuse_too_many_tables
from sim.errors import InputError, find, plain, printable, quoted
from sim.kernel.game import Game
from sim.mistakes import blaming
from sim.records.slots import fields

MOST_GAMES, GAMES_FOR_PRECISION = 10**12, 100_000_000
OF_EVERY_GAME = "rounds", "moves", "score", "ending", "lead_changes", "margin", "leader_50"
OF_A_MARKET = "bubble", "rad"


def experiment_of(
    game: Game,
    *,
    games: object = None,
    players: object = None,
    seed: object = SEED,
    bots: object = (),
    seating: str | None = None,
    rules: Mapping[str, object] | None = None,
    tolerance: object = TOLERANCE,
    trace: object = TRACE,
    precision: object = None,
    question: object = "",
) -> Experiment:
    typed_players = game.default_players if players is None else players
    seats = whole(typed_players, f"players in {game.name}", *game.players)
    typed_bots = bot_texts(bots)
    usual_games = GAMES if precision is None else GAMES_FOR_PRECISION
    count = whole(usual_games if games is None else games, "games", 1, MOST_GAMES)
    if seating is None:
        usual = "teams" if game.cooperative else "default_and_mixes"
        seating = "orders" if typed_bots else usual
    else:
        seating = find(seating, ["orders", "fixed", "mixes"], "seating")
    experiment = Experiment(
        game=game.name,
        games=count,
        players=seats,
        seed=whole(seed, "seed", 0, 2**63 - 1),
        bots=bot_choices(game, typed_bots or usual_bots(game)),
        seating=cast(Seating, seating),
        rules=(values := rule_values(game, seats, named(rules, "rules"))),
        own_tables=own_tables(game, values, named(rules, "rules")),
        tolerance=percentage_points(tolerance, "tolerance", 0),
        trace=whole(trace, "trace", 0, MOST_GAMES),
        question=question_of(question),
        precision=None if precision is None else percentage_points(precision, "precision", 0.001),
        most_games=None if precision is None else count,
        plugins=list(getattr(game, "files", ())),
    )
    refuse_too_many_tables(experiment)
    return experiment


def percentage_points(value: object, what: str, least: float) -> float:
    return real(str(value).strip().removesuffix("%"), what, least, 100)


def question_of(text: object) -> str:
    if not isinstance(text, str) or len(text) > LONGEST_QUESTION:
        raise InputError(f"question must be text of at most {LONGEST_QUESTION:,} characters")
    return printable(" ".join(text.split()))


def ask_of(game: Game, experiment: Experiment, typed: object) -> str:
    """Check what an experiment asks about, and give it as the game spells it."""
    if not isinstance(typed, str):
        raise InputError(f'ask must be one name, such as "rounds", not {quoted(typed)}')
    rules = rules_of(game, experiment)[0]
    with blaming():
        items, has_market = list(game.items(rules)), bool(game.goods(rules))
    own = [*fields(game.game_columns), *fields(game.seat_columns)]
    names = [SEATS, BOTS, WIN, *own, *OF_EVERY_GAME, *OF_A_MARKET * has_market]
    taken = set(map(plain, names))
    names += [item for item in items if plain(item) not in taken]
    return find(typed, names, "column or item", f"to ask about in {game.name}")


def rules_of(game: Game, experiment: Experiment) -> Any:
    return rules_record(game, experiment.players, experiment.rules)
