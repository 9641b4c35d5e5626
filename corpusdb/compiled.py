"""How kernels are compiled: by Numba, free of the interpreter lock, and cached on disk."""

import re
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

_PACKAGE = Path(__file__).parent
F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile a function that Python calls.

    Numba misses a change to a step or a constant in another file, so the cache is named by all that the file imports.
    """
    config: Any = numba.config
    usual = config.CACHE_DIR
    source = b"".join(path.read_bytes() for path in sorted(_with_imports(Path(function.__code__.co_filename))))
    config.CACHE_DIR = str(Path(usual or _PACKAGE / "__pycache__") / f"kernels-{zlib.crc32(source):08x}")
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
def _with_imports(path: Path) -> frozenset[Path]:
    imported = re.findall(r"^from corpusdb\.([\w.]+) import (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    modules = [
        name for module, names in imported for name in (module, *(f"{module}.{n}" for n in re.findall(r"\w+", names)))
    ]
    files = [_PACKAGE.joinpath(*module.split(".")).with_suffix(".py") for module in modules]
    return frozenset([path]).union(*(_with_imports(file) for file in files if file.exists()))
