"""The one way in which functions here are compiled, and cached on disk."""

import pickle
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import typeof, types
from numba.core import event
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.registry import CPUDispatcher

from svmplayground.svm.base.engine import CompileError, NotCached, compiler
from svmplayground.svm.compiled.callees import CalleeCompiler

F = TypeVar("F", bound=Callable[..., Any])

# numba notices only edits to a function's own file. With every file's checksum in the cache key,
# compiled functions may call each other across files.
_CHECKSUM = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


class _Compiling(event.Listener):
    def on_start(self, _: object) -> None:
        compiler.depth += 1
        compiler.on_compiling()

    def on_end(self, _: object) -> None:
        compiler.depth -= 1


class _CompilingOrLoading(event.Listener):
    _depth, _since = 0, 0.0

    def on_start(self, _: object) -> None:
        self._since = self._since if self._depth else time.perf_counter()
        self._depth += 1

    def on_end(self, _: object) -> None:
        self._depth -= 1
        compiler.seconds += 0.0 if self._depth else time.perf_counter() - self._since


event.register("numba:compile", _Compiling())
event.register("numba:compiler_lock", _CompilingOrLoading())


class _OnePerKind(CPUDispatcher):
    """numba would compile a function anew for each constant that compiled code passes to it."""

    def compile(self, signature: Any) -> Any:
        try:
            return super().compile(signature)
        except (CompileError, NotCached):
            raise
        except Exception as error:
            raise CompileError from error

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(types.unliteral, args)), kws)


class _CalledFromPython(_OnePerKind):
    @cached_property
    def _callee(self) -> Any:
        return _compile(self.py_func, self.targetoptions["_nrt"], from_python=False)

    @property
    def _numba_type_(self) -> Any:
        """Return what compiled code calls in its place."""
        return types.Dispatcher(self._callee)


def _compile(function: F, allocates: bool, from_python: bool, inline: bool = False) -> F:
    # The cache's files go by this name, and a function that is also a callee has two.
    function.__qualname__ = f"{function.__name__}{'' if from_python else '_callee'}_{_CHECKSUM:08x}"
    # No fastmath: it makes fresh and cached builds differ in their last bits.
    options = {
        "nopython": True,
        "nogil": True,
        "error_model": "numpy",
        "_nrt": allocates,
        "forceinline": inline,
        "no_cpython_wrapper": not from_python,
        "no_cfunc_wrapper": True,
    }
    dispatcher = (
        _CalledFromPython(function, locals={}, targetoptions=options)
        if from_python
        else _OnePerKind(function, locals={}, targetoptions=options, pipeline_class=CalleeCompiler)
    )
    with suppress(RuntimeError):  # no folder for the cache is writable
        dispatcher._cache = ForgivingCache(function)
    return cast(F, dispatcher)


def compiled(function: F) -> F:
    """Compile a function. For functions that Python calls."""
    return _compile(function, allocates=True, from_python=True)


def hot_loop(function: F) -> F:
    """The same for those that make no array, and so need not count references to any."""
    return _compile(function, allocates=False, from_python=True)


def internal(function: F) -> F:
    """For functions that only compiled code calls; leaving out the Python wrapper shortens the build."""
    return _compile(function, allocates=True, from_python=False)


def with_fixed_types(function: F) -> F:
    """The compiled function, less numba's look at the arguments' types, which takes longer than a small step.

    Only for arguments whose types never vary: a `State`, C-contiguous float64 arrays and numbers.
    """
    entry = None

    def call(*arguments: Any) -> Any:
        nonlocal entry
        if entry is None:
            entry = cast(Any, function).compile(tuple(map(typeof, arguments)))
        return entry(*arguments)

    return cast(F, call)


def inlined(function: F) -> F:
    """Compile it into its callers. For the bodies of inner loops. They may make no array."""
    return _compile(function, allocates=False, from_python=False, inline=True)


class _CheckedFiles(IndexDataCacheFile):
    def _load_index(self) -> Any:
        with suppress(Exception):  # unpickling rubbish can raise anything
            return dict(super()._load_index())
        return {}

    def _save_data(self, name: str, data: Any) -> None:
        pickled = self._dump(data)
        super()._save_data(name, (zlib.crc32(pickled), pickled))

    def _load_data(self, name: str) -> Any:
        checksum, pickled = super()._load_data(name)
        return pickle.loads(pickled) if zlib.crc32(pickled) == checksum else None


class ForgivingCache(FunctionCache):
    def __init__(self, function: Any) -> None:
        super().__init__(function)
        self._cache_file: Any
        self._cache_file.__class__ = _CheckedFiles

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(Exception):
            return super().load_overload(signature, context)
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, result)
