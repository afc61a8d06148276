"""What a seat cannot see, as found by redealing the positions of some random games."""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any, NamedTuple

from sim.config.schema import HiddenInfo
from sim.engine.match import code_of
from sim.engine.python_build import python_rules
from sim.engine.python_calls import CheckedCalls, hooked
from sim.engine.watchdog import python_watched
from sim.jit import hooks
from sim.jit.link import code_hash, values_read_by
from sim.kernel.chance import Luck, Rng, below, keyed, shuffle, start
from sim.kernel.game import GAME_OVER, Game
from sim.kernel.moves import Moves
from sim.plugins.registry import is_shipped_game
from sim.records.packing import blank, copied, pack
from sim.records.slots import ListSlot, RecordSlot, Slot, widened
from sim.system import cache

MOVES, MOST_GAMES, POSITIONS, REDEALS = 600, 20, 80, 2
OWN, RIVAL, ANY_SEAT = "[own]", "[rival]", "[seat]"
SHORTEST_CUT = 3  # A shorter pile could match part of a shuffled one by chance.
MOST_NAMED = 12


class Field(NamedTuple):
    path: str
    value: Any
    slot: Slot


def fields_in(value: Any, slot: Slot, path: str, seat: int, players: int) -> Iterator[Field]:
    """Yield a state's fields, going into records and lists with a fixed place for each item."""
    if isinstance(slot, RecordSlot):
        for name, item in zip(slot.names, slot.items, strict=True):
            yield from fields_in(getattr(value, name), item, f"{path}.{name}", seat, players)
    elif isinstance(slot, ListSlot) and slot.is_per_seat:
        for other in range(players):
            whose = OWN if other == seat else RIVAL
            yield from fields_in(value[other], slot.item, path + whose, seat, players)
    elif isinstance(slot, ListSlot) and not slot.is_pile and not slot.item.is_value:
        for item in value:
            yield from fields_in(item, slot.item, f"{path}[]", seat, players)
    else:
        yield Field(path[1:], value, slot)


def any_seats(path: str) -> str:
    return path.replace(OWN, ANY_SEAT).replace(RIVAL, ANY_SEAT)


class Survey:
    def __init__(self, game: Game, rules: Any) -> None:
        self.game, self.rules, self.parts = game, python_rules(game, rules), CheckedCalls(game, [])
        self.shuffles = shuffle in values_read_by(hooks.parts_of(game).values(), game.records)
        self.changed: dict[str, bool] = {}  # Whether in more than its order.
        self.orderable: dict[str, None] = {}  # Piles that have been seen with two unlike cards.
        self.shuffled, self.dealt = set[str](), set[str]()
        self.rng = blank(Rng)
        start(self.rng, 0)

    def fields(self, state: Any) -> list[Field]:
        return list(fields_in(state, self.parts.state, "", state.to_move, self.rules.players))

    def play(self, number: int, most: int) -> list[Any]:
        """Play a random game, and give up to `most` of its positions."""
        state, moves, call = blank(self.game.state), blank(Moves), self.parts.hooks
        luck, positions = blank(widened(Luck, self.game.players[1])), list[Any]()
        for stream, rng in enumerate([luck.table, *luck.seat]):
            start(rng, keyed(number, stream))
        state.round = 1
        with self.noting_shuffles(state):
            call[hooks.setup](state, self.rules, luck)
        while state.to_move != GAME_OVER and len(positions) < most:
            positions.append(copied(state, self.parts.state))
            moves.count = 0
            call[hooks.list_moves](state, self.rules, moves)
            with self.noting_shuffles(state):
                move = moves.move[below(self.rng, moves.count)]
                call[hooks.play_move](state, self.rules, move, luck)
        return positions

    @contextmanager
    def noting_shuffles(self, state: Any) -> Iterator[None]:
        piles: list[tuple[Any, list[Any]]] = []

        def watch(frame: FrameType, event: str, _: object) -> None:
            if event == "return" and frame.f_code is shuffle.__code__:
                piles.append((frame.f_locals["pile"], list(frame.f_locals["pile"])))

        with hooked(watch if self.shuffles else sys.getprofile(), sys.getprofile, sys.setprofile):
            yield
        fields = (
            [field for field in self.fields(state) if isinstance(field.value, list)]
            if piles
            else []
        )
        for pile, cards in piles:
            kept = {any_seats(field.path) for field in fields if field.value is pile}
            self.shuffled |= kept
            if not kept:
                self.dealt |= {
                    any_seats(field.path) for field in fields if is_cut_from(cards, field.value)
                }

    def redeal(self, state: Any) -> None:
        world = copied(state, self.parts.state)
        self.parts.hooks[hooks.redeal](world, self.rules, state.to_move, self.rng)
        for (path, real, slot), other in zip(self.fields(state), self.fields(world), strict=True):
            is_list = isinstance(slot, ListSlot)
            cards = [words_in(value, slot) for value in (real, other.value)]
            if is_list and len(set(cards[0])) > 1:
                self.orderable[path] = None
            if cards[0] != cards[1]:
                is_order = getattr(slot, "is_pile", False) and sorted(cards[0]) == sorted(cards[1])
                self.changed[path] = self.changed.get(path, False) or not is_order

    def findings(self) -> HiddenInfo:
        still = self.dealt - set(map(any_seats, self.changed))
        in_order = [
            p
            for p in self.orderable
            if p not in self.changed and any_seats(p) in self.shuffled | still
        ]
        whole = [path for path, is_whole in self.changed.items() if is_whole]
        orders = [path for path in self.changed if path not in whole]
        return HiddenInfo(
            fields=merged(whole), orders=merged(orders), left_in_order=merged(in_order)
        )


def words_in(value: Any, slot: Slot) -> list[bytes]:
    if isinstance(slot, ListSlot):
        return [pack(slot.item, item) for item in value]
    return [pack(slot, value)]


def is_cut_from(cards: list[Any], pile: list[Any]) -> bool:
    places = range(len(cards) - len(pile) + 1) if len(pile) >= SHORTEST_CUT else ()
    return any(cards[at : at + len(pile)] == pile for at in places)


def merged(paths: list[str]) -> list[str]:
    """Merge the paths of a seat's own field and of a rival's into one, where both are listed."""
    both = {
        path for path in paths if {path.replace(OWN, RIVAL), path.replace(RIVAL, OWN)} <= set(paths)
    }
    return sorted({any_seats(path) if path in both else path for path in paths})


def hidden_in(game: Game, rules: Any) -> HiddenInfo:
    survey, positions = Survey(game, rules), list[Any]()
    if game.redeal is None and not survey.shuffles:
        return survey.findings()
    with python_watched(lambda: survey.parts.calls):
        for number in range(MOST_GAMES):
            if len(positions) < MOVES:
                positions += survey.play(number, MOVES - len(positions))
        for _ in range(POSITIONS if positions else 0):
            position = positions[below(survey.rng, len(positions))]
            for _ in range(REDEALS):
                survey.redeal(position)
    return survey.findings()


def hidden_info(game: Game, rules: Any) -> HiddenInfo | None:
    """Find what a seat cannot see. Give None if the game fails, which its check will report."""
    if game.redeal is None and is_shipped_game(game):
        return HiddenInfo(fields=[], orders=[], left_in_order=[])
    code = code_of(game, []) + code_hash(hooks.redeal, hooks.parts_of(game))
    digest = hashlib.sha256(code.encode() + rules.tobytes()).hexdigest()
    if stored := cache.read(key := f"hidden-info-{digest[:24]}"):
        return HiddenInfo.model_validate_json(stored)
    with suppress(Exception, SystemExit):
        hidden = hidden_in(game, rules)
        with cache.lock(key):
            cache.write(key, hidden.model_dump_json().encode())
        return hidden
    return None


# The findings in words.


def hidden_in_words(hidden: HiddenInfo) -> str:
    unseen = [*hidden.fields, *(f"the order of {path}" for path in hidden.orders)]
    return f"A seat cannot see {some_of(unseen)}." if unseen else "Nothing is hidden from any seat."


def open_piles_in_words(hidden: HiddenInfo) -> list[str]:
    return [
        f"{path} is shuffled, but redeal leaves it in order, so a bot could read it. Unless it "
        "lies face up, give it to shuffle_together in redeal."
        for path in hidden.left_in_order
    ]


def some_of(names: list[str]) -> str:
    more = [f"{len(names) - MOST_NAMED} more"] * (len(names) > MOST_NAMED)
    *first, last = [*names[:MOST_NAMED], *more]
    return f"{', '.join(first)} or {last}" if first else last
