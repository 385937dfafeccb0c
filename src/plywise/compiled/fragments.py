"""Compiling a callee as a fragment of whatever calls it.

Numba optimises each function together with all that it calls, and makes machine code of the lot.
So a function five calls deep is compiled five times. A fragment stops short of both, and the
function that Python calls does them once for everything.
"""

from typing import Any

from numba.core import codegen, compiler


class FragmentCompiler(compiler.Compiler):  # type: ignore[misc]
    """Give this as Numba's `pipeline_class`. Only compiled code can call the result."""

    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        super().__init__(typing, target, _Fragment(target.codegen(), "fragment"), *rest)
        self.state.flags.no_cpython_wrapper = self.state.flags.no_cfunc_wrapper = True


class _Fragment(codegen.JITCodeLibrary):  # type: ignore[misc]
    @property
    def codegen(self) -> Any:
        return _WithoutEngine(self._codegen)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _WithoutEngine:
    """A fragment has no address, at which Numba could store its Python environment."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def set_env(self, name: str, environment: Any) -> None:
        pass
