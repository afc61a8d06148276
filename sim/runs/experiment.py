"""From a user's options to a checked experiment. Nothing here compiles or writes anything."""

import hashlib
import json
import platform
from collections.abc import Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, cast

from sim.kernel.errors import InputError
from sim.kernel.game import Game
from sim.kernel.match import Player, code_of
from sim.runs import catalog
from sim.runs.manifest import FORMAT, BotChoice, Condition, Experiment, Manifest, Seating
from sim.runs.seating import refuse_too_many_tables
from sim.runs.settings import filled, knob_values, refuse_repeats, rule_values, rules_record
from sim.runs.sheet import sheet_of
from sim.runs.typed import assignment, find, quoted, real, whole

GAMES, SEED, TOLERANCE, TRACE = 100_000, 1, 2, 10_000
MOST_GAMES = 10**12
MOST_BOTS, LONGEST_LABEL = 64, 1000
LIBRARIES = "playtest-sim", "numba", "numpy", "pandas", "pyarrow"


def experiment_of(
    game: Game,
    *,
    games: object = GAMES,
    players: object = None,
    seed: object = SEED,
    bots: str | Sequence[str] = (),
    seating: str | None = None,
    rules: Mapping[str, object] | None = None,
    tolerance: object = TOLERANCE,
    trace: object = TRACE,
) -> Experiment:
    typed_players = game.default_players if players is None else players
    seats = whole(typed_players, f"players in {game.name}", *game.players)
    typed_bots = [bots] if isinstance(bots, str) else () if bots is None else bots
    if not isinstance(typed_bots, list | tuple):
        raise InputError('bots must be a list of texts, as in ["default", "NAME:knob=value"]')
    if not isinstance(rules, Mapping | None):
        raise InputError('rules must be a dict, as in {"RULE": VALUE}')
    if seating is None:
        seating = "orders" if typed_bots else "default_and_mixes"
    else:
        seating = find(seating, ["orders", "fixed", "mixes"], "seating")
    experiment = Experiment(
        game=game.name,
        games=whole(games, "games", 1, MOST_GAMES),
        players=seats,
        seed=whole(seed, "seed", 0, 2**63 - 1),
        bots=line_up(game, typed_bots or usual_bots(game)),
        seating=cast(Seating, seating),
        rules=rule_values(game, seats, rules or {}),
        tolerance=real(str(tolerance).strip().removesuffix("%"), "tolerance", 0, 100),
        trace=whole(trace, "trace", 0, MOST_GAMES),
    )
    refuse_too_many_tables(experiment)
    return experiment


def usual_bots(game: Game) -> list[str]:
    """`default` and the house bots, or `random` for a game that has no bots of its own."""
    return [name for name, bot in catalog.bots(game).items() if bot.game] or ["random"]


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
    return BotChoice(label=label, name=bot.name, knobs=knob_values(bot, dict(knobs)))


def rules_of(game: Game, experiment: Experiment) -> Any:
    return rules_record(game, experiment.players, experiment.rules)


def players_of(game: Game, experiment: Experiment) -> list[Player]:
    """In the order of the experiment's labels."""
    bots = [(catalog.find_bot(game, bot.name), bot.knobs) for bot in experiment.distinct_bots]
    return [Player(bot, filled(bot.knobs, knobs)) for bot, knobs in bots]


def manifest_of(game: Game, experiment: Experiment, rules: Any) -> Manifest:
    return Manifest(
        format=FORMAT,
        experiment=experiment,
        conditions=[Condition(condition=0, settings={}, players=experiment.players)],
        code=code_of(game, rules, [player.bot for player in players_of(game, experiment)]),
        versions={"python": platform.python_version()} | {n: version(n) for n in LIBRARIES},
        sheet=sheet_of(game),
    )


def usual_folder(manifest: Manifest) -> Path:
    digest = hashlib.sha256(json.dumps(manifest.identity(), sort_keys=True).encode())
    return Path("results", f"{manifest.experiment.game}-{digest.hexdigest()[:8]}")
