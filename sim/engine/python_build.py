"""The Python build: the play loop and the search, on a game's own Python objects.

It is the reference, with which the compiled build must agree.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any

from sim.engine import loop, referee, rollout_bot, rows, secret_choices
from sim.engine.bridge import PythonBridge
from sim.engine.handicap import NOT_NUDGED
from sim.engine.lineup import (
    OUTSIDER,
    Links,
    Player,
    handicap_of,
    has_copies,
    is_witness,
    learns,
    linked_knobs,
    records_of,
    searches,
    words_of,
)
from sim.engine.python_calls import CheckedCalls
from sim.engine.rollout_bot import INSTINCT
from sim.engine.watchdog import python_watched
from sim.jit import hooks
from sim.jit.link import Linker
from sim.kernel.game import Bot, Function, Game
from sim.records.frozen import frozen
from sim.records.operations import clear, copy_record
from sim.records.packing import blank, packed, renew, slot_in, unpack
from sim.records.slots import slot_of
from sim.stats.copies import copy_for


def python_rules(game: Game, rules: Any) -> Any:
    """Make frozen Python objects of the rules, from an array of one NumPy record."""
    slot = slot_of(game.rules)
    return frozen(unpack(slot, rules.tobytes()), slot)


def reset_notes(memory: Any, copy: int) -> None:
    memory.notes.copy, memory.notes.outlook = copy, 0


def take_words(knobs: Any) -> None:
    knobs.words = words_of(packed(knobs.state)).tolist()


class PythonBuild:
    """Plays as Python, for one thread at a time. A bot's address is its place among `bots`."""

    def __init__(
        self,
        game: Game,
        players: Sequence[Player],
        stop: Any,
        *,
        parts: CheckedCalls | None = None,
    ) -> None:
        self.game, self.stop, self.records = game, stop, records_of(game, players)
        self.bots = [bot for bot in self.records if bot is not OUTSIDER.bot]
        self.parts = parts or CheckedCalls(game, [bot.choose for bot in self.bots])
        verbatim: dict[Any, Any] = {
            **self.parts.hooks,
            hooks.call_bot: self.call_bot,
            clear: renew,
            loop.seat_bots: self.seat_bots,
            referee.copy_knobs: self.copy_knobs,
            loop.recall_knobs: self.recall_knobs,
            loop.keep_knobs: self.keep_knobs,
            rollout_bot.outlook_in: lambda memory: memory.notes.outlook,
            rollout_bot.reset_notes: reset_notes,
            secret_choices.take_words: take_words,
            secret_choices.try_replay: self.try_replay,
        }
        self.link = Linker({}, verbatim).link
        self.calls = [self.caller(bot) for bot in self.bots]
        self.searches: dict[tuple[Bot, int, int], Any] = {}  # Their workspaces are slow to make.
        self.play = blank(loop.play_record(game))
        self.players: Sequence[Player] = players
        self.seated: list[Player] = []

    def caller(self, bot: Bot) -> Function:
        if searches(bot) or learns(bot):
            return self.link(bot.choose)  # type: ignore[no-any-return]
        return self.parts.checked_bot(bot.choose, bot.knobs)

    def call_bot(self, address: int, *arguments: Any) -> Any:
        if address < len(self.calls):
            return self.calls[address](*arguments)
        return self.bridge.choose(address, *arguments)  # The learner is always compiled.

    def try_replay(self, rules: Any, knobs: Any, me: int, rewind: int, *others: Any) -> Any:
        """Replay, and forgive a game whose redeal was written only for the seat to move."""
        try:
            return self.replay(rules, knobs, me, rewind, *others)
        except Exception:
            if rewind != secret_choices.Rewind.REDEALT:
                raise
            renew(knobs.state)
            renew(knobs.seen)
            return False

    @cached_property
    def replay(self) -> Any:
        return self.link(secret_choices.replay)

    @cached_property
    def bridge(self) -> PythonBridge:
        return PythonBridge(self.game)

    @cached_property
    def links(self) -> Links:
        has_learner = any(map(learns, self.bots))
        bridge = self.bridge.address if has_learner else 0
        return Links(self.game, self.address_of, self.stop, bridge)

    def address_of(self, bot: Bot) -> int:
        return loop.OUTSIDE if bot is OUTSIDER.bot else self.bots.index(bot)

    def seat_bots(
        self, play: Any, line_up: loop.LineUp, index: int, knobs: list[Any], game: int
    ) -> None:
        self.seated = [self.players[bot] for bot in line_up.seating[index]]
        play.has_witness = any(is_witness(self.game, player) for player in self.seated)
        for number, (seat, player) in enumerate(zip(play.seats, self.seated, strict=False)):
            seat.bot, seat.overruled = self.address_of(player.bot), 0
            seat.displaced = NOT_NUDGED
            seat.is_witness = is_witness(self.game, player)
            if seat.handicap.is_set or player.has_handicap:
                seat.handicap = handicap_of(player)
            knobs[number] = self.knobs_of(player, number)
            if has_copies(player):
                knobs[number].notes.copy = int(copy_for(game))

    def seat_in_order(self, game: int = 0) -> list[Any]:
        """Give each of the players its own seat, and give their knobs and a place for a copy."""
        seats = len(self.players)
        knobs = [None] * (seats + 1)
        self.seat_bots(self.play, loop.LineUp(seating=[range(seats)]), 0, knobs, game)
        return knobs

    def knobs_of(self, player: Player, seat: int) -> Any:
        """Make a player's knobs as Python objects, with a blank memory."""
        knobs = unpack(slot_of(player.bot.knobs), player.knobs.tobytes())
        if learns(player.bot):
            learner = blank(self.records[player.bot])
            vars(learner).update(vars(knobs) | linked_knobs(player, self.links))
            learner.base = self.knobs_of(player.base, seat) if player.base else learner.base
            return learner
        if not (rollout := player.rollout):
            return knobs
        if (key := (player.bot, seat, len(self.seated))) not in self.searches:
            self.searches[key] = blank(self.records[player.bot])
        search = self.searches[key]
        vars(search).update(vars(knobs) | linked_knobs(player, self.links))
        search.memories = [self.knobs_of(rollout, seat) for _ in search.memories]
        return search

    def memories_of(self, knobs: Any, seat: int) -> list[tuple[Any, int]]:
        """List the records that a seat's bot keeps, each with its first word in compiled knobs."""
        return self.memories_in(knobs, self.seated[seat], 0)

    def memories_in(self, knobs: Any, player: Player, first: int) -> list[tuple[Any, int]]:
        places = slot_of(self.records[player.bot]).places
        if player.rollout:
            start, memories = places["memories"]
            instinct = start + INSTINCT * memories.inner[0].words
            rollout = self.memories_in(knobs.memories[INSTINCT], player.rollout, instinct)
            kept = "notes", "rest", "past", "anchor"
            return [*((getattr(knobs, name), places[name][0]) for name in kept), *rollout]
        if learns(player.bot):  # Its other fields are addresses, which differ between builds.
            return [(knobs.notes, first), (knobs.base, first + places["base"][0])]
        return [(knobs, first)]

    def recall_knobs(self, knobs: list[Any], seat: int, kept: Any, _: int = 0) -> None:
        for memory, first in self.memories_of(knobs[seat], seat):
            copy_record(memory, unpack(slot_in(memory), kept[first:]))

    def keep_knobs(self, knobs: list[Any], seat: int, kept: Any, _: int = 0) -> None:
        for memory, first in self.memories_of(knobs[seat], seat):
            words = words_of(packed(memory))
            kept[first : first + len(words)] = words

    def copy_knobs(self, knobs: list[Any], spare: int, mover: int, _: int) -> None:
        knobs[spare] = self.knobs_of(self.seated[mover], spare)
        pairs = (self.memories_of(knobs[seat], mover) for seat in (spare, mover))
        for (target, _), (source, _) in zip(*pairs, strict=True):
            copy_record(target, source)

    def play_games(
        self, job: Any, rules: Any, players: Sequence[Player], seating: Any, out: rows.Rows
    ) -> None:
        """Play into the job and rows that a compiled build takes. `rules` are Python objects."""
        self.players, play, parts = players, self.play, self.parts
        renew(play.luck)  # An earlier table may have had more seats.
        line_up = loop.LineUp(seating=seating)
        knobs = [None] * (rules.players + 1)  # And the referee's copy.
        play_game, write_game = self.link(loop.play_game), self.link(loop.write_game)
        try:
            with self.watched():
                for index in range(len(seating)):
                    if self.stop[0]:
                        return
                    play_game(play, rules, job[0], line_up, index, knobs, out)
                    parts.fit([(play.state, parts.state, "state")], 0, True)
                    if job[0].traced and self.game.watch:
                        parts.fit([(play.trace, parts.trace, "trace")], rules.players, True)
                    write_game(play, rules, job[0], index, out)
        except BaseException:  # A game that fails may leave its objects in any state.
            self.play, self.searches = blank(loop.play_record(self.game)), {}
            raise

    def watched(self) -> AbstractContextManager[None]:
        return python_watched(lambda: self.parts.calls)
