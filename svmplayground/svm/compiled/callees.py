"""Shortens compiling: a function that another compiled function calls gets no machine code of its own.

numba optimises each function, and makes machine code for it, together with all that it calls. So a loop at the end of
a chain of ten calls would be built eleven times. A callee here stays as plain LLVM code, for its caller to link.
"""

from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class CalleeCompiler(Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _OnlyForLinking(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class _OnlyForLinking(JITCodeLibrary):
    _final_module: Any

    def _optimize_final_module(self) -> None:
        self._shared_module = code = self._final_module
        for function in code.functions:
            if not function.is_declaration and function.linkage == binding.Linkage.external:
                function.linkage = "linkonce_odr"  # two callees may each bring a copy
        # numba wants machine code that holds the variables for the functions' environments.
        variables = [str(each) for each in code.global_variables if each.name.startswith("_ZN08NumbaEnv")]
        self._final_module = binding.parse_assembly("\n".join(variables))
        self._final_module.name, self._final_module.triple = code.name, code.triple
