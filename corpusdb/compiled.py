"""How kernels are compiled: by Numba, free of the interpreter lock, and cached on disk."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile a function that Python calls."""
    config: Any = numba.config
    usual = config.CACHE_DIR
    folder = Path(function.__code__.co_filename).parent
    config.CACHE_DIR = str(Path(usual or folder / "__pycache__") / _stamp(folder))
    try:
        return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    finally:
        config.CACHE_DIR = usual


def step(function: F) -> F:
    """Compile a function that only kernels call. It may not allocate arrays.

    Counting references to its array arguments would cost more than its work, so that is off.
    """
    options: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, numba.njit(error_model="numpy", forceinline=True, **options)(function))


@cache
def _stamp(folder: Path) -> str:
    """Numba misses a change to a step in another file, so each state of a subpackage gets its own cache."""
    return f"kernels-{zlib.crc32(b''.join(path.read_bytes() for path in sorted(folder.glob('*.py')))):08x}"
