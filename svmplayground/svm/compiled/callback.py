"""Lets a compiled loop ask Python for something."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def ask_python(_: Any, function_id: Any, number: Any) -> Any:
    """Call the function with this `id`, which takes and returns an int. What it raises is passed on.

    The caller keeps the function alive. A ctypes callback would swallow exceptions, Ctrl-C among them.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        python = context.get_python_api(builder)
        lock, argument = python.gil_ensure(), python.long_from_ssize_t(values[1])
        result = python.call_function_objargs(builder.inttoptr(values[0], python.pyobj), [argument])
        python.decref(argument)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
            python.gil_release(lock)
            context.call_conv.return_exc(builder)
        answer = python.number_as_ssize_t(result)
        python.decref(result)
        python.gil_release(lock)
        return answer

    return types.intp(types.intp, types.intp), emit
