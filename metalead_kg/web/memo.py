"""A bounded cache for threads: those that want one value at once wait for one computation of it."""

import threading
from collections.abc import Callable, Hashable
from typing import TypeVar, cast

from cachetools import LRUCache, cached

_Value = TypeVar("_Value")


class Memo:
    def __init__(self, size: int) -> None:
        @cached(LRUCache(size), key=lambda key, compute: key, condition=threading.Condition())
        def remembered(key: Hashable, compute: Callable[[], object]) -> object:
            return compute()

        self._remembered = remembered

    def get(self, key: Hashable, compute: Callable[[], _Value]) -> _Value:
        return cast(_Value, self._remembered(key, compute))
