"""Arrays whose references are not counted.

A user's method may allocate, so it counts each array that it is given, by two atomic operations.
For a small game that takes longer than the rules do.
"""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _without_owner(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, value)
        array.meminfo = cgutils.get_null_value(array.meminfo.type)
        return array._getvalue()
    for index, part in enumerate(kind if isinstance(kind, types.BaseTuple) else ()):
        inner = _without_owner(context, builder, part, builder.extract_value(value, index))
        value = builder.insert_value(value, inner, index)
    return value


borrowed = intrinsic(
    lambda _, kind: (
        kind(kind),
        lambda context, builder, _, given: _without_owner(context, builder, kind, given[0]),
    )
)
"""The same value, however deep in tuples its arrays lie. Its caller must keep them alive."""
