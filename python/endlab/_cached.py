"""`functools.cached_property`, without the lock that it has in Python 3.11.

That lock is shared by all instances of a class. A worker that was forked while another thread held it would hang.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class cached_property(Generic[Value]):
    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]

        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value
