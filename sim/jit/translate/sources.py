"""The syntax tree of a function, from the very text that its code was compiled from."""

import ast
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType

from sim.jit.translate.kinds import Refused

Definition = ast.FunctionDef | ast.Lambda
COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
texts: dict[str, list[str]] = {}  # Each version of each file, since one may be edited in a run.


def remember(file: str, text: str) -> None:
    if text and text not in texts.setdefault(file, []):
        texts[file].append(text)


def text_of(code: CodeType) -> str | None:
    """Give the text of the file or notebook cell that some code came from, or None."""
    file = code.co_filename
    for attempt in range(2):
        if attempt:
            linecache.checkcache(file)
            remember(file, "".join(linecache.getlines(file)))
        for text in reversed(texts.get(file, [])):
            if any(signature_of(code) in signatures_in(text, apart) for apart in (False, True)):
                return text
    return None


def definition_of(code: CodeType) -> Definition:
    text = text_of(code)
    if text is None:
        what = f"the text of {code.co_name} cannot be found, or has changed since it was loaded"
        raise Refused(what, "Keep it in a file or a notebook cell, and load it again.")
    nodes = definitions_in(text)[code.co_name, code.co_firstlineno]
    spans = [position for position in code.co_positions() if position[2] != position[3]]
    holding = [node for node in nodes if all(is_within(span, node) for span in spans)]
    return (holding or nodes)[-1]


def is_within(span: tuple[int | None, ...], node: Definition) -> bool:
    """Tell whether a span of text lies within a node. This tells two lambdas on a line apart."""
    line, end_line, column, end_column = (number or 0 for number in span)
    begins, ends = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
    return begins <= (line, column) and (end_line, end_column) <= ends


@lru_cache(256)
def tree_of(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


@lru_cache(256)
def definitions_in(text: str) -> dict[tuple[str, int], list[Definition]]:
    definitions: dict[tuple[str, int], list[Definition]] = {}
    for node in ast.walk(tree_of(text)):
        if isinstance(node, ast.FunctionDef):
            line = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            definitions.setdefault((node.name, line), []).append(node)
        elif isinstance(node, ast.Lambda):
            definitions.setdefault(("<lambda>", node.lineno), []).append(node)
    return definitions


@lru_cache(256)
def signatures_in(text: str, apart: bool) -> set[object]:
    """Give the signatures of a text's functions. A notebook compiles each statement `apart`."""
    tree, signatures = tree_of(text), set[object]()
    for module in [ast.Module([one], []) for one in tree.body] if apart else [tree]:
        try:
            with warnings.catch_warnings(action="ignore"):
                code = compile(module, "", "exec", dont_inherit=True)
        except SyntaxError:
            continue
        signatures.update(map(signature_of, codes_in(code)))
    return signatures


def codes_in(code: CodeType) -> Iterator[CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield inner
            yield from codes_in(inner)


@lru_cache(4096)
def signature_of(code: CodeType) -> object:
    constants = tuple(
        signature_of(item) if isinstance(item, CodeType) else (type(item), item)
        for item in code.co_consts
    )
    names = code.co_name, code.co_names, code.co_varnames, code.co_freevars
    return code.co_firstlineno, code.co_code, names, constants


def nodes_in_scope(nodes: list[ast.AST], *, in_comprehension: bool = False) -> Iterator[ast.AST]:
    """Yield the nodes that belong to one function. Only := reaches out of a comprehension."""
    for node in nodes:
        if not in_comprehension:
            yield node
        elif isinstance(node, ast.NamedExpr):
            yield node.target
        if not isinstance(node, Definition):
            is_inside = in_comprehension or isinstance(node, COMPREHENSIONS)
            yield from nodes_in_scope(list(ast.iter_child_nodes(node)), in_comprehension=is_inside)


@lru_cache(4096)
def scope_of(definition: Definition) -> tuple[frozenset[str], bool]:
    """Give a function's local names, and whether it is a generator."""
    body = definition.body if isinstance(definition.body, list) else [definition.body]
    nodes = list(nodes_in_scope([*body]))
    names = {node.arg for node in ast.walk(definition.args) if isinstance(node, ast.arg)}
    names |= {n.id for n in nodes if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)}
    names |= {n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.MatchAs) and n.name}
    names -= {name for n in nodes if isinstance(n, ast.Nonlocal | ast.Global) for name in n.names}
    return frozenset(names), any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes)
