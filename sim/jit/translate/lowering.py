"""Lowers translated code, and the `runtime` that it calls, to LLVM's language.

Every value's type is plain from its statement, so nothing need be inferred. That makes this many
times quicker than numba. A value is a word, a float or a pointer to words. Each function returns
the number of an error, which is 0 unless it has bailed out, and then its results.
"""

import ast
import math
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import Any

from llvmlite import ir

from sim.jit import numba_internals
from sim.jit.translate import primitives, runtime
from sim.jit.translate.bailing import Bail, Reason
from sim.jit.translate.primitives import BIT, POINTER, REAL, WORD, Primitive, Writer, of_floats
from sim.jit.translate.program import Program, functions_in
from sim.jit.translate.sources import definition_of

TYPES = {"i": WORD, "f": REAL, "p": POINTER}
LETTERS = {"int": "i", "float": "f", "Pointer": "p", "None": "", "tuple[Pointer, int]": "pi"}
NAMES: dict[str, Any] = vars(primitives) | vars(runtime) | {"inf": math.inf, "nan": math.nan}
QUICK_MATH = {"sqrt": "llvm.sqrt.f64", "fabs": "llvm.fabs.f64"}  # The rest are C's own.
NO_ERROR = WORD(0)

OF_WORDS: dict[type, Callable[..., Any]] = {
    ast.Add: lambda w, one, other: w.add(one, other, flags=["nsw"]),
    ast.Sub: lambda w, one, other: w.sub(one, other, flags=["nsw"]),
    ast.Mult: lambda w, one, other: w.mul(one, other, flags=["nsw"]),
    ast.FloorDiv: primitives.floor_divide.write,
    ast.LShift: Writer.shl,
    ast.RShift: Writer.ashr,
    ast.BitAnd: Writer.and_,
    ast.BitOr: Writer.or_,
    ast.BitXor: Writer.xor,
}
OF_FLOATS: dict[type, Callable[..., Any]] = {
    ast.Add: Writer.fadd,
    ast.Sub: Writer.fsub,
    ast.Mult: Writer.fmul,
    ast.Div: Writer.fdiv,
    ast.FloorDiv: lambda w, *numbers: w.call_function("float_quotient", numbers),
    ast.Mod: lambda w, *numbers: w.call_function("float_remainder", numbers),
    ast.Pow: of_floats("pow").write,
}
SIGNS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}


class Module(ir.Module):  # type: ignore[misc]
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.errors: list[Bail] = []  # Numbered from 1.


def lowered(program: Program) -> Module:
    """Give a module whose one public function is the program, called as numba calls its own."""
    module = Module(program.key)
    for name, words in program.images.items():
        contents = ir.ArrayType(ir.IntType(8), len(words))(bytearray(words))
        image = ir.GlobalVariable(module, contents.type, name)
        image.initializer, image.global_constant = contents, True
        image.linkage, image.align = "internal", 8
    for function in functions_in(program.entry):
        (definition,) = ast.parse(function.text).body
        made = define(module, definition, function.parameters, function.result.atoms)
    numba_internals.export(made, program.symbol, module.errors)
    return module


def define(module: ir.Module, definition: Any, parameters: str, results: str) -> ir.Function:
    result = ir.LiteralStructType([WORD, *(TYPES[letter] for letter in results)])
    kind = ir.FunctionType(result, [TYPES[letter] for letter in parameters])
    function = ir.Function(module, kind, definition.name)
    function.linkage = "internal"
    Lowering(function).write(definition)
    return function


def define_runtime(module: ir.Module, function: FunctionType) -> ir.Function:
    definition: Any = definition_of(function.__code__)
    parameters = "".join(LETTERS[ast.unparse(given.annotation)] for given in definition.args.args)
    return define(module, definition, parameters, LETTERS[ast.unparse(definition.returns)])


class Lowering(Writer):
    """Writes one function. Each variable is a place on the stack, which LLVM then does without."""

    def __init__(self, function: ir.Function) -> None:
        self.stack = ir.IRBuilder(function.append_basic_block())
        super().__init__(function.append_basic_block())
        self.stack.position_before(self.stack.branch(self.block))
        self.places: dict[str, Any] = {}
        self.loops: list[tuple[ir.Block, ir.Block]] = []  # The start and the end of each.
        self.bails: dict[Reason, ir.Block] = {}

    def write(self, definition: ast.FunctionDef) -> None:
        for given, value in zip(definition.args.args, self.function.args, strict=True):
            self.set(given.arg, value)
        self.statements(definition.body)
        if not self.block.is_terminated:
            self.give(NO_ERROR)

    def give(self, *values: Any) -> None:
        result = self.function.ftype.return_type(ir.Undefined)
        for index, value in enumerate(values):
            result = self.insert_value(result, value, index)
        self.ret(result)

    def bail_if(self, test: Any, reason: Reason) -> None:
        if reason not in self.bails:
            self.bails[reason] = self.append_basic_block()
            with self.goto_block(self.bails[reason]):
                self.module.errors.append(Bail(reason.name, self.function.name.rpartition("_")[2]))
                self.give(WORD(len(self.module.errors)))
        rest = self.append_basic_block()
        self.cbranch(test, self.bails[reason], rest).set_weights([1, 10_000])
        self.position_at_end(rest)

    def call_function(self, name: str, values: Sequence[Any]) -> Any:
        callee = self.module.globals.get(name) or define_runtime(self.module, NAMES[name])
        result = self.call(callee, values)
        error, *results = (self.extract_value(result, index) for index in range(len(result.type)))
        failed, rest = self.append_basic_block(), self.append_basic_block()
        self.cbranch(self.is_zero(error), rest, failed).set_weights([10_000, 1])
        with self.goto_block(failed):
            self.give(error)
        self.position_at_end(rest)
        return results[0] if len(results) == 1 else results

    # Statements.

    def statements(self, body: Sequence[ast.stmt]) -> None:
        for statement in body:
            if not self.block.is_terminated:
                self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Assign(targets=[target], value=value) | ast.AnnAssign(target, _, value):
                self.assign(target, self.value(value))
            case ast.AugAssign(target, operation, value):
                self.assign(target, self.value(ast.BinOp(target, operation, value)))
            case ast.Expr(ast.Constant()) | ast.Pass():
                pass
            case ast.Expr(value):
                self.value(value)
            case ast.If(test, body, otherwise):
                with self.if_else(self.test(test)) as branches:
                    for branch, statements in zip(branches, (body, otherwise), strict=True):
                        with branch:
                            self.statements(statements)
            case ast.While(test, body):
                self.repeat(test, body)
            case ast.Continue() | ast.Break():
                self.branch(self.loops[-1][isinstance(node, ast.Break)])
            case ast.Return(value):
                results = self.value(value) if value else []
                self.give(NO_ERROR, *(results if isinstance(results, list) else [results]))
            case ast.Raise():  # It only follows a bail.
                self.unreachable()
            case _:
                raise NotImplementedError(ast.unparse(node))

    def repeat(self, test: ast.expr, body: Sequence[ast.stmt]) -> None:
        start, inside, end = (self.append_basic_block() for _ in range(3))
        self.branch(start)
        self.position_at_end(start)
        self.cbranch(self.test(test), inside, end)
        self.position_at_end(inside)
        self.loops.append((start, end))
        self.statements([*body, ast.Continue()])
        self.loops.pop()
        self.position_at_end(end)

    def assign(self, target: ast.expr, value: Any) -> None:
        if isinstance(target, ast.Tuple):
            for part, item in zip(target.elts, value, strict=True):
                self.assign(part, item)
        elif isinstance(target, ast.Subscript):
            self.store(value, self.address(target))
        else:
            self.set(target.id, value)  # type: ignore[attr-defined]

    def set(self, name: str, value: Any) -> None:
        if name not in self.places:
            self.places[name] = self.stack.alloca(value.type)
        self.store(value, self.places[name])

    # Expressions.

    def value(self, node: ast.expr | None) -> Any:
        """Give an expression's value, or a list of them for a tuple. A truth is a word."""
        value = self.expression(node)
        return self.zext(value, WORD) if getattr(value, "type", None) == BIT else value

    def test(self, node: ast.expr) -> Any:
        value = self.expression(node)
        return value if value.type == BIT else self.icmp_signed("!=", value, WORD(0))

    def expression(self, node: ast.expr | None) -> Any:
        match node:
            case ast.Name(name):
                return self.load(self.places[name]) if name in self.places else self.named(name)
            case ast.Constant(number):
                return constant(number)
            case ast.Subscript():
                return self.load(self.address(node))
            case ast.Call(callee, arguments):
                return self.called(callee, list(map(self.value, arguments)))
            case ast.Tuple(parts):
                return list(map(self.value, parts))
            case ast.BinOp(left, operation, right):
                one, other = self.alike(left, right)
                operations = OF_FLOATS if one.type == REAL else OF_WORDS
                return operations[type(operation)](self, one, other)
            case ast.Compare(left, [operation], [right]):
                return self.compared(SIGNS[type(operation)], *self.alike(left, right))
            case ast.UnaryOp(ast.Not(), operand):
                return self.not_(self.test(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return self.not_(self.value(operand))
            case ast.UnaryOp(ast.USub(), operand):
                value = self.value(operand)
                return self.fneg(value) if value.type == REAL else self.neg(value)
            # Both sides of these two are worked out, so `runtime` gives them none with an effect.
            case ast.BoolOp(operation, [left, right]):
                join = self.and_ if isinstance(operation, ast.And) else self.or_
                return join(self.test(left), self.test(right))
            case ast.IfExp(test, then, otherwise):
                return self.select(self.test(test), self.value(then), self.value(otherwise))
        raise NotImplementedError(node and ast.unparse(node))

    def named(self, name: str) -> Any:
        image = self.module.globals.get(name)
        return image.bitcast(POINTER) if image else constant(NAMES[name])

    def address(self, node: ast.Subscript) -> Any:
        return self.gep(self.value(node.value), [self.value(node.slice)], inbounds=True)

    def called(self, callee: ast.expr, values: Sequence[Any]) -> Any:
        if isinstance(callee, ast.Attribute):  # Of `math`.
            name = callee.attr
            return (NAMES.get(name) or of_floats(QUICK_MATH.get(name, name))).write(self, *values)
        name = callee.id  # type: ignore[attr-defined]
        if isinstance(NAMES.get(name), Primitive):
            return NAMES[name].write(self, *values)
        return self.call_function(name, values)

    def alike(self, left: ast.expr, right: ast.expr) -> list[Any]:
        """Give two operands, both as floats if either is one."""
        values = [self.value(left), self.value(right)]
        if all(value.type == WORD for value in values):
            return values
        return [self.sitofp(value, REAL) if value.type == WORD else value for value in values]

    def compared(self, sign: str, one: Any, other: Any) -> Any:
        if one.type == WORD:
            return self.icmp_signed(sign, one, other)
        return (self.fcmp_unordered if sign == "!=" else self.fcmp_ordered)(sign, one, other)


def constant(number: Any) -> Any:
    return REAL(number) if isinstance(number, float) else WORD(int(number))
