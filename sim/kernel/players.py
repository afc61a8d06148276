"""Bots with their knobs, and the form in which the play loop takes them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from sim.kernel.game import Bot, Game, Nothing
from sim.kernel.handicaps import Handicap
from sim.kernel.loop import LineUp
from sim.kernel.origins import is_shipped
from sim.kernel.records import layout, new
from sim.kernel.search.records import Search, search_record

WORD_BYTES, FEWEST_ROLLOUT_WORDS = 8, 256


class Player(NamedTuple):
    bot: Bot
    knobs: Any  # An array of one record.
    never: tuple[int, ...] = ()  # Kinds of move.
    slips: float = 0.0
    rollout: "Player | None" = None  # A search's.


def outside() -> None:
    """In the place of a bot, where Python gives a seat's moves."""


OUTSIDER = Player(Bot(outside), new(Nothing))


def searches(bot: Bot) -> bool:
    return issubclass(bot.knobs, Search)


def is_random(bot: Bot) -> bool:
    return bot.name == "random" and bot.game is None and is_shipped(bot.choose)


def with_rollouts(players: Sequence[Player]) -> Iterator[Player]:
    for player in players:
        yield from filter(None, (player, player.rollout))


def records_of(game: Game, players: Sequence[Player]) -> dict[Bot, type]:
    """What each bot takes as its knobs. Most rollout bots fit one size, and so share a build."""
    sizes = [len(words_of(player.rollout.knobs)) for player in players if player.rollout]
    words, seats = max([FEWEST_ROLLOUT_WORDS, *sizes]), game.players[1]
    return {
        bot: search_record(bot.knobs, game.state, words, seats) if searches(bot) else bot.knobs
        for bot in (player.bot for player in with_rollouts(players))
    }


def line_up_of(
    players: Sequence[Player], records: Mapping[Bot, type], addresses: Mapping[Bot, int], stop: Any
) -> LineUp:
    """With no seating yet."""
    handicaps, knobs = new(Handicap, len(players)), []
    for index, player in enumerate(players):
        handicaps[index].is_set = bool(player.never or player.slips)
        handicaps[index].slips = player.slips
        handicaps[index].never[list(player.never)] = True
        words = words_of(player.knobs)
        if player.rollout:
            search, rollout = new(records[player.bot]), words_of(player.rollout.knobs)
            words_of(search)[: len(words)] = words
            search["rollout_bot"], search["stop"] = addresses[player.rollout.bot], stop.ctypes.data
            search["rollout_words"], search["handicap"] = len(rollout), handicaps[index]
            search["is_random"] = is_random(player.rollout.bot)
            search[0].minds[:, : len(rollout)] = rollout
            words = words_of(search)[: search.dtype.fields["room"][1] // WORD_BYTES]
        knobs.append(words)
    lengths = np.array([len(words) for words in knobs], np.int64)
    padded = np.array([np.pad(words, (0, lengths.max() - len(words))) for words in knobs])
    bots = np.array([addresses[player.bot] for player in players], np.int64)
    return LineUp(bots, padded, lengths, handicaps, None)


def words_of(record: Any) -> Any:
    return np.frombuffer(record, np.int64)


def widest(players: Sequence[Player], records: Mapping[Bot, type]) -> int:
    """The words that a seat's knobs may need."""
    return max(layout(records[player.bot]).itemsize for player in players) // WORD_BYTES
