"""Every use of numba's private interfaces. They are the reason that its version is pinned.

There are four: saving and loading machine code, calling a function by its address, optimising a
build once as a whole, and indexing a list directly. `docs/speed.md` says what the last two gain.
"""

import ctypes
import pickle
from collections.abc import Sequence
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir
from numba.core import callconv, cgutils, serialize, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import register_pass
from numba.core.ir import SetAttr
from numba.core.lowering import Lower
from numba.core.registry import cpu_target
from numba.core.typed_passes import NativeLowering
from numba.core.types.misc import unliteral

COMPILER_LOCK = global_compiler_lock

# Saving and loading.


class Build:
    """A compiled function, which Python can `call` and compiled code can reach at its `address`."""

    def __init__(self, result: Any) -> None:
        self.result = result
        self.call: Any = result.entry_point
        self.address: int = result.library.get_pointer_to_function(result.fndesc.llvm_func_name)

    @classmethod
    def from_bytes(cls, payload: bytes) -> "Build":
        return cls(CompileResult._rebuild(cpu_target.target_context, *pickle.loads(payload)))

    def as_bytes(self) -> bytes | None:
        """Give None if the code holds an address of this process, such as a large array's."""
        is_portable = not self.result.library.has_dynamic_globals
        return serialize.dumps(self.result._reduce()) if is_portable else None


def processor() -> object:
    """Describe the processor that numba compiles for."""
    return cpu_target.target_context.codegen().magic_tuple()


def object_code(module: ir.Module) -> bytes:
    """Compile a module of our own, for the same processor."""
    codegen = cpu_target.target_context.codegen()
    module.triple, module.data_layout = llvm.get_process_triple(), codegen._data_layout
    parsed = llvm.parse_assembly(str(module))
    parsed.verify()
    optimise(parsed, is_thorough=True)
    return codegen._tm.emit_object(parsed)  # type: ignore[no-any-return]


def load_object(code: bytes, symbol: str) -> int:
    """Load what `object_code` made, for good, and give a function's address."""
    engine = cpu_target.target_context.codegen()._engine._ee
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return engine.get_function_address(symbol)  # type: ignore[no-any-return]


# Calling by address. A function takes places for its result and for an error, and then its
# arguments, of which every record is a pointer. It returns a status.

NATIVE_BOT = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_int64), *[ctypes.c_void_p] * 6)
DONE, RAISED = int(callconv.RETCODE_OK.constant), int(callconv.RETCODE_EXC.constant)


def call_at(context: Any, builder: Any, address: Any, kinds: Any, arguments: Any) -> Any:
    """Emit a call that gives a whole number. Unlike a C call, it passes any error on."""
    convention = context.call_conv
    pointer = convention.get_function_type(types.int64, kinds).as_pointer()
    function = builder.inttoptr(address, pointer)
    status, result = convention.call_function(builder, function, types.int64, kinds, arguments)
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result


def export(function: ir.Function, symbol: str, errors: Sequence[Exception]) -> None:
    """Make a function callable by address. It gives an error's number or 0, and then any result."""
    context, places = cpu_target.target_context, (cgutils.intp_t, callconv.excinfo_ptr_t)
    arguments = [*(kind.as_pointer() for kind in places), *function.ftype.args]
    outer = ir.Function(function.module, ir.FunctionType(callconv.errcode_t, arguments), symbol)
    for argument in outer.args:
        if isinstance(argument.type, ir.PointerType):
            argument.add_attribute("noalias")
    builder = ir.IRBuilder(outer.append_basic_block())
    outcome = builder.call(function, outer.args[2:])
    number = builder.extract_value(outcome, 0)
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, number)):
        python = context.get_python_api(builder)
        pickled = [python.serialize_object((type(error), error.args, None)) for error in errors]
        listed = ir.Constant.literal_array([callconv.excinfo_ptr_t(None), *pickled])
        table = cgutils.global_constant(builder, "errors", listed)
        builder.store(builder.load(builder.gep(table, [number.type(0), number])), outer.args[1])
        builder.ret(callconv.RETCODE_USEREXC)
    if len(outcome.type) > 1:
        builder.store(builder.extract_value(outcome, 1), outer.args[0])
    builder.ret(callconv.RETCODE_OK)


# Optimising once. Left alone, numba optimises each function with all that it calls, and makes
# machine code of each.


class NoCodegen:
    def set_env(self, name: str, environment: object) -> None:
        """Only code that calls back to Python, as `print` does, needs an environment."""


class PartLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A library that is neither optimised nor turned into machine code."""

    codegen = NoCodegen()

    def _optimize_final_module(self) -> None: ...

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class WholeLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A library that is optimised as a whole: less so if it is checked, to be ready sooner."""

    is_checked = False

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal
        optimise(self._final_module, is_thorough=not self.is_checked)


def optimise(module: Any, *, is_thorough: bool) -> None:
    tuning = llvm.create_pipeline_tuning_options(speed_level=3 if is_thorough else 1)
    tuning.loop_unrolling = tuning.loop_vectorization = tuning.slp_vectorization = is_thorough
    builder = llvm.create_pass_builder(cpu_target.target_context.codegen()._tm, tuning)
    builder.getModulePassManager().run(module, builder)


# These are for `with`, closures, literals, array expressions and parallel loops. We have none.
NEEDLESS_PASSES = {
    *("with_lifting", "inline_closure_likes", "make_function_op_code_to_jit_function"),
    *("inline_inlinables", "find_literally", "literal_unroll", "LiteralPropagation"),
    *("nopython_rewrites", "annotate_types", "dump_parfor_diagnostics"),
}


class DirectPipeline(Compiler):  # type: ignore[misc]
    """Those of numba's own passes that we need, with lists indexed directly."""

    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            (DirectLowering if step is NativeLowering else step, about)
            for step, about in pipeline.passes
            if step.name() not in NEEDLESS_PASSES
        ]
        return [pipeline]


class ForPart(DirectPipeline):
    """The pipeline for a function that is only ever called from compiled code."""

    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        super().__init__(typing, target, PartLibrary(target.codegen(), "part"), *others)


class ForWhole(DirectPipeline):
    """The pipeline for the entry of a build."""

    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        library, flags = WholeLibrary(target.codegen(), "whole"), others[2]
        library.is_checked = flags.boundscheck
        library.enable_object_caching()
        super().__init__(typing, target, library, *others)


def once_for_all_constants(dispatcher: Any) -> Any:
    """Keep numba from compiling a function again for each constant that it is called with."""
    template_for = dispatcher.get_call_template
    dispatcher.get_call_template = lambda given, named: template_for(
        tuple(map(unliteral, given)), named
    )
    return dispatcher


# Indexing directly. numba tests every index for counting from the end. Shipped code does that only
# with a constant, which the checked build enforces. LLVM is also told that a record's number lies
# apart from those of other names and from any list's items, so that it need not read it again.


class DirectIndexing(Lower):  # type: ignore[misc]
    def lower_expr(self, result: Any, expr: Any) -> Any:
        if expr.op == "getattr" and (kind := self.number_in(expr.value, expr.attr)):
            number = self.tagged(self.builder.load(self.field_of(expr.value, expr.attr)), expr.attr)
            return self.context.cast(self.builder, number, kind, result)
        return super().lower_expr(result, expr)

    def lower_inst(self, inst: Any) -> Any:
        if isinstance(inst, SetAttr) and (kind := self.number_in(inst.target, inst.attr)):
            field = self.field_of(inst.target, inst.attr)
            return self.tagged(self.builder.store(self.value(inst.value, kind), field), inst.attr)
        return super().lower_inst(inst)

    def number_in(self, record: Any, name: str) -> Any:
        """Give the type of a record's field if it is a number, and otherwise None."""
        kind = self.typeof(record.name)
        is_field = isinstance(kind, types.Record) and name in kind.fields
        return kind.typeof(name) if is_field and is_number(kind.typeof(name)) else None

    def field_of(self, record: Any, name: str) -> Any:
        kind, start = self.typeof(record.name), self.loadvar(record.name)
        held = self.context.get_data_type(kind.typeof(name))
        return cgutils.get_record_member(self.builder, start, kind.offset(name), held)

    def tagged(self, access: Any, name: str) -> Any:
        node, zero = self.module.add_metadata, cgutils.intp_t(0)
        kind = node([name, node(["records"]), zero])
        access.set_metadata("tbaa", node([kind, kind, zero]))
        return access

    def item_of(self, access: Any, kind: Any) -> Any:
        return self.tagged(access, "an item") if isinstance(kind, types.NestedArray) else access

    def lower_getitem(self, result: Any, expr: Any, items: Any, index: Any, signature: Any) -> Any:
        kind = self.typeof(items.name)
        if not (isinstance(kind, types.Array) and is_index(self.typeof(index.name))):
            return super().lower_getitem(result, expr, items, index, signature)
        if is_plain_list(kind) and isinstance(kind.dtype, types.Record):
            return self.place_in(items, index)
        if is_plain_list(kind) and is_number(kind.dtype):
            item = self.item_of(self.builder.load(self.place_in(items, index)), kind)
            return self.context.cast(self.builder, item, kind.dtype, result)
        unsigned = signature.replace(args=(signature.args[0], types.uintp))
        return super().lower_getitem(result, expr, items, index, unsigned)

    def lower_setitem(self, items: Any, index: Any, value: Any, signature: Any) -> Any:
        kind = self.typeof(items.name)
        if is_plain_list(kind) and is_number(kind.dtype) and is_index(self.typeof(index.name)):
            place = self.place_in(items, index)
            return self.item_of(self.builder.store(self.value(value, kind.dtype), place), kind)
        return super().lower_setitem(items, index, value, signature)

    def value(self, variable: Any, kind: Any) -> Any:
        loaded = self.loadvar(variable.name)
        return self.context.cast(self.builder, loaded, self.typeof(variable.name), kind)

    def place_in(self, items: Any, index: Any) -> Any:
        builder, array, at = self.builder, self.loadvar(items.name), self.value(index, types.intp)
        model = self.context.data_model_manager[self.typeof(items.name)]
        if self.context.enable_boundscheck:
            length = builder.extract_value(model.get(builder, array, "shape"), 0)
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", at, length)):
                self.call_conv.return_user_exc(builder, IndexError, ("index is out of bounds",))
        return builder.gep(model.get(builder, array, "data"), [at], inbounds=True)


@register_pass(mutates_CFG=True, analysis_only=False)
class DirectLowering(NativeLowering):  # type: ignore[misc]
    _name = "direct_lowering"
    lowering_class = DirectIndexing


def is_number(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Float)


def is_index(kind: Any) -> bool:
    is_from_the_end = isinstance(kind, types.IntegerLiteral) and kind.literal_value < 0
    return isinstance(kind, types.Integer) and not is_from_the_end


def is_plain_list(kind: Any) -> bool:
    return isinstance(kind, types.Array) and (kind.ndim, kind.layout) == (1, "C")
