"""Turns any state record into the network's inputs, from its declarations and a sample of games.

A *part* is one number that a seat can read, named by its path, with seats counted from that seat:
`players[+1].coins`. A *channel* reads a part, or some bits of one. Parts keep their names when a
game is edited, so its weights can be carried over.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from sim.errors import InputError
from sim.kernel.game import Game
from sim.learning.model import (
    CHANNEL_ROWS,
    FIRST_DERIVED,
    LAST_KIND,
    LEADS,
    MOST_CHANNELS,
    MOST_DERIVED,
    MOST_ROWS,
    MOST_WORDS,
    NAME_PLACES,
    POINTS,
    VIEWER,
    Derivation,
    Reading,
)
from sim.records.slots import (
    MOST_SEATS,
    Fields,
    ListSlot,
    MapSlot,
    OptionSlot,
    Scalar,
    Slot,
    is_enum,
    slot_of,
)

KNOTS, MOST_KNOTS = (
    24,
    512,
)  # Over the usual range of a part; and on either side of its usual value.
PACKED = 4000  # A part with a wider range is also read four bits at a time.
MOST_NAMES, MOST_COUNTED = 255, 128  # Names in a game; and numbers that a pile's items range over.
PLACES_READ, WORDS_READ = 4, 4  # Of a pile's first items; and of each item.
MOST_ALIKE = 7  # Lists of one shape in a record, such as deck, hand and discard, that are added up.
HIDDEN = 0.45  # A part that a redeal changes in more positions than this is only noise.
NUMBER = Scalar(int)


class ChannelSpec(BaseModel):
    model_config = ConfigDict(frozen=True)

    part: str
    reading: Reading = Reading.AMOUNT
    shift: int = Field(default=0, ge=0, le=63)
    mask: int = Field(default=-1, ge=-1, le=15)
    usual: int = Field(ge=-(2**41), le=2**41)
    gap: int = Field(default=1, ge=1, le=2**41)
    below: int = Field(ge=0, le=MOST_KNOTS)
    above: int = Field(ge=0, le=MOST_KNOTS)

    @property
    def rows(self) -> int:
        return 1 + self.above + self.below


class Encoding(BaseModel):
    model_config = ConfigDict(frozen=True)

    players: int = Field(ge=1, le=MOST_SEATS)
    names: list[int] = Field(default=[], max_length=MOST_NAMES)  # The words that stand for them.
    counted: dict[str, tuple[int, int]] = {}  # The lowest and highest value in each kind of pile.
    channels: list[ChannelSpec] = Field(default=[], max_length=MOST_CHANNELS)

    @property
    def rows(self) -> int:
        return CHANNEL_ROWS + sum(channel.rows for channel in self.channels)


class Part(NamedTuple):
    slot: Scalar
    words: list[int]  # Where each viewer finds it.


class PileField(NamedTuple):
    """One word of every item of a pile."""

    kind: str
    pile: int
    step: int
    field: int
    is_name: bool


class Parts:
    """Every part of a game's state, and the rules that derive those that are not its own words."""

    def __init__(self, game: Game, encoding: Encoding) -> None:
        state, self.encoding, self.most_seats = slot_of(game.state), encoding, game.players[1]
        if state.words > MOST_WORDS // 2:
            raise InputError(
                f"the bot learned takes a state of up to {MOST_WORDS // 2:,} numbers, and that of "
                f"{game.name} has {state.words:,}. Declare smaller piles, or use --bot mcts"
            )
        self.state_words, self.all_words = state.words, state.words + FIRST_DERIVED
        self.by_name: dict[str, Part] = {}
        self.derived: list[tuple[int, ...]] = []
        self.piles: list[PileField] = []
        self.walk(state, 0, "", ())
        for seat in range(encoding.players):
            self.add("(points)[{}]", (seat,), state.words + POINTS + seat)
            self.add("(lead)[{}]", (seat,), state.words + LEADS + seat)
        self.add("(viewer)", (), state.words + VIEWER)
        self.add("(last kind)", (), state.words + LAST_KIND, Scalar(game.kinds))

    def add(self, path: str, seats: tuple[int, ...], word: int, slot: Scalar = NUMBER) -> None:
        players = self.encoding.players
        for viewer in range(players):
            name = path.format(*(f"+{(seat - viewer) % players}" for seat in seats))
            self.by_name.setdefault(name, Part(slot, [0] * players)).words[viewer] = word

    def new_words(self, count: int, rules: int = 1) -> int | None:
        """Give the first of some derived words, or None if there is no room for them."""
        if self.all_words + count > MOST_WORDS or len(self.derived) + rules > MOST_DERIVED:
            return None
        self.all_words += count
        return self.all_words - count

    def walk(self, slot: Slot, word: int, path: str, seats: tuple[int, ...]) -> dict[str, int]:
        """Add the parts of one slot. For a list or a pile, give the words that may be added up."""
        if isinstance(slot, Scalar) and slot.kind is not float:
            self.add(path, seats, word, slot)
        elif isinstance(slot, Scalar) and (target := self.new_words(1)):
            self.derived.append((Derivation.SCALE, word, target, 0, 0, 0, 0, 0))
            self.add(path, seats, target)
        elif isinstance(slot, OptionSlot):
            self.add(f"{path}?", seats, word)
            self.walk(slot.item, word + 1, path, seats)
        elif isinstance(slot, MapSlot):
            self.walk(slot.keys, word, f"{path}.keys", seats)
            values = ListSlot(slot.values.item, slot.values.length)
            self.walk(values, word + slot.keys.words + 1, f"{path}.values", seats)
        elif isinstance(slot, Fields):
            self.walk_record(slot, word, path, seats)
        elif isinstance(slot, ListSlot):
            walk = self.walk_pile if slot.is_pile else self.walk_list
            return walk(slot, word, path, seats)
        return {}

    def walk_record(self, slot: Fields, word: int, path: str, seats: tuple[int, ...]) -> None:
        alike = defaultdict(list)
        for name, (gap, item) in slot.places.items():
            inner = f"{path}.{name}".lstrip(".")
            if self.is_per_seat(name, item):
                for seat in range(self.encoding.players):
                    first = word + gap + seat * item.inner[0].words
                    self.walk(item.inner[0], first, inner + "[{}]", (*seats, seat))
            else:
                for key, source in self.walk(item, word + gap, inner, seats).items():
                    alike[key].append(source)
        for key, sources in alike.items():
            if 1 < len(sources) <= MOST_ALIKE and (target := self.new_words(1, len(sources))):
                self.derived += [(Derivation.ADD, one, target, 0, 0, 0, 0, 0) for one in sources]
                self.add(f"{path}.(all {key})", seats, target)

    def is_per_seat(self, name: str, slot: Slot) -> bool:
        """A list counts too if it has a place for each of the most seats, and is named for them."""
        if not isinstance(slot, ListSlot) or slot.is_pile:
            return False
        return slot.is_per_seat or (slot.length == self.most_seats and name in ("players", "seats"))

    def walk_list(self, slot: Any, word: int, path: str, seats: tuple[int, ...]) -> dict[str, int]:
        for place in range(slot.length):
            self.walk(slot.item, word + place * slot.item.words, f"{path}[{place}]", seats)
        places = range(slot.length if slot.item == NUMBER else 0)
        return {f"{place} of {slot.length}": word + place for place in places}

    def walk_pile(self, slot: Any, word: int, path: str, seats: tuple[int, ...]) -> dict[str, int]:
        """Read a pile's size, its first and last items, and how many it holds of each value."""
        self.add(f"{path}.size", seats, word)
        step, counts = slot.item.words, {}
        for field, scalar in list(scalars_in(slot.item, 0))[:WORDS_READ]:
            for place in range(min(slot.length, PLACES_READ)):
                self.add(f"{path}[{place}].{field}", seats, word + 1 + place * step + field, scalar)
            if top := self.new_words(1):
                self.derived.append((Derivation.TOP, word, top, step, field, 0, 0, 0))
                self.add(f"{path}[-1].{field}", seats, top, scalar)
            kind = f"{getattr(slot.item, 'cls', scalar.kind).__name__}.{field}"
            self.piles.append(PileField(kind, word, step, field, scalar.kind is str))
            low, high = self.encoding.counted.get(kind, (0, -1))
            size = min(high - low + 1, MOST_NAMES)
            if size > 0 and (first := self.new_words(size)):
                rule = Derivation.COUNT, word, first, step, field, scalar.kind is str, low, size
                self.derived.append(rule)
                for place in range(size):
                    self.add(f"{path}.({kind}={low + place})", seats, first + place)
                    counts[f"{kind}={low + place}"] = first + place
        return counts


def scalars_in(slot: Slot, word: int) -> Iterator[tuple[int, Scalar]]:
    if isinstance(slot, Scalar) and slot.kind is not float:
        yield word, slot
    elif isinstance(slot, Fields):
        for gap, item in slot.places.values():
            yield from scalars_in(item, word + gap)


def install(model: Any, parts: Parts) -> None:
    """Write an encoding into a model. A channel whose part has gone adds nothing."""
    encoding, row = parts.encoding, CHANNEL_ROWS
    model.players, model.channel_count = encoding.players, len(encoding.channels)
    model.state_words, model.all_words = parts.state_words, parts.all_words
    model.derived_count = len(parts.derived)
    if parts.derived:
        model.derived[: len(parts.derived)] = parts.derived
    for index, spec in enumerate(encoding.channels):
        part = parts.by_name.get(spec.part)
        knots = (spec.below, spec.above) if part else (0, 0)
        model.channels[index] = spec.reading, spec.usual, spec.gap, *knots, row
        model.usual[index], row = spec.usual, row + spec.rows
        for viewer, word in enumerate(part.words if part else ()):
            model.sources[viewer, index] = word, spec.shift, spec.mask, spec.reading
    for number, word in enumerate(encoding.names, 1):
        place = (word * 0x2545F4914F6CDD1D >> 32) % NAME_PLACES
        while model.name_words[place]:
            place = (place + 1) % NAME_PLACES
        model.name_words[place], model.name_numbers[place] = word, number


def with_vocabulary(parts: Parts, states: Any) -> Encoding:
    """Add the names, and the ranges of the piles' items, that a sample of states shows."""
    names, counted = dict.fromkeys(parts.encoding.names), dict(parts.encoding.counted)
    texts = {
        word for part in parts.by_name.values() if part.slot.kind is str for word in part.words
    }
    seen = [states[:, sorted(word for word in texts if word < parts.state_words)].ravel()]
    for pile in parts.piles:
        sizes = states[:, pile.pile]
        items = states[:, pile.pile + 1 + pile.field :: pile.step][:, : sizes.max()]
        values = items[np.arange(items.shape[1]) < sizes[:, None]]
        if pile.is_name:
            seen.append(values)
        elif len(values):
            low, high = counted.get(pile.kind, (values[0], values[0]))
            low, high = int(min(low, values.min())), int(max(high, values.max()))
            counted |= {pile.kind: (low, high)} if high - low < MOST_COUNTED else {}
    names |= dict.fromkeys(word for word in np.unique(np.concatenate(seen)).tolist() if word)
    kept = list(names)[:MOST_NAMES]
    counted |= {pile.kind: (1, len(kept)) for pile in parts.piles if pile.is_name}
    return parts.encoding.model_copy(update={"names": kept, "counted": counted})


def new_channels(parts: Parts, words: Any, changes: Any) -> Iterator[tuple[ChannelSpec, Any]]:
    """Give a channel for all that varies in a sample and is not read yet, with its knots' shares.

    `changes` counts, for each viewer and word of the state, the positions in which it was redealt.
    """
    encoding, viewers = parts.encoding, words[:, parts.state_words + VIEWER]
    rows, count, positions = encoding.rows, len(encoding.channels), np.arange(len(words))
    known = defaultdict(list)
    for spec in encoding.channels:
        known[spec.part].append(spec)
    is_varied = (words != words[0]).any(axis=0)
    for name, part in parts.by_name.items():
        if not is_varied[part.words].any() and len(set(words[0, part.words].tolist())) == 1:
            continue
        is_own = part.words[0] < parts.state_words
        if is_own and changes[range(encoding.players), part.words].sum() > HIDDEN * len(words):
            continue
        values = words[positions, np.array(part.words)[viewers]]
        for spec, read in channels_for(name, part, values, viewers, encoding, known[name]):
            if rows + spec.rows <= MOST_ROWS and count < MOST_CHANNELS:
                rows, count = rows + spec.rows, count + 1
                yield spec, shares_of(spec, read)


def channels_for(
    name: str, part: Part, values: Any, viewers: Any, encoding: Encoding, known: list[ChannelSpec]
) -> Iterator[tuple[ChannelSpec, Any]]:
    players, low, high = encoding.players, int(values.min()), int(values.max())
    views: list[tuple[Reading, int, int, Any]] = []
    if part.slot.kind is str:
        numbers = {word: number for number, word in enumerate(encoding.names, 1)}
        distinct, places = np.unique(values, return_inverse=True)
        named = np.array([numbers.get(word, 0) for word in distinct.tolist()])
        views.append((Reading.NAME, 0, -1, named[places]))
    elif name == "to_move":  # Only a position after a move has another seat than the viewer's.
        views.append((Reading.SEAT, 0, -1, np.arange(len(values)) % (players + 1)))
    elif is_enum(part.slot.kind) and high - low < MOST_COUNTED:
        views.append((Reading.CHOICE, 0, -1, values))
    else:
        views += [(Reading.AMOUNT, 0, -1, values)] * (max(-low, high) < 2**40)
        if high - low > PACKED:
            views += [
                (Reading.AMOUNT, shift, 15, values >> shift & 15) for shift in range(0, 64, 4)
            ]
        elif low >= 0 and high > 62 and high & high + 1 == 0:  # Perhaps a set of bits.
            views += [(Reading.AMOUNT, n, 1, values >> n & 1) for n in range(high.bit_length())]
        if (
            len(set(part.words)) == 1
            and low in (-1, 0)
            and high == players - 1
            and name != "(viewer)"
        ):
            views.append(
                (Reading.SEAT, 0, -1, np.where(values < 0, players, (values - viewers) % players))
            )
    for reading, shift, mask, read in views:
        same = [k for k in known if (k.reading, k.shift, k.mask) == (reading, shift, mask)]
        for knots in knots_for(read, same, reading, mask):
            yield ChannelSpec(part=name, reading=reading, shift=shift, mask=mask, **knots), read


def knots_for(
    values: Any, known: Sequence[ChannelSpec], reading: Reading, mask: int
) -> Iterator[dict[str, int]]:
    """Cover a range with knots. Where channels cover some of it, cover only what lies beyond."""
    ordered = np.sort(values)
    low, high = int(ordered[0]), int(ordered[-1])
    is_amount, rare = reading == Reading.AMOUNT, len(ordered) // 500
    gap = max(math.ceil(int(ordered[-1 - rare] - ordered[rare]) / KNOTS), 1) if is_amount else 1
    spare = 2 * (is_amount and mask == -1 and high - low > 1)  # Good play may go further.

    def knots(distance: int) -> int:
        count = math.ceil(distance / gap)
        return min(
            count + (count // 4 + spare) * bool(spare), 2 * KNOTS if is_amount else MOST_KNOTS
        )

    if not known and low < high:
        distinct, times = np.unique(ordered, return_counts=True)
        usual = int(distinct[times.argmax()])
        below = knots(usual - low) if usual > low else 0
        yield {"usual": usual, "gap": gap, "below": below, "above": knots(high - usual)}
    elif known and (is_amount or reading == Reading.CHOICE):
        if (top := max(spec.usual + spec.gap * spec.above for spec in known)) < ordered[-1 - rare]:
            yield {"usual": top, "gap": gap, "below": 0, "above": knots(high - top)}
        if (bottom := min(spec.usual - spec.gap * spec.below for spec in known)) > ordered[rare]:
            yield {"usual": bottom, "gap": gap, "below": knots(bottom - low), "above": 0}


def shares_of(spec: ChannelSpec, values: Any) -> Any:
    """Give, for each of a channel's rows, the share of these values that reach its knot."""
    distances, times = np.unique(values - spec.usual, return_counts=True)
    shares = [0.0]
    for sign, count in ((1, spec.above), (-1, spec.below)):
        knots = np.arange(count)[:, None]
        reached = (sign * distances - knots * spec.gap).clip(0, spec.gap)
        if spec.reading != Reading.AMOUNT:
            reached = sign * distances == knots + 1
        shares += ((reached * times).sum(axis=1) / (spec.gap * len(values))).tolist()
    return np.array(shares)


def parents_of(encoding: Encoding) -> Any:
    """Give each row the row of the knot that is one nearer to the usual value, or else itself."""
    parents, row = np.arange(encoding.rows), CHANNEL_ROWS
    for spec in encoding.channels:
        knots = slice(row + 1, row + spec.rows)
        parents[knots] = parents[knots] - 1 if spec.reading == Reading.AMOUNT else row
        if spec.below:
            parents[row + 1 + spec.above] = row
        row += spec.rows
    return parents
