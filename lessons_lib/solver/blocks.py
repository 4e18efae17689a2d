"""Work on a long table a block of rows at a time, so that it stays in the processor's cache."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

IN_CACHE = 2**16  # values that fit in a processor's cache
NARROW = 64  # columns. Along shorter rows NumPy is slow, and BLAS's threads get in each other's way
LONG = 2**16  # rows; fewer are done before a second thread has paid for its start
THREADS = min(os.cpu_count() or 1, 4)  # more would only wait for the memory and for Python's lock


def row_blocks(m: int, n: int, values: int = IN_CACHE) -> Iterator[slice]:
    """Slices of m rows of length n, with about this many values in each."""
    size = max(values // max(n, 1), 1)
    return (slice(first, first + size) for first in range(0, m, size))


def add_up(work: Callable[[slice], Any], m: int, n: int, values: int = IN_CACHE) -> Any:
    """The sum of work(rows) over the blocks. Threads share out those of a long, narrow table."""
    if m * n <= values:
        return work(slice(None))
    blocks = list(row_blocks(m, n, values))
    threads = min(THREADS, len(blocks) // 2)
    if m < LONG or n >= NARROW or threads < 2:
        return sum(map(work, blocks))

    @np.errstate(all="ignore")  # as in `fit`; a new thread does not inherit it
    def share(k: int) -> Any:
        first, end = (len(blocks) * j // threads for j in (k, k + 1))
        return sum(map(work, blocks[first:end]))

    with ThreadPoolExecutor(threads - 1) as pool:
        others = pool.map(share, range(1, threads))
        return share(0) + sum(others)


def for_each(work: Callable[[slice], object], m: int, n: int, values: int = IN_CACHE) -> None:
    """The same, for work that writes its results in place."""

    def nothing_to_add(rows: slice) -> int:
        work(rows)
        return 0

    add_up(nothing_to_add, m, n, values)
