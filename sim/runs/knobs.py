"""A bot's knobs: from what a user typed, to checked values, to a player for the kernel."""

from collections.abc import Iterable, Mapping

from sim.kernel.declarations import declared, names_of
from sim.kernel.errors import InputError
from sim.kernel.game import Bot, Game
from sim.kernel.players import Player, searches
from sim.runs import catalog
from sim.runs.manifest import BotChoice, Scalar
from sim.runs.settings import filled
from sim.runs.typed import find, plain, quoted, setting

NEVER, ROLLOUT = "never", "rollout"  # A knob of every bot, and one of every search.
NOTHING = "nothing"


def knob_values(game: Game, bot: Bot, typed: Mapping[str, object]) -> dict[str, Scalar]:
    """Every declared knob's value, and `never` if it is given."""
    usual = {name: knob.default for name, knob in declared(bot.knobs).items()}
    given = {find_knob(bot, key): value for key, value in typed.items()}
    return {name: knob_value(game, bot, name, value) for name, value in (usual | given).items()}


def find_knob(bot: Bot, typed: str) -> str:
    return find(typed, [*declared(bot.knobs), NEVER], "knob", f"on {bot.name}")


def knob_value(game: Game, bot: Bot, name: str, typed: object) -> Scalar:
    if name == NEVER:
        return ban_of(game, typed)
    if name == ROLLOUT and searches(bot):
        return rollout_of(game, typed)
    return setting(typed, f"{bot.name}'s {name}", declared(bot.knobs)[name])


def ban_of(game: Game, typed: object) -> str:
    kinds = names_of(game.kinds)
    if plain(typed) in {NOTHING, "none"} - set(kinds):
        return "" if NOTHING in kinds else NOTHING
    named = {find(part, kinds, "kind of move", f"in {game.name}") for part in str(typed).split("+")}
    return "+".join(kind for kind in kinds if kind in named)


def rollout_of(game: Game, typed: object) -> str:
    bot = catalog.find_bot(game, str(typed))
    if searches(bot) and bot.name != catalog.DEFAULT:
        raise InputError(f"a rollout bot must be quick, and {quoted(bot.name)} is itself a search")
    return "random" if searches(bot) else bot.name


def has_ban(bot: BotChoice) -> bool:
    return NEVER in bot.knobs


def builds_for(bots: Iterable[BotChoice]) -> list[BotChoice]:
    """Enough of the bots to need all the code that any of them needs."""
    return list({(bot.name, str(bot.knobs.get(ROLLOUT))): bot for bot in bots}.values())


def player_of(game: Game, bot: Bot, values: Mapping[str, Scalar]) -> Player:
    banned = str(values.get(NEVER, "")).split("+")
    never = tuple(kind for name, kind in names_of(game.kinds).items() if name in banned)
    player = Player(bot, filled(bot.knobs, values), never)
    if not searches(bot):
        return player
    rollout = catalog.find_bot(game, str(values[ROLLOUT]))
    return player._replace(rollout=player_of(game, rollout, knob_values(game, rollout, {})))
