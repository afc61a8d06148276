"""A game in words: all of it, or what one seat may see."""

import ast
import dataclasses
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from enum import Enum
from functools import lru_cache
from textwrap import indent
from types import CodeType, FrameType
from typing import Any

from sim.engine.lineup import Player
from sim.engine.python_build import python_rules
from sim.engine.python_calls import hooked
from sim.engine.stepper import Stepper
from sim.errors import InputError
from sim.jit.translate.kinds import Refused
from sim.jit.translate.sources import definition_of
from sim.kernel.chance import Rng, start
from sim.kernel.game import BaseState, Game, said
from sim.kernel.moves import Moves, detail_of, kind_of, move_of
from sim.records.declarations import names_of
from sim.records.frozen import has_names
from sim.records.operations import as_numpy, as_python
from sim.records.packing import blank, copied, members_of, pack, packed, unpack
from sim.records.slots import (
    Fields,
    ListSlot,
    MapSlot,
    OptionSlot,
    RecordSlot,
    Slot,
    fields,
    slot_of,
)
from sim.system.origins import unjitted

REDEALS = 64
UNSEEN = "moves"
UNKNOWN = "?"
LOOKING = ast.Name, ast.Attribute, ast.Subscript, ast.Slice, ast.Constant, ast.Load, ast.BinOp
HARMLESS = "sorted", "set", "list", "tuple", "len"


def tell(game: Game, rules: Any, seated: Sequence[Player], seed: int, number: int) -> str:
    labels = [player.bot.name for player in seated]
    return "".join(story(Stepper(game, rules, seated), labels, seed, number))


def story(stepper: Stepper, labels: Sequence[str], seed: int, number: int) -> Iterator[str]:
    """Yield a line for each run of moves by one seat, and the position as each round begins."""
    game, state, rules = stepper.game, stepper.state, stepper.rules

    def position(heading: str) -> str:
        return f"\n\n{heading}\n{indent(state_in_words(game, state, rules), '  | ')}"

    yield f"{game.title or game.name}, game {number} of seed {seed}"
    stepper.begin(seed, number)
    round = seat = -1
    while not stepper.is_over:
        if state.round != round:
            round, seat = state.round, -1
            yield position(f"{game.round_name.capitalize()} {round}")
        move = stepper.choice()
        words = move_in_words(game, state, rules, move)
        is_same_seat, seat = state.to_move == seat, state.to_move
        yield f", {words}" if is_same_seat else f"\n  Seat {seat + 1} ({labels[seat]}) {words}"
        steps = steps_in_making(stepper, move)
        yield game.outcome_in_words(state, rules, move)
        for line in steps:
            seat = -1
            yield f"\n    {line}"
    yield f"{position('The end')}\n  {outcome(stepper)}\n"


def steps_in_making(stepper: Stepper, move: int) -> list[str]:
    """Make a move, and give the lines that the game's `tell_steps` have for what it set off."""
    tellers = {unjitted(step).__code__: tell for step, tell in stepper.game.tell_steps.items()}
    if not tellers:
        stepper.make(move)
        return []
    begun: dict[FrameType, Any] = {}
    steps = []

    def watch(frame: FrameType, event: str, _: Any) -> None:
        if event == "call" and frame.f_code in tellers:
            arguments = frame.f_locals.values()
            if any(value is stepper.play.state for value in arguments):  # A bot may imagine others.
                begun[frame] = copied(stepper.play.state, slot_of(stepper.game.state))
        elif event == "return" and frame in begun:
            after = copied(stepper.play.state, slot_of(stepper.game.state))
            steps.append((tellers[frame.f_code], begun.pop(frame), after))

    with hooked(watch, sys.getprofile, sys.setprofile):
        stepper.make(move)
    texts = (said(tell, before, after, stepper.python_rules) for tell, before, after in steps)
    return [line for text in texts for line in text.splitlines()]


def outcome(stepper: Stepper) -> str:
    rows = stepper.result()
    endings = {value: name for name, value in names_of(stepper.game.endings).items()}
    ending = endings[rows.games[0].ending] if stepper.is_finished else "unfinished"
    winners = [f"seat {seat}" for seat, row in enumerate(rows.seats[0], 1) if row.win]
    if stepper.game.cooperative and winners:
        winners = ["the table"]
    return f"{ending.replace('_', ' ').capitalize()}. Won by {' and '.join(winners) or 'nobody'}."


def move_in_words(game: Game, state: Any, rules: Any, move: int) -> str:
    """Describe a move. Without `tell_move`, give its kind, and its card or else its detail."""
    if game.tell_move:
        return said(game.tell_move, state, rules, move)
    kind = game.kinds(kind_of(move)).name.lower().replace("_", " ")
    detail = names_of_moves(game, packed(state), packed(rules)).get(move) or detail_of(move)
    return f"{kind} {detail}" if detail else kind


def state_in_words(game: Game, state: Any, rules: Any) -> str:
    """Describe a position. Without `tell_state`, list its fields."""
    if game.tell_state:
        return said(game.tell_state, state, rules)
    return fields_in_words(game, [state], rules)


def fields_in_words(game: Game, worlds: Sequence[Any], rules: Any) -> str:
    return "\n".join(lines_for(list(map(as_python, worlds)), slot_of(game.state), rules.players))


def state_as_seen(game: Game, worlds: Sequence[Any], rules: Any) -> str:
    if game.tell_state:
        return as_seen(worlds, lambda world: state_in_words(game, world, rules))
    return fields_in_words(game, worlds, rules)


def drawn(game: Game, state: Any, rules: Any) -> str:
    """Draw a position as SVG."""
    if game.draw_state is None:
        raise InputError(f"{game.name} has no picture: its Game gives no draw_state")
    return said(game.draw_state, state, rules)


def in_public(game: Game, state: Any, rules: Any, move: int) -> str:
    """Describe a move as rivals see it. With `redeal` but no `tell_in_public`, it is secret."""
    if game.tell_in_public:
        return said(game.tell_in_public, state, rules, move)
    return UNSEEN if game.redeal else move_in_words(game, state, rules, move)


def redeals(game: Game, state: Any, rules: Any, seat: int) -> list[Any]:
    """Give positions that look to one seat just as this one does."""
    if game.redeal is None:
        return [state]
    position, rng, worlds = as_python(state), blank(Rng), []
    start(rng, 0)
    frozen_rules, slot = python_rules(game, rules), slot_of(game.state)
    for _ in range(REDEALS):
        unjitted(game.redeal)(world := copied(position, slot), frozen_rules, int(seat), rng)
        worlds.append(as_numpy(world))
    return worlds


def as_seen(worlds: Sequence[Any], words: Callable[[Any], str]) -> str:
    """Give the words that hold in all the worlds. It never sees the real one, so cannot leak."""
    texts = [text.split("\n") for text in dict.fromkeys(map(words, worlds))]
    if len(set(map(len, texts))) > 1:
        return in_common(["\n".join(text) for text in texts])
    return "\n".join(map(in_common, zip(*texts, strict=True)))


def in_common(texts: Sequence[str]) -> str:
    first, *others = (re.findall(r"\w+|\W", text) for text in dict.fromkeys(texts))
    shown = [*first, ""]
    for other in others:
        for tag, begins, ends, *_ in SequenceMatcher(None, first, other, False).get_opcodes():
            if tag == "insert" and "\0" not in shown[begins]:
                shown[begins] = "\0" + shown[begins]
            elif tag != "equal":
                shown[begins:ends] = "\0" * (ends - begins)
    return re.sub(r"\0(?:[ ,]*\0)*", UNKNOWN, "".join(shown))


# The fields of a state, with "?" for whatever differs between the worlds.


def lines_for(states: Sequence[Any], slot: Fields, players: int) -> Iterator[str]:
    for name, (_, item) in slot.places.items():
        values = [getattr(state, name) for state in states]
        if isinstance(item, ListSlot) and item.is_per_seat and isinstance(item.item, RecordSlot):
            for seat in range(players):
                words = shown([value[seat] for value in values], item.item, players)
                yield f"{name}, seat {seat + 1}: {words}"
        elif name not in fields(BaseState):
            yield f"{name}: {shown(values, item, players)}"


def shown(values: Sequence[Any], slot: Slot, players: int) -> str:
    first = values[0]
    if isinstance(slot, OptionSlot):
        if any(value is None for value in values):
            return "none" if all(value is None for value in values) else UNKNOWN
        return shown(values, slot.item, players)
    if isinstance(slot, ListSlot):
        return list_shown(values, slot, players)
    if isinstance(slot, MapSlot):
        if any(list(value) != list(first) for value in values):
            return UNKNOWN
        keys = (shown([key], slot.keys.item, players) for key in first)
        items = (
            shown([group[key] for group in values], slot.values.item, players) for key in first
        )
        return f"{{{', '.join(f'{k}: {v}' for k, v in zip(keys, items, strict=True))}}}"
    is_card = isinstance(slot, Fields) and (slot.is_value or has_names(slot))
    if isinstance(slot, Fields) and (slot.cls is tuple or not is_card):
        columns = zip(*(members_of(slot, value) for value in values), strict=True)
        members = [
            shown(group, item, players) for group, item in zip(columns, slot.items, strict=True)
        ]
        labels = ("" if slot.cls is tuple else f"{name}=" for name in slot.names)
        return f"({', '.join(map(str.__add__, labels, members))})"
    if len({pack(slot, value) for value in values}) > 1:
        return UNKNOWN
    if is_card:
        return name_of(first) or "none"
    if isinstance(first, Enum):
        return first.name.lower()
    return str(+first if first in (0, 1) else first)


def list_shown(lists: Sequence[Any], slot: ListSlot, players: int) -> str:
    if len(set(map(len, lists))) > 1:
        return UNKNOWN
    if slot.is_per_seat and not any(any(pack(slot.item, entry)) for entry in lists[0][players:]):
        lists = [items[:players] for items in lists]
    items = [shown(entry, slot.item, players) for entry in zip(*lists, strict=True)]
    is_unknown = slot.is_pile and items[1:] and set(items) == {UNKNOWN}
    return f"[{len(items)} × {UNKNOWN}]" if is_unknown else f"[{', '.join(items)}]"


# The names of the cards in moves, for a game that has no `tell_move`.


@lru_cache(64)
def names_of_moves(game: Game, state: bytes, rules: bytes) -> dict[int, str]:
    """Name each legal move's card, by watching `list_moves`. The records are given as words."""
    names: dict[int, str] = {}

    def watch(frame: FrameType, event: str, move: Any) -> None:
        if event == "return" and frame.f_code is move_of.__code__ and frame.f_back:
            with suppress(Refused):
                names.setdefault(move, name_in(frame.f_back, frame.f_locals["detail"]))

    position = unpack(slot_of(game.state), state)
    frozen_rules = python_rules(game, memoryview(rules))
    with hooked(watch, sys.getprofile, sys.setprofile):
        game.list_moves(position, frozen_rules, blank(Moves))
    return names


def name_in(caller: FrameType, detail: Any) -> str:
    if isinstance(detail, Enum):
        return name_of(detail)
    lists, is_written_out = lists_in(caller.f_code, caller.f_lineno)
    for code in lists:
        with suppress(Exception):
            if name := name_of(eval(code, caller.f_globals | caller.f_locals)[detail]):
                return name
    return "" if is_written_out else str(detail)


@lru_cache(1024)
def lists_in(function: CodeType, line: int) -> tuple[list[CodeType], bool]:
    """Give the lists that the detail in this line's `move_of` may index, the likeliest first.

    Also tell whether the detail is a literal number, such as a 0 that means nothing.
    """
    nodes = list(ast.walk(definition_of(function)))
    calls = (
        node for node in nodes if isinstance(node, ast.Call) and is_named(node.func, "move_of")
    )
    details = [
        call.args[1]
        for call in calls
        if call.args[1:] and call.lineno <= line <= (call.end_lineno or 0)
    ]
    lists = (tree for detail in details for tree in indexed_by(detail, nodes, line))
    codes = [compile(ast.Expression(tree), "<list>", "eval") for tree in lists if is_harmless(tree)]
    return codes, all(isinstance(detail, ast.Constant) for detail in details)


def indexed_by(detail: ast.expr, nodes: list[ast.AST], line: int) -> Iterator[ast.expr]:
    match detail:
        case ast.Call(func=ast.Attribute(value=searched, attr="index")):
            yield searched
    if not isinstance(detail, ast.Name):
        return
    loops = [n for n in nodes if isinstance(n, ast.For) and n.lineno <= line <= (n.end_lineno or 0)]
    for loop in reversed(loops):
        first = loop.target.elts[0] if isinstance(loop.target, ast.Tuple) else loop.target
        if is_named(first, detail.id):
            match loop.iter:
                case ast.Call(func=ast.Name(id="enumerate"), args=[items], keywords=[]):
                    yield items
                case ast.Call(
                    func=ast.Name(id="range"),
                    args=[ast.Call(func=ast.Name(id="len"), args=[items])],
                ):
                    yield items
            nodes = list(ast.walk(loop))
            break
    for node in nodes:
        if isinstance(node, ast.Subscript) and is_named(node.slice, detail.id):
            yield node.value
        elif isinstance(node, ast.Assign) and is_named(node.targets[0], detail.id):
            yield from indexed_by(node.value, [], line)


def is_named(node: ast.expr, name: str) -> bool:
    return getattr(node, "id", None) == name or getattr(node, "attr", None) == name


def is_harmless(node: ast.expr) -> bool:
    """Tell whether an expression can be evaluated again without changing anything."""
    calls = [inner for inner in ast.walk(node) if isinstance(inner, ast.Call)]
    return all(getattr(call.func, "id", "") in HARMLESS for call in calls) and all(
        isinstance(inner, (*LOOKING, ast.Call, ast.operator)) for inner in ast.walk(node)
    )


def name_of(card: Any) -> str:
    """Give a card's name, or "" for a plain number, which may as well be a count."""
    if isinstance(card, Enum):
        return card.name.replace("_", " ").lower()
    if isinstance(card, str):
        return card
    if isinstance(getattr(card, "name", None), str):
        return str(card.name)
    if any("__str__" in vars(base) for base in type(card).__mro__ if base.__module__ != "builtins"):
        return str(card)
    if dataclasses.is_dataclass(card):
        card = tuple(getattr(card, field.name) for field in dataclasses.fields(card))
    if isinstance(card, tuple):
        return " ".join(name_of(part) or str(part) for part in card)
    return ""
