"""Batches that are sized in characters."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def batch_by_size(
    items: Iterable[Item], size: int, measure: Callable[[Item], int]
) -> Iterator[list[Item]]:
    """Consecutive items, until their measures reach `size`."""
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += measure(item)
        if total >= size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
