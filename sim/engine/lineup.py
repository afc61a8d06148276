"""The bots at a table, with their knobs, in the form in which the play loop takes them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.engine.bridge import Brain, Learned, learner_record
from sim.engine.handicap import ANYTHING, Handicap
from sim.engine.loop import LineUp
from sim.engine.mcts import Search, search_record
from sim.errors import PlayError, find, plain
from sim.kernel.game import Bot, Game, Nothing
from sim.records.declarations import names_of
from sim.records.operations import as_numpy, copy_record, new
from sim.records.packing import blank
from sim.records.slots import slot_of
from sim.system.origins import is_shipped

WORD_BYTES, FEWEST_ROLLOUT_WORDS = 8, 256


class Nudge(NamedTuple):
    """Has a seat take each of some items once. `Handicap` explains the fields."""

    owed: tuple[int, ...] = ()
    eagerness: float = 0.0
    in_place_of: int = ANYTHING


class Player(NamedTuple):
    bot: Bot
    knobs: Any  # An array of one record.
    never: tuple[int, ...] = ()  # Kinds of move.
    slips: float = 0.0
    rollout: "Player | None" = None  # The bot that plays a search's imagined games.
    base: "Player | None" = None  # The bot that a learned one starts from.
    brain: Brain | None = None  # A learned bot's weights.
    never_items: tuple[str, ...] = ()
    nudge: Nudge = Nudge()
    items: tuple[str, ...] = ()  # Those of the game, and the kinds of move that name one, which
    taken_by: int = 0  # `knowing_items` fills in.

    @property
    def has_handicap(self) -> bool:
        return bool(self.never or self.slips or self.never_items or self.nudge.owed)


class Links(NamedTuple):
    """How one build's searches and learned bots reach the other things that they need."""

    game: Game
    address_of: Callable[[Bot], int]
    stop: Any
    bridge: int


def outside() -> None:
    """Stand in for a bot in a seat whose moves come from Python."""


OUTSIDER = Player(Bot(outside), new(Nothing))


def searches(bot: Bot) -> bool:
    return issubclass(bot.knobs, Search)


def learns(bot: Bot) -> bool:
    return issubclass(bot.knobs, Learned)


def has_copies(player: Player) -> bool:
    return learns((player.rollout or player).bot)


def is_witness(game: Game, player: Player) -> bool:
    """Tell whether a player must be told of every move, to notice secret choices."""
    return bool(player.rollout and game.redeal)


def is_random(bot: Bot) -> bool:
    return bot.name == "random" and bot.game is None and is_shipped(bot.choose)


def taking_kinds(game: Game) -> int:
    return sum(1 << kind for kind in set(game.taken_by))


def knowing_items(game: Game, rules: Any, players: Sequence[Player]) -> list[Player]:
    """Tell the players what the items are under these rules. A ban on an unknown one raises."""
    if not any(player.never_items or player.nudge.owed for player in players):
        return list(players)
    items, where = tuple(map(str, game.items(rules[0]))), f"in {game.name}"
    kinds = list(names_of(game.kinds))

    def knowing(player: Player) -> Player:
        if set(player.never_items) <= set(items):
            return player._replace(items=items, taken_by=taking_kinds(game))
        names = (part for text in player.never_items for part in parts_of(text, items))
        banned = tuple(
            find(name, [*kinds, *items], "kind of move or item", where) for name in names
        )
        return player._replace(never_items=banned, items=items, taken_by=taking_kinds(game))

    return list(map(knowing, players))


def parts_of(text: str, items: Sequence[str]) -> list[str]:
    """Split names that are joined by +, which may also stand within a name."""
    pieces, known = text.split("+"), set(map(plain, items))
    ends = range(len(pieces), 0, -1)
    end = next((end for end in ends if plain("+".join(pieces[:end])) in known), 1)
    rest = parts_of("+".join(pieces[end:]), items) if pieces[end:] else []
    return ["+".join(pieces[:end]), *rest]


def with_helpers(players: Sequence[Player]) -> Iterator[Player]:
    """Give each player, and then the rollout bot or base bot that it calls."""
    for player in players:
        yield player
        yield from with_helpers(list(filter(None, (player.rollout, player.base))))


def record_of(player: Player) -> type:
    """Give the class of the knobs of any bot but a search."""
    knobs = player.bot.knobs
    base = player.base.bot.knobs if player.base else Nothing
    return learner_record(knobs, base) if learns(player.bot) else knobs


def records_of(game: Game, players: Sequence[Player], state: type | None = None) -> dict[Bot, type]:
    """Give the class of each bot's knobs. Most rollout bots fit one size, and so share a build."""
    sizes = [slot_of(record_of(player.rollout)).words for player in players if player.rollout]
    words, seats = max([FEWEST_ROLLOUT_WORDS, *sizes]), game.players[1]
    return {
        player.bot: search_record(player.bot.knobs, state or game.state, words, seats)
        if player.rollout
        else record_of(player)
        for player in with_helpers(players)
    }


def line_up_of(players: Sequence[Player], records: Mapping[Bot, type], links: Links) -> LineUp:
    """Pack the players for the compiled loop. The caller adds the seating."""
    handicaps, knobs = new(Handicap, len(players)), []
    for handicap, player in zip(handicaps, players, strict=True):
        copy_record(handicap, handicap_of(player))
        knobs.append(knob_words(player, records, links))
    lengths = np.array([len(words) for words in knobs], np.int64)
    padded = np.array([np.pad(words, (0, lengths.max() - len(words))) for words in knobs])
    bots = np.array([links.address_of(player.bot) for player in players], np.int64)
    copies = np.array([has_copies(player) for player in players])
    witnesses = np.array([is_witness(links.game, player) for player in players])
    randoms = np.array([is_random(player.bot) and not player.has_handicap for player in players])
    return LineUp(bots, padded, lengths, handicaps, copies, witnesses, randoms)


def knob_words(player: Player, records: Mapping[Bot, type], links: Links) -> Any:
    """Give a player's knobs as a game begins. A search's workspace is left out."""
    if not (player.rollout or learns(player.bot)):
        return words_of(player.knobs)
    knobs = new(records[player.bot])
    words = words_of(knobs)
    words[: len(words_of(player.knobs))] = words_of(player.knobs)
    for name, value in linked_knobs(player, links).items():
        knobs[name] = as_numpy(value) if name == "handicap" else value
    if player.base:
        knobs["base"] = player.base.knobs
    if not player.rollout:
        return words
    rollout = knob_words(player.rollout, records, links)
    knobs[0].memories[:, : len(rollout)] = rollout
    return words[: knobs.dtype.fields["workspace"][1] // WORD_BYTES]


def words_of(record: Any) -> Any:
    return np.frombuffer(record, np.int64)


def handicap_of(player: Player) -> Any:
    handicap = blank(Handicap)
    handicap.is_set, handicap.slips = player.has_handicap, player.slips
    for kind in player.never:
        handicap.never[kind] = True
    handicap.items.count, handicap.items.kinds = len(player.items), player.taken_by
    handicap.bans_items = bool(player.never_items)
    for name in player.never_items:
        handicap.banned[player.items.index(name)] = True
    owed, handicap.eagerness, handicap.in_place_of = player.nudge
    for item in owed:
        handicap.owed[item] = True
    return handicap


def linked_knobs(player: Player, links: Links) -> dict[str, Any]:
    """Give the fields of a search's or a learned bot's knobs that the engine fills in."""
    if player.rollout:
        return {
            "rollout_bot": links.address_of(player.rollout.bot),
            "rollout_words": slot_of(record_of(player.rollout)).words,
            "is_random": is_random(player.rollout.bot),
            "is_learned": learns(player.rollout.bot),
            "hides": links.game.redeal is not None,
            "seeks_points": links.game.goal == "points",
            "stop": links.stop.ctypes.data,
            "handicap": handicap_of(player),
        }
    if player.brain is None:
        raise PlayError(f"{player.bot.name} cannot play before it has been trained")
    return {
        "chooser": player.brain.chooser,
        "models": [model.ctypes.data for model in player.brain.models],
        "bridge": links.bridge,
        "has_base": player.base is not None,
        "base_bot": links.address_of(player.base.bot) if player.base else 0,
    }
