"""Compiling a callee as a fragment of whatever calls it.

Numba optimises each function together with all that it calls, and makes machine code of the lot.
So a function five calls deep is compiled five times. A fragment stops short of both, and the
function that Python calls does them once for everything.
"""

from typing import Any

from numba.core import codegen, compiler, event


class _Chooser(event.Listener):  # type: ignore[misc]
    """While our code compiles, each function that Python cannot call is made a fragment.

    That takes in Numba's own, such as `np.empty` and `max`, and the helpers of a user's game.
    """

    def __init__(self) -> None:
        self._under_way: list[bool] = []
        """Whether each is ours. Numba holds one lock through all of a compile."""

    def on_start(self, started: Any) -> None:
        dispatcher = started.data["dispatcher"]
        self._under_way.append((dispatcher.py_func.__module__ or "").startswith("plywise"))
        if any(self._under_way) and dispatcher.targetoptions.get("no_cpython_wrapper"):
            dispatcher._compiler.pipeline_class = _FragmentCompiler

    def on_end(self, ended: Any) -> None:
        self._under_way.pop()


def compile_callees_as_fragments() -> None:
    event.register("numba:compile", _Chooser())


class _FragmentCompiler(compiler.Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        super().__init__(typing, target, _Fragment(target.codegen(), "fragment"), *rest)
        self.state.flags.no_cfunc_wrapper = True


class _Fragment(codegen.JITCodeLibrary):  # type: ignore[misc]
    @property
    def codegen(self) -> Any:
        return _WithoutEngine(self._codegen)

    def _optimize_functions(self, module: Any) -> None:
        """As Numba does, which some loops need in order to run in vectors, less declarations."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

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
