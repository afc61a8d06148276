"""The code that is written for one function, as a tree and as text.

Python has no goto, so a jump out of several loops sets a flag that each of them tests.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from sim.jit.translate.kinds import Value

Lines = list[Any]  # Of text, the nodes below, and more lines.


@dataclass
class If:
    test: str
    then: Lines
    otherwise: Lines


@dataclass(eq=False)
class Edge:
    """One way to a point where several meet. Its `lines` can still be added to."""

    lines: Lines
    variables: dict[Any, Any]
    result: Value


@dataclass(eq=False)
class Label:
    """A block of code. `exits` lead to its end, and `repeats` to its start."""

    body: Lines = field(default_factory=list)
    exits: list[Edge] = field(default_factory=list)
    repeats: list[Edge] = field(default_factory=list)
    is_jumped_from: bool = False


@dataclass(frozen=True)
class Jump:
    label: Label
    repeats: bool


def text_of(lines: Lines) -> list[str]:
    flags: dict[Jump, str] = {}
    text = list(rendered(lines, [], flags, set(), 1))
    return [*(f" {flag} = False" for flag in flags.values()), *text]


def rendered(
    lines: Lines, loops: list[Label], flags: dict[Jump, str], far: set[Jump], depth: int
) -> Iterator[str]:
    """Yield the text of some lines. `far` gathers the jumps that leave more than one loop."""
    indent = " " * depth
    for line in lines:
        if isinstance(line, str):
            yield indent + line
        elif isinstance(line, If):
            for heading, body in (f"if {line.test}:", line.then), ("else:", line.otherwise):
                text = list(rendered(body, loops, flags, far, depth + 1))
                if text or body is line.then:
                    yield from [indent + heading, *(text or [f"{indent} pass"])]
        elif isinstance(line, Jump):
            if line.label is not loops[-1]:
                far.add(line)
                yield f"{indent}{flags.setdefault(line, f'jump{len(flags)}')} = True"
            yield indent + ("continue" if line.repeats and line.label is loops[-1] else "break")
        elif isinstance(line, Label) and line.is_jumped_from:
            inner: set[Jump] = set()
            yield f"{indent}while True:"
            yield from rendered(line.body, [*loops, line], flags, inner, depth + 1)
            yield f"{indent} break"
            for jump in (jump for jump in flags if jump in inner):
                yield f"{indent}if {flags[jump]}:"
                if jump.label is loops[-1]:
                    yield f"{indent} {flags[jump]} = False"
                yield from rendered([jump], loops, flags, far, depth + 1)
        else:
            body = line.body if isinstance(line, Label) else line
            yield from rendered(body, loops, flags, far, depth)
