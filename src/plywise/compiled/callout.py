"""Calling a Python function from machine code, which can still be kept on disk."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _emit_call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    python = context.get_python_api(builder)
    lock = python.gil_ensure()
    function, number = builder.inttoptr(arguments[0], python.pyobj), arguments[1]
    boxed = python.long_from_longlong(number)
    answer = python.call_function_objargs(function, [boxed])
    python.decref(boxed)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, answer)):
        python.gil_release(lock)
        context.call_conv.return_exc(builder)
    result = python.float_as_double(answer)
    python.decref(answer)
    python.gil_release(lock)
    return result


call_python = intrinsic(
    lambda _, address, number: (types.float64(types.int64, types.int64), _emit_call)
)
"""`function(number)`, where `address` is `id(function)`. The function must return a float, and
the caller keep it alive. What it raises reaches Python with its traceback."""
