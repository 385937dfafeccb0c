"""Short arrays whose length the compiler knows, so that it unrolls the loops over them."""

from typing import Any

from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

SHORT = 16


def with_length(array: NDArray[Any]) -> tuple[NDArray[Any], tuple[int, ...]]:
    """A tuple's length is part of its type."""
    return array, (0,) * len(array) * (len(array) <= SHORT)


def _emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (kind, length), value = signature.args[0], builder.extract_value(arguments[0], 0)
    array = context.make_array(kind)(context, builder, value)
    if len(length):
        array.nitems = context.get_constant(types.intp, len(length))
        array.shape = builder.insert_value(array.shape, array.nitems, 0)
    return array._getvalue()


sized = intrinsic(lambda _, pair: (pair[0](pair), _emit))
"""The array from a pair that `with_length` made. It is for code that counts no references."""
