"""A piece of Python, run as a game's `play_move` both compiled and by CPython itself."""

import copy
import math
import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from enum import IntEnum
from pathlib import Path
from textwrap import dedent, indent
from typing import Annotated, NamedTuple

from support import rules_for
from toys import guess_with

from sim.engine.compiled_build import CompiledBuild, Translation
from sim.engine.python_build import python_rules
from sim.engine.python_calls import CheckedCalls
from sim.jit import hooks
from sim.jit.translate.bailing import Bail
from sim.jit.translate.sources import remember
from sim.kernel import (
    BaseRules,
    BaseState,
    Luck,
    Map,
    PerSeat,
    Pile,
    below,
    bits,
    column,
    copy_record,
    draw_from,
    printed,
    roll,
    shuffle,
    shuffle_together,
    uniform,
)
from sim.kernel.chance import start
from sim.mistakes import Mistaken
from sim.records.operations import as_numpy, as_python, new
from sim.records.packing import blank, packed

NAMES = ["Copper", "Coppersmith", "Gold", "Hag", "Éclair", ""]
PRICES = {"Copper": 0, "Gold": 6, "Hag": 5}
PATHS = [[1, 2], [], [3, 4, 5]]
STEPS = ((0, 1), (1, 0), (-1, 0))
ODD = frozenset({1, 3, 5})
USED = copy, math, Counter, defaultdict, replace, below, bits, copy_record, draw_from, roll
ALSO_USED = shuffle, shuffle_together, uniform


class Suit(IntEnum):
    CLUBS = 0
    HEARTS = 2


@dataclass(frozen=True, order=True)
class Card:
    rank: int
    name: str = "Gold"

    def beats(self, other):
        return self.rank > other.rank


class Spot(NamedTuple):
    x: int
    y: float = 0.5


@dataclass
class Token:
    size: int


@dataclass
class Unit:
    hp: int
    tags: Pile[int, 8] = field(default_factory=list)


@dataclass
class Spell:
    cost: int
    words: list[str]
    power: float | None = None


SPELLS = {"Hag": Spell(3, ["a", "b"]), "Gold": Spell(1, [], 2.5)}
TOKENS = [Token(1), Token(2)]


class Player:
    hand: Pile[int, 24]
    spare: Pile[int, 24]
    dice: Annotated[list[int], 3]
    coins: int

    def pay(self, coins=1):
        self.coins -= coins
        return self.coins

    @property
    def held(self):
        return len(self.hand)

    def cards(self):
        yield from self.hand
        for card in self.spare:
            if card < 0:
                return
            yield card * 2


class Row:
    name: str
    cost: int = column("Its cost")
    sort: str = column("Its sort")


class Rules(BaseRules):
    cards: Pile[Row, 8] = printed(Path(__file__).with_name("pieces.csv"), "The cards")
    rate: float = printed(1.5, "A fraction")
    bonus: PerSeat[int] = printed(2, "For each seat")


class State(BaseState):
    players: PerSeat[Player]
    names: Pile[str, 24]
    supply: Map[str, int, 8]
    bags: Map[int, Pile[int, 8], 4]
    army: Pile[Unit, 8]
    tokens: Pile[Token, 8]
    deck: Pile[Card, 12]
    market: Pile[Row, 8]
    pairs: Pile[tuple[int, str], 8]
    grid: Annotated[list[list[int]], 2, 3]
    rates: Annotated[list[float], 3]
    lead: int | None
    top: Card | None
    chief: Unit | None
    spot: Spot
    phase: str
    flag: bool
    suit: Suit
    n: int
    m: int
    x: float
    out: Pile[float, 200]
    said: Pile[str, 50]


def position(seed):
    """Every list has at least two items, unless the seed is 0."""
    state, chance = blank(State), random.Random(seed)

    def numbers(most=5):
        return [chance.randint(-2, 5) for _ in range(chance.randint(2, most))]

    if seed:
        for player in state.players[:2]:
            player.hand, player.spare, player.coins = numbers(), numbers(), chance.randint(-9, 9)
            player.dice = [chance.randint(0, 6) for _ in range(3)]
        state.names = chance.choices(NAMES, k=chance.randint(2, 6))
        state.supply = {name: chance.randint(0, 3) for name in chance.sample(NAMES, 4)}
        state.bags = {3: numbers(), 1: numbers()}
        state.army = [Unit(hp, numbers(3)) for hp in numbers()]
        state.tokens = list(map(Token, numbers()))
        state.deck = [Card(rank, chance.choice(NAMES)) for rank in numbers()]
        state.pairs = [(number, chance.choice(NAMES)) for number in numbers()]
        state.grid = [[chance.randint(0, 9) for _ in range(3)] for _ in range(2)]
        state.rates = [chance.choice([0.0, -1.5, 2.675, 0.125, 7.0]) for _ in range(3)]
        state.lead, state.top = chance.choice([None, 0, 2]), chance.choice([None, Card(2)])
        state.phase, state.flag = chance.choice(NAMES), chance.random() < 0.5
        state.n, state.m = chance.randint(-7, 7), chance.choice([1, 2, 3, -3])
        state.x = chance.choice([0.5, -2.5, 3.0, 1e3])
    return state


def game_of(piece):
    heading = "def play_move(state, rules, move, luck):\n"
    heading += "    a, b, out, rng = state.players[0], state.players[1], state.out, luck.table\n"
    text, scope = heading + indent(dedent(piece).strip(), "    ") + "\n", dict(globals())
    remember("<piece>", text)
    exec(compile(text, "<piece>", "exec"), scope)
    parts = dict.fromkeys(["setup", "list_moves", "score"])
    parts = {name: getattr(hooks, name) for name in parts}
    return guess_with(rules=Rules, state=State, play_move=scope["play_move"], redeal=None, **parts)


def play_once(states, rule_sets, lucks):
    hooks.play_move(states[0], rule_sets[0], 0, lucks[0])


class Outcome(NamedTuple):
    """Each is the state and the luck afterwards, or the exception."""

    python: object
    compiled: object


def outcomes(piece, seeds=range(7), rounds=None):
    """From the position of each seed, in each of the `rounds`. A piece must be compiled."""
    game = game_of(piece)
    translation, rules = Translation(game, []), rules_for(game, 2)
    if translation.refusal:
        raise Mistaken(translation.refusal)
    build = CompiledBuild(game, [], translation, None)
    compiled = build.compiled(play_once, (new(State), rules, new(Luck)))
    for seed, round in zip(seeds, rounds or [0] * len(seeds), strict=True):
        state, luck, states, lucks = position(seed), blank(Luck), new(State), new(Luck)
        start(luck.table, seed)
        state.round = round
        states[0], lucks[0] = as_numpy(state), as_numpy(luck)
        try:
            with build.in_play(lambda: None):
                compiled(states, rules, lucks)
            fast = states.tobytes() + lucks.tobytes()
        except Bail as bail:
            fast = bail
        try:
            CheckedCalls(game, []).hooks[hooks.play_move](state, python_rules(game, rules), 0, luck)
            slow = packed(state) + packed(luck)
        except Exception as error:
            slow = error
        if not isinstance(fast, Bail) and fast != slow:
            ours, theirs = vars(as_python(states[0])), vars(state)
            unlike = {
                n: (ours[n], theirs[n]) for n in ours if n != "players" and ours[n] != theirs[n]
            }
            unlike |= {
                "players": [vars(own) for own in (*ours["players"][:2], *theirs["players"][:2])]
            }
            raise AssertionError(
                f"seed {seed}: {slow if isinstance(slow, Exception) else unlike}\n{piece}"
            )
        yield Outcome(slow, fast)
