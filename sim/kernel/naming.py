"""The card that a move is about, for a game that has no `tell_move`.

A detail is often a place in a list. So `list_moves` is watched, and where it calls `move_of`, the
lists that its function indexes by that detail are looked up.
"""

import ast
import dataclasses
import sys
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from sim.kernel.game import Game
from sim.kernel.moves import Moves, move_of
from sim.kernel.packing import blank, unpack
from sim.kernel.python.build import python_rules
from sim.kernel.slots import slot_of
from sim.kernel.translate.kinds import Refused
from sim.kernel.translate.sources import definition_of

LOOKING = ast.Name, ast.Attribute, ast.Subscript, ast.Slice, ast.Constant, ast.Load, ast.BinOp
HARMLESS = "sorted", "set", "list", "tuple", "len"


@lru_cache(64)
def names_of_moves(game: Game, state: bytes, rules: bytes) -> dict[int, str]:
    """For the legal moves of a position, whose records are given as their words."""
    names: dict[int, str] = {}

    def watch(frame: FrameType, event: str, move: Any) -> None:
        if event == "return" and frame.f_code is move_of.__code__ and frame.f_back:
            with suppress(Refused):
                names.setdefault(move, name_in(frame.f_back, frame.f_locals["detail"]))

    position, earlier = unpack(slot_of(game.state), state), sys.getprofile()
    arguments = position, python_rules(game, memoryview(rules)), blank(Moves)
    sys.setprofile(watch)
    try:
        game.list_moves(*arguments)
    finally:
        sys.setprofile(earlier)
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
    """Those that the detail in this line's `move_of` may be a place in, the likeliest first.

    Also whether it is a number that is written out, as a 0 that means nothing is.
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
    lists = (own for detail in details for own in indexed_by(detail, nodes, line))
    codes = [compile(ast.Expression(own), "<list>", "eval") for own in lists if is_harmless(own)]
    return codes, all(isinstance(detail, ast.Constant) for detail in details)


def indexed_by(detail: ast.expr, nodes: list[ast.AST], line: int) -> Iterator[ast.expr]:
    if (
        isinstance(detail, ast.Call)
        and isinstance(detail.func, ast.Attribute)
        and detail.func.attr == "index"
    ):
        yield detail.func.value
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
    """To work it out again changes nothing."""
    calls = [own for own in ast.walk(node) if isinstance(own, ast.Call)]
    return all(getattr(call.func, "id", "") in HARMLESS for call in calls) and all(
        isinstance(own, (*LOOKING, ast.Call, ast.operator)) for own in ast.walk(node)
    )


def name_of(card: Any) -> str:
    """Nothing for a plain number, which may as well be a count."""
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
