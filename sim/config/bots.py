"""Reads bots and their knobs as a user types them, and makes players of them for the engine."""

from collections.abc import Iterable, Mapping, Sequence
from types import FunctionType

from sim.config.parse import assignment, refuse_repeats, setting
from sim.config.rules import filled
from sim.config.schema import BotChoice, Scalar
from sim.engine.lineup import Player, learns, searches
from sim.errors import InputError, find, plain, quoted
from sim.kernel.game import Bot, Game, no_names
from sim.learning import weights_cache
from sim.plugins.registry import DEFAULT, bots_of, find_bot
from sim.records.declarations import declared, names_of

MOST_BOTS, LONGEST_LABEL, LONGEST_QUESTION = 64, 1000, 2000

NEVER, ROLLOUT = "never", "rollout"  # A knob of every bot, and one of every search.
NOTHING = "nothing"


def bot_texts(bots: object) -> list[str]:
    """Give the bots as a list of texts. A function stands for its name."""
    texts = [bots] if isinstance(bots, str | FunctionType) else () if bots is None else bots
    if not isinstance(texts, list | tuple):
        raise InputError('bots must be a list of texts, as in ["default", "NAME:knob=value"]')
    return [text.__name__ if isinstance(text, FunctionType) else text for text in texts]


def usual_bots(game: Game) -> list[str]:
    """Give the names of `default` and the house bots."""
    return [name for name, bot in bots_of(game).items() if bot.game or name == DEFAULT]


def bot_choices(game: Game, typed: Sequence[str]) -> list[BotChoice]:
    if len(typed) > MOST_BOTS:
        raise InputError(f"a run takes at most {MOST_BOTS} bots, not {len(typed)}")
    bots = [bot_choice(game, text) for text in typed]
    for bot in bots:
        if any(other.label == bot.label and other != bot for other in bots):
            raise InputError(f"two different bots have the label {quoted(bot.label)}")
    return bots


def bot_choice(game: Game, text: object) -> BotChoice:
    """Read a bot from `[LABEL=]NAME[:knob=value,...]`."""
    if isinstance(text, BotChoice):
        return text
    if not isinstance(text, str):
        raise InputError(f"a bot is given as text, [LABEL=]NAME[:knob=value], not {quoted(text)}")
    head, _, tail = text.partition(":")
    label, is_labelled, name = head.rpartition("=")
    label = (label if is_labelled else text).strip()
    if not (0 < len(label) <= LONGEST_LABEL and label.isprintable()):
        raise InputError(f"a bot must look like [LABEL=]NAME[:knob=value], not {quoted(text)}")
    bot = find_bot(game, name)
    knobs: list[tuple[str, str]] = []
    for part in filter(str.strip, tail.split(",")):
        if knobs and plain(knobs[-1][0]) == NEVER and "=" not in part:  # As in "Hag, the Elder".
            knobs[-1] = NEVER, f"{knobs[-1][1]},{part}"
        else:
            knobs.append(assignment(part, "a knob", "knob=value"))
    refuse_repeats([knob for knob, _ in knobs], "knob")
    return BotChoice(label=label, name=bot.name, knobs=knob_values(game, bot, dict(knobs)))


def players_of(game: Game, choices: Iterable[BotChoice]) -> list[Player]:
    known = bots_of(game)
    return [player_of(game, known[bot.name], bot.knobs, bot.weights) for bot in choices]


def knob_values(game: Game, bot: Bot, typed: Mapping[str, object]) -> dict[str, Scalar]:
    """Give the checked value of every declared knob, and of `never` if it was typed."""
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
    parts, known = str(typed).strip().split("+"), set(map(plain, kinds))
    # The items depend on the rules, so their names are checked with those.
    items = [part for part in parts if plain(part) not in known and game.items is not no_names]
    where = f"in {game.name}"
    named = {find(part, kinds, "kind of move", where) for part in parts if part not in items}
    return "+".join([*(kind for kind in kinds if kind in named), *items])


def rollout_of(game: Game, typed: object) -> str:
    bot = find_bot(game, str(typed))
    if bot.name == DEFAULT and (searches(bot) or learns(bot)):
        return "random"
    if searches(bot):
        raise InputError(f"a rollout bot must be quick, and {quoted(bot.name)} is itself a search")
    return bot.name


def learner_in(game: Game, bot: BotChoice) -> BotChoice | None:
    """Give the bot if it learns, or its rollout bot if that does."""
    code = find_bot(game, bot.name)
    if searches(code):
        return learner_in(game, bot_choice(game, bot.knobs[ROLLOUT]))
    return bot if learns(code) else None


def written_default(game: Game) -> Bot | None:
    """Give the game's own default bot, if somebody has written one."""
    bot = find_bot(game, DEFAULT)
    return None if learns(bot) or searches(bot) else bot


def has_ban(bot: BotChoice) -> bool:
    return NEVER in bot.knobs


def builds_for(bots: Iterable[BotChoice]) -> list[BotChoice]:
    """Give one bot for each different piece of code that these bots need built."""
    return list({(bot.name, str(bot.knobs.get(ROLLOUT))): bot for bot in bots}.values())


def player_of(game: Game, bot: Bot, values: Mapping[str, Scalar], weights: str = "") -> Player:
    banned, kinds = str(values.get(NEVER, "")).split("+"), names_of(game.kinds)
    never = tuple(kind for name, kind in kinds.items() if name in banned)
    items = "+".join(name for name in banned if name not in kinds)
    never_items = (items,) * (items not in ("", NOTHING))
    player = Player(bot, filled(bot.knobs, values), never, never_items=never_items)

    def helper(bot: Bot, weights: str) -> Player:
        return player_of(game, bot, knob_values(game, bot, {}), weights)

    if searches(bot):
        return player._replace(rollout=helper(find_bot(game, str(values[ROLLOUT])), weights))
    if learns(bot) and (base := written_default(game)):
        player = player._replace(base=helper(base, ""))
    return player._replace(brain=weights_cache.brain_for(weights, game)) if weights else player
