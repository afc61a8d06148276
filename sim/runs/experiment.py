"""From a user's options to a checked experiment. Nothing here compiles or writes anything."""

from collections.abc import Iterable, Mapping, Sequence
from types import FunctionType
from typing import Any, cast

from sim.kernel.errors import InputError
from sim.kernel.game import Game
from sim.kernel.players import Player
from sim.runs import catalog
from sim.runs.knobs import knob_values, player_of
from sim.runs.manifest import BotChoice, Experiment, Seating
from sim.runs.seating import refuse_too_many_tables
from sim.runs.settings import own_tables, rule_values, rules_record
from sim.runs.typed import assignment, find, named, printable, quoted, real, refuse_repeats, whole

GAMES, SEED, TOLERANCE, TRACE = 100_000, 1, 2, 10_000
MOST_GAMES, GAMES_FOR_PRECISION = 10**12, 100_000_000
MOST_BOTS, LONGEST_LABEL, LONGEST_QUESTION = 64, 1000, 2000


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
        bots=line_up(game, typed_bots or usual_bots(game)),
        seating=cast(Seating, seating),
        rules=(values := rule_values(game, seats, named(rules, "rules"))),
        own_tables=own_tables(game, values, named(rules, "rules")),
        tolerance=points(tolerance, "tolerance", 0),
        trace=whole(trace, "trace", 0, MOST_GAMES),
        question=question_of(question),
        precision=None if precision is None else points(precision, "precision", 0.001),
        most_games=None if precision is None else count,
        plugins=list(getattr(game, "files", ())),
    )
    refuse_too_many_tables(experiment)
    return experiment


def points(value: object, what: str, least: float) -> float:
    return real(str(value).strip().removesuffix("%"), what, least, 100)


def question_of(text: object) -> str:
    if not isinstance(text, str) or len(text) > LONGEST_QUESTION:
        raise InputError(f"question must be text of at most {LONGEST_QUESTION:,} characters")
    return printable(" ".join(text.split()))


def bot_texts(bots: object) -> list[str]:
    """A function stands for its name."""
    texts = [bots] if isinstance(bots, str | FunctionType) else () if bots is None else bots
    if not isinstance(texts, list | tuple):
        raise InputError('bots must be a list of texts, as in ["default", "NAME:knob=value"]')
    return [text.__name__ if isinstance(text, FunctionType) else text for text in texts]


def usual_bots(game: Game) -> list[str]:
    """`default` and the house bots."""
    return [name for name, bot in catalog.bots(game).items() if bot.game or name == catalog.DEFAULT]


def line_up(game: Game, typed: Sequence[str]) -> list[BotChoice]:
    if len(typed) > MOST_BOTS:
        raise InputError(f"a run takes at most {MOST_BOTS} bots, not {len(typed)}")
    bots = [bot_choice(game, text) for text in typed]
    for bot in bots:
        if any(other.label == bot.label and other != bot for other in bots):
            raise InputError(f"two different bots have the label {quoted(bot.label)}")
    return bots


def bot_choice(game: Game, text: object) -> BotChoice:
    """Reads `[LABEL=]NAME[:knob=value,...]`."""
    if not isinstance(text, str):
        raise InputError(f"a bot is given as text, [LABEL=]NAME[:knob=value], not {quoted(text)}")
    head, _, tail = text.partition(":")
    label, is_labelled, name = head.rpartition("=")
    label = (label if is_labelled else text).strip()
    if not (0 < len(label) <= LONGEST_LABEL and label.isprintable()):
        raise InputError(f"a bot must look like [LABEL=]NAME[:knob=value], not {quoted(text)}")
    bot = catalog.find_bot(game, name)
    knobs = [assignment(part, "a knob", "knob=value") for part in tail.split(",") if part.strip()]
    refuse_repeats([knob for knob, _ in knobs], "knob")
    return BotChoice(label=label, name=bot.name, knobs=knob_values(game, bot, dict(knobs)))


def rules_of(game: Game, experiment: Experiment) -> Any:
    return rules_record(game, experiment.players, experiment.rules)


def players_of(game: Game, choices: Iterable[BotChoice]) -> list[Player]:
    known = catalog.bots(game)
    return [player_of(game, known[bot.name], bot.knobs) for bot in choices]
