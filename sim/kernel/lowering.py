"""How shipped functions reach into records and lists: more directly than numba would.

An index is never negative, which the checked build enforces. And LLVM is told that fields of
different names never overlap, so it keeps one in a register while another is written.
"""

import operator
from typing import Any

from llvmlite import ir as llvm
from numba.core import cgutils, ir, ir_utils, types
from numba.core.lowering import Lower
from numba.core.types.misc import unliteral

WORD = llvm.IntType(64)
ANY_LIST = "list"
DIVISIONS = operator.mod, operator.imod, operator.floordiv, operator.ifloordiv


def is_number(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Float)


def is_index(kind: Any) -> bool:
    is_from_the_end = isinstance(kind, types.IntegerLiteral) and kind.literal_value < 0
    return isinstance(kind, types.Integer) and not is_from_the_end


def is_plain_list(kind: Any) -> bool:
    return isinstance(kind, types.Array) and (kind.ndim, kind.layout) == (1, "C")


class Direct(Lower):  # type: ignore[misc]
    def lower_expr(self, result: Any, expr: Any) -> Any:
        if expr.op == "getattr" and (field := self.number_in(expr.value, expr.attr)):
            place, kind = field
            return self.cast(self.tagged(self.builder.load(place), expr.attr), kind, result)
        return super().lower_expr(result, expr)

    def lower_inst(self, step: Any) -> Any:
        if isinstance(step, ir.SetAttr) and (field := self.number_in(step.target, step.attr)):
            place, kind = field
            return self.tagged(self.builder.store(self.value(step.value, kind), place), step.attr)
        return super().lower_inst(step)

    def lower_binop(self, result: Any, expr: Any, operation: Any) -> Any:
        """Python rounds down, so by a power of two its division is a shift, whatever the sign."""
        by = getattr(self.typeof(expr.rhs.name), "literal_value", 0)
        is_whole = unliteral(self.typeof(expr.lhs.name)) == types.int64 == result
        if is_whole and operation in DIVISIONS and by > 0 and by.bit_count() == 1:
            number = self.value(expr.lhs, types.int64)
            if operation in (operator.mod, operator.imod):
                return self.builder.and_(number, WORD(by - 1))
            return self.builder.ashr(number, WORD(by.bit_length() - 1))
        return super().lower_binop(result, expr, operation)

    def lower_getitem(self, result: Any, expr: Any, items: Any, index: Any, signature: Any) -> Any:
        kind = self.typeof(items.name)
        if not (isinstance(kind, types.Array) and is_index(self.typeof(index.name))):
            return super().lower_getitem(result, expr, items, index, signature)
        if is_plain_list(kind) and isinstance(kind.dtype, types.Record):
            return self.place_in(items, index)
        if is_plain_list(kind) and is_number(kind.dtype):
            item = self.builder.load(self.place_in(items, index))
            return self.cast(self.tagged(item, *self.names_of(items)), kind.dtype, result)
        unsigned = signature.replace(args=(signature.args[0], types.uintp))
        return super().lower_getitem(result, expr, items, index, unsigned)

    def lower_setitem(self, items: Any, index: Any, value: Any, signature: Any) -> Any:
        kind = self.typeof(items.name)
        if is_plain_list(kind) and is_number(kind.dtype) and is_index(self.typeof(index.name)):
            store = self.builder.store(self.value(value, kind.dtype), self.place_in(items, index))
            return self.tagged(store, *self.names_of(items))
        return super().lower_setitem(items, index, value, signature)

    def cast(self, value: Any, source: Any, target: Any) -> Any:
        return self.context.cast(self.builder, value, source, target)

    def value(self, variable: Any, kind: Any) -> Any:
        return self.cast(self.loadvar(variable.name), self.typeof(variable.name), kind)

    def number_in(self, record: Any, name: str) -> tuple[Any, Any] | None:
        """The place and the type of a field, if it is one number."""
        kind = self.typeof(record.name)
        if isinstance(kind, types.Record) and name in kind.fields and is_number(kind.typeof(name)):
            data, field = self.loadvar(record.name), kind.typeof(name)
            stored = self.context.get_data_type(field)
            return cgutils.get_record_member(self.builder, data, kind.offset(name), stored), field
        return None

    def place_in(self, items: Any, index: Any) -> Any:
        builder, array, at = self.builder, self.loadvar(items.name), self.value(index, types.intp)
        model = self.context.data_model_manager[self.typeof(items.name)]
        if self.context.enable_boundscheck:
            length = builder.extract_value(model.get(builder, array, "shape"), 0)
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", at, length)):
                self.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
        return builder.gep(model.get(builder, array, "data"), [at], inbounds=True)

    def names_of(self, items: Any) -> tuple[str, ...]:
        """A list that is not known as a field could be any of them."""
        source = ir_utils.guard(ir_utils.get_definition, self.func_ir, items)
        while getattr(source, "op", "") in ("getitem", "static_getitem"):
            if not isinstance(self.typeof(source.value.name), types.Array):
                break
            source = ir_utils.guard(ir_utils.get_definition, self.func_ir, source.value)
        is_field = getattr(source, "op", "") == "getattr" and isinstance(
            self.typeof(source.value.name), types.Record
        )
        return (ANY_LIST, source.attr) if is_field else (ANY_LIST,)

    def tagged(self, access: Any, *names: str) -> Any:
        """Accesses may overlap only if the names of one begin those of the other."""
        node = self.module.add_metadata(["records"])
        for name in names:
            node = self.module.add_metadata([name, node, WORD(0)])
        access.set_metadata("tbaa", self.module.add_metadata([node, node, WORD(0)]))
        return access
