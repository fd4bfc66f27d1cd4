"""Delta debugging: finds a short part of a sequence that still fails."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


async def shorten(items: Sequence[T], still_fails: Callable[[list[T]], Awaitable[bool]], tries: int) -> list[T]:
    """Remove ever smaller runs of items, with at most `tries` calls of `still_fails`."""
    kept, size = list(items), max(1, len(items) // 2)
    while size and tries:
        start = 0
        while start < len(kept) and tries:
            tries -= 1
            if await still_fails(candidate := kept[:start] + kept[start + size :]):
                kept = candidate
            else:
                start += size
        size //= 2
    return kept
