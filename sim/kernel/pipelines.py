"""numba's compiler, told to optimise a build once, as a whole.

Left alone, it optimises each function with all that it calls, and makes machine code of each.
"""

from typing import Any

from llvmlite import binding as llvm
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NativeLowering
from numba.core.types.misc import unliteral

from sim.kernel.lowering import Direct


class NoMachine:
    def set_env(self, name: str, environment: object) -> None:
        """Only code that calls back to Python, as `print` does, needs one."""


class Unbuilt(JITCodeLibrary):  # type: ignore[misc]
    codegen = NoMachine()

    def _optimize_final_module(self) -> None: ...

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class Built(JITCodeLibrary):  # type: ignore[misc]
    """A checked build plays few games, so it is optimised less and is ready sooner."""

    is_checked = False

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal
        tuning = llvm.create_pipeline_tuning_options(speed_level=1 if self.is_checked else 3)
        tuning.loop_unrolling = not self.is_checked
        tuning.loop_vectorization = tuning.slp_vectorization = not self.is_checked
        builder = llvm.create_pass_builder(self.codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)


@register_pass(mutates_CFG=True, analysis_only=False)
class DirectLowering(NativeLowering):  # type: ignore[misc]
    _name = "direct_lowering"
    lowering_class = Direct


class ForShipped(Compiler):  # type: ignore[misc]
    """numba's own passes, with our lowering."""

    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            (DirectLowering if step is NativeLowering else step, about)
            for step, about in pipeline.passes
        ]
        return [pipeline]


class ForPart(ForShipped):
    """A function that is only ever called from compiled code."""

    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        super().__init__(typing, target, Unbuilt(target.codegen(), "part"), *others)


def once_for_all_constants(dispatcher: Any) -> Any:
    """numba would compile a function again for each constant that it is called with."""
    template_for = dispatcher.get_call_template
    dispatcher.get_call_template = lambda given, named: template_for(
        tuple(map(unliteral, given)), named
    )
    return dispatcher


class ForWhole(ForShipped):
    """The entry of a build."""

    def __init__(self, typing: Any, target: Any, library: Any, *others: Any) -> None:
        library, flags = Built(target.codegen(), "whole"), others[2]
        library.is_checked = flags.boundscheck
        library.enable_object_caching()
        super().__init__(typing, target, library, *others)
