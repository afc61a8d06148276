"""What `verify` was asked to check, and its word on each."""

from collections.abc import Iterator
from types import FunctionType

from sim.kernel.game import Bot, Game
from sim.kernel.origins import is_shipped
from sim.kernel.players import searches
from sim.runs.catalog import Kit, Part, Shelf, bot_of, is_python_file, is_shipped_game
from sim.runs.experiment import bot_choice, bot_texts, experiment_of, rules_of
from sim.runs.hearing import Listener
from sim.runs.hidden import hidden_in_words, hidden_sheet, open_piles_in_words
from sim.runs.starters import usual_game
from sim.runs.verifying.checks import full_check


def verdicts(what: object, bots: object, shelf: Shelf, listener: Listener) -> Iterator[str]:
    for kit, of_game, of_bots in subjects(what, shelf):
        names = [bot_choice(kit, text).name for text in bot_texts(bots)] or of_bots
        names = [name for name in dict.fromkeys(names) if not searches(kit.bots[name])]
        checked = ", ".join([*[f"the rules of {kit.name}"] * of_game, *names])
        listener.say(f"Checking {checked}.")
        passed = full_check(kit, of_game, names, listener)
        yield from passed.notes
        if of_game and (hidden := hidden_sheet(kit, rules_of(kit, experiment_of(kit)))):
            yield from [hidden_in_words(hidden), *open_piles_in_words(hidden)]
        yield f"No mistake found in {passed.games:,} games of {kit.name}: {checked}."


def subjects(what: object, shelf: Shelf) -> Iterator[tuple[Kit, bool, list[str]]]:
    """Each game, whether it is itself to be checked, and which of its bots."""
    parts: list[Part]
    if is_python_file(what):
        parts = [part for part in shelf.load(what) if is_theirs(part)]
    elif isinstance(what, FunctionType):
        parts = [bot_of(what)]
    else:
        parts = [shelf.kit(what)]
    games = {part.name: part for part in parts if isinstance(part, Game)}
    bots = [part for part in parts if isinstance(part, Bot)]
    names = [*games, *(bot.game_name for bot in bots if bot.game_name)] or [usual_game(shelf)]
    for name in dict.fromkeys(names):
        kit = shelf.kit(games.get(name, name))
        own = [b for b in kit.bots.values() if b in bots or (name in games and is_for_one(b))]
        yield kit, name in games, [bot.name for bot in own]


def is_theirs(part: Part) -> bool:
    return not (is_shipped_game(part) if isinstance(part, Game) else is_shipped(part.choose))


def is_for_one(bot: Bot) -> bool:
    return bot.game is not None or not is_shipped(bot.choose)
