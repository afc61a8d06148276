"""The full check of `playtest verify`, and the quick one before a plug-in's first run."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from types import FunctionType
from typing import Any

from sim.config.bots import ROLLOUT, bot_choice, bot_texts, learner_in, written_default
from sim.config.experiment import experiment_of, rules_of
from sim.config.schema import BotChoice, Experiment
from sim.engine.lineup import learns, searches
from sim.errors import GameFault, InputError
from sim.jit.link import code_hash, members_hash
from sim.kernel.game import Bot, Game
from sim.plugins.registry import (
    DEFAULT,
    LoadedGame,
    Plugin,
    Registry,
    bot_of,
    is_python_file,
    is_shipped_game,
    usual_game,
)
from sim.records.declarations import declared
from sim.records.operations import layout
from sim.system import cache
from sim.system.origins import is_shipped
from sim.system.progress import ProgressBar
from sim.verification.child_process import CannotSend, Failed, Passed, check_in_child
from sim.verification.hidden import hidden_in_words, hidden_info, open_piles_in_words
from sim.verification.trials import Plan

RANDOM = "random"
QUICK_MOVES, FULL_MOVES = 200, 600  # That are examined closely, in each trial.
passed: set[str] = set()  # Also noted in the cache, where that can be written.


def verdicts(what: object, bots: object, registry: Registry, bar: ProgressBar) -> Iterator[str]:
    for game, of_game, of_bots in subjects(what, registry):
        names = [bot_choice(game, text).name for text in bot_texts(bots)] or of_bots
        names = [
            name
            for name in dict.fromkeys(names)
            if not (searches(game.bots[name]) or learns(game.bots[name]))
        ]
        checked = ", ".join([*[f"the rules of {game.name}"] * of_game, *names])
        bar.say(f"Checking {checked}.")
        passed = full_check(game, of_game, names, bar)
        yield from passed.notes
        if of_game and (hidden := hidden_info(game, rules_of(game, experiment_of(game)))):
            yield from [hidden_in_words(hidden), *open_piles_in_words(hidden)]
        yield f"No mistake found in {passed.games:,} games of {game.name}: {checked}."


def subjects(what: object, registry: Registry) -> Iterator[tuple[LoadedGame, bool, list[str]]]:
    """Yield each game, whether the game itself is to be checked, and which of its bots are."""
    parts: list[Plugin]
    if is_python_file(what):
        parts = [part for part in registry.load(what) if is_theirs(part)]
    elif isinstance(what, FunctionType):
        parts = [bot_of(what)]
    else:
        parts = [registry.find_game(what)]
    games = {part.name: part for part in parts if isinstance(part, Game)}
    bots = [part for part in parts if isinstance(part, Bot)]
    names = [*games, *(bot.game_name for bot in bots if bot.game_name)] or [usual_game(registry)]
    for name in dict.fromkeys(names):
        game = registry.find_game(games.get(name, name))
        chosen = [b for b in game.bots.values() if b in bots or (name in games and is_for_one(b))]
        yield game, name in games, [bot.name for bot in chosen]


def is_theirs(part: Plugin) -> bool:
    return not (is_shipped_game(part) if isinstance(part, Game) else is_shipped(part.choose))


def is_for_one(bot: Bot) -> bool:
    return bot.game is not None or not is_shipped(bot.choose)


def full_check(game: LoadedGame, of_game: bool, of_bots: Sequence[str], bar: ProgressBar) -> Passed:
    """Check a game at every size of table and, compiled, under every choice of every switch."""
    rivals = [RANDOM, *[DEFAULT] * bool(written_default(game))]
    bots = list(dict.fromkeys([*of_bots, *rivals]))
    counts = range(game.players[0], game.players[1] + 1)
    trials = [experiment_of(game, bots=[name, RANDOM], seating="orders") for name in of_bots]
    tables = [experiment_of(game, bots=bots, seating="mixes", players=n) for n in counts]
    others = [
        experiment_of(game, bots=bots, seating="mixes", rules=rule) for rule in readings(game)
    ]
    plan = Plan([*trials, *tables], [*tables, *others], of_game, of_bots, FULL_MOVES)
    try:
        return check_in_child(game, plan, bar.compiling)
    except Failed as failure:
        changes = dict(enumerate(readings(game), len(trials) + 2 * len(tables)))
        for name, value in changes.get(failure.trial, {}).items():
            shown_by = f"{failure.mistake.shown_by[:-1]}, with {name}={value}."
            raise Failed(failure.mistake._replace(shown_by=shown_by)) from None
        raise


def readings(game: LoadedGame) -> Iterator[dict[str, Any]]:
    """Yield each choice of each switch other than its default, where the game allows it."""
    for name, rule in declared(game.rules).items():
        choices = [c for c, value in rule.choices.items() if value != rule.default]
        for choice in [not rule.default] if rule.kind is bool else choices:
            with suppress(InputError):
                rules_of(game, experiment_of(game, rules={name: choice}))
                yield {name: choice}


def quick_check(game: LoadedGame, experiment: Experiment, bar: ProgressBar) -> None:
    """Check each version of a user's code once, starting with the experiment's own first games."""
    quick = [without_search(game, bot) for bot in experiment.bots]
    names = dict.fromkeys(bot.name for bot in quick)
    of_bots = [name for name in names if not is_shipped(game.bots[name].choose)]
    of_game = not is_shipped_game(game)
    if not of_game and not of_bots:
        return
    key = key_of(game, of_bots)
    if key in passed or cache.read(key):
        return
    bar.say(f"Checking {', '.join([*[game.name] * of_game, *of_bots])}, new or edited.")
    trials = [experiment.model_copy(update={"bots": quick})]
    for name in [*of_bots, *[RANDOM] * of_game]:
        trials.append(experiment_of(game, bots=[name, RANDOM], players=experiment.players))
    try:
        check_in_child(game, Plan(trials, [], of_game, of_bots, QUICK_MOVES))
    except CannotSend as refusal:
        bar.say(f"Not checked: {refusal.mistake.what}. {refusal.mistake.cure}")
    except Failed as failure:
        if failure.trial == 0 and quick == experiment.bots:
            fault = GameFault(str(failure))
            fault.number = failure.number
            raise fault from None
        raise
    else:
        with cache.lock(key):
            cache.write(key, b"passed")
    passed.add(key)


def without_search(game: LoadedGame, bot: BotChoice) -> BotChoice:
    """Give the plain bot that a search or a learned bot calls, in its place."""
    if learner_in(game, bot):
        return bot_choice(game, DEFAULT if written_default(game) else RANDOM)
    return bot_choice(game, str(bot.knobs[ROLLOUT])) if searches(game.bots[bot.name]) else bot


def key_of(game: LoadedGame, bots: Sequence[str]) -> str:
    parts = [part for part in vars(game).values() if hasattr(part, "__code__")]
    code = [code_hash(each, {}) for each in [*parts, *(game.bots[name].choose for name in bots)]]
    records = game.state, game.rules, *(game.bots[name].knobs for name in bots)
    layouts = [layout(record).descr for record in records]
    facts = code, members_hash(records), layouts, list(game.kinds)
    return f"checked-{hashlib.sha256(repr(facts).encode()).hexdigest()[:24]}"
