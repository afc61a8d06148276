"""The bots at a table, with their knobs, in the form in which the play loop takes them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.engine.loop import Handicap, LineUp
from sim.engine.mcts import Search, search_record
from sim.kernel.game import Bot, Game, Nothing
from sim.records.operations import copy_record, new
from sim.records.packing import blank
from sim.system.origins import is_shipped

WORD_BYTES, FEWEST_ROLLOUT_WORDS = 8, 256


class Player(NamedTuple):
    bot: Bot
    knobs: Any  # An array of one record.
    never: tuple[int, ...] = ()  # Kinds of move.
    slips: float = 0.0
    rollout: "Player | None" = None  # The bot that plays a search's imagined games.


def outside() -> None:
    """Stand in for a bot in a seat whose moves come from Python."""


OUTSIDER = Player(Bot(outside), new(Nothing))


def searches(bot: Bot) -> bool:
    return issubclass(bot.knobs, Search)


def is_random(bot: Bot) -> bool:
    return bot.name == "random" and bot.game is None and is_shipped(bot.choose)


def with_rollouts(players: Sequence[Player]) -> Iterator[Player]:
    for player in players:
        yield from filter(None, (player, player.rollout))


def records_of(game: Game, players: Sequence[Player]) -> dict[Bot, type]:
    """Give the class of each bot's knobs. Most rollout bots fit one size, and so share a build."""
    sizes = [len(words_of(player.rollout.knobs)) for player in players if player.rollout]
    words, seats = max([FEWEST_ROLLOUT_WORDS, *sizes]), game.players[1]
    return {
        bot: search_record(bot.knobs, game.state, words, seats) if searches(bot) else bot.knobs
        for bot in (player.bot for player in with_rollouts(players))
    }


def line_up_of(
    players: Sequence[Player], records: Mapping[Bot, type], addresses: Mapping[Bot, int], stop: Any
) -> LineUp:
    """Pack the players for the compiled loop. The caller adds the seating."""
    handicaps, knobs = new(Handicap, len(players)), []
    for index, player in enumerate(players):
        copy_record(handicaps[index], handicap_of(player))
        words = words_of(player.knobs)
        if player.rollout:
            search, rollout = new(records[player.bot]), words_of(player.rollout.knobs)
            words_of(search)[: len(words)] = words
            for name, value in search_settings(player, addresses.__getitem__, stop).items():
                search[name] = handicaps[index] if name == "handicap" else value
            search[0].memories[:, : len(rollout)] = rollout
            words = words_of(search)[: search.dtype.fields["workspace"][1] // WORD_BYTES]
        knobs.append(words)
    lengths = np.array([len(words) for words in knobs], np.int64)
    padded = np.array([np.pad(words, (0, lengths.max() - len(words))) for words in knobs])
    bots = np.array([addresses[player.bot] for player in players], np.int64)
    return LineUp(bots, padded, lengths, handicaps, None)


def words_of(record: Any) -> Any:
    return np.frombuffer(record, np.int64)


def handicap_of(player: Player) -> Any:
    handicap = blank(Handicap)
    handicap.is_set, handicap.slips = bool(player.never or player.slips), player.slips
    for kind in player.never:
        handicap.never[kind] = True
    return handicap


def search_settings(player: Player, address_of: Callable[[Bot], int], stop: Any) -> dict[str, Any]:
    """Give the fields of a search's knobs that the engine fills in, and not the user."""
    assert player.rollout
    return {
        "rollout_bot": address_of(player.rollout.bot),
        "rollout_words": len(words_of(player.rollout.knobs)),
        "is_random": is_random(player.rollout.bot),
        "stop": stop.ctypes.data,
        "handicap": handicap_of(player),
    }
