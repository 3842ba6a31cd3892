"""numba's disk cache, in which whatever cannot be read or written is a miss.

numba never flushes its files, so a power cut can leave them empty, cut short or holed. Damaged machine code can
crash the process as it loads, so each entry carries a checksum.
"""

import pickle
import zlib
from contextlib import suppress
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile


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
