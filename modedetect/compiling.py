"""Compiling the few loops that arrays cannot express."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def compiled(**options: Any) -> Callable[[F], F]:
    """Return a decorator that compiles a function with numba, and caches the result on disk if it can."""

    def decorate(function: F) -> F:
        try:
            return cast(F, numba.njit(cache=True, nogil=True, **options)(function))
        except RuntimeError:  # Neither the installation nor the home folder can be written to.
            return cast(F, numba.njit(nogil=True, **options)(function))

    return decorate
