"""Work on a long table a block of rows at a time, so that it stays in the processor's cache."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from lessons_lib.model import Array

IN_CACHE = 2**16  # values that fit in a processor's cache
NARROW = 64  # columns. Along shorter rows NumPy is slow, and BLAS's threads get in each other's way
ONE_THREAD = 2**18  # multiplications; BLAS gives a product of this size to one thread
LONG = 2**16  # rows; with fewer, a step is over before our threads have paid for their start
TURNS = 4  # blocks; a thread with fewer to do does not pay for its start
THREADS = min(os.cpu_count() or 1, 4)  # more would only wait for the memory and for Python's lock


def row_blocks(m: int, n: int, values: int = IN_CACHE) -> Iterator[slice]:
    """Slices of m rows of length n, with about this many values in each."""
    size = max(values // max(n, 1), 1)
    return (slice(first, first + size) for first in range(0, m, size))


def in_threads(work: Callable[[slice], Any], blocks: Iterable[slice]) -> list[Any]:
    """work(rows) for each block, in order. Whichever thread is free takes the next."""
    blocks = list(blocks)
    threads = min(THREADS, len(blocks) // TURNS)
    if threads < 2:
        return [work(rows) for rows in blocks]
    results, waiting = [None] * len(blocks), enumerate(blocks)

    @np.errstate(all="ignore")  # as in `fit`; a new thread does not inherit it
    def take_turns() -> None:
        for k, rows in waiting:
            results[k] = work(rows)

    with ThreadPoolExecutor(threads - 1) as pool:
        others = [pool.submit(take_turns) for _ in range(threads - 1)]
        take_turns()
    for other in others:
        other.result()  # raises what it met
    return results


def add_up(work: Callable[[slice], Any], m: int, n: int, values: int = IN_CACHE) -> Any:
    """The sum of work(rows) over the blocks, for work with products that BLAS may share out."""
    if m * n <= values:
        return work(slice(None))
    blocks = row_blocks(m, n, values)
    return sum(map(work, blocks) if m < LONG or n >= NARROW else in_threads(work, blocks))


def for_each(work: Callable[[slice], object], m: int, n: int, values: int = IN_CACHE) -> None:
    """The same, for work that writes its results in place."""

    def nothing_to_add(rows: slice) -> int:
        work(rows)
        return 0

    add_up(nothing_to_add, m, n, values)


def gram(A: Array) -> Array:
    """A @ A.T, in pieces if A has few rows: once woken, BLAS's threads spin beside ours.

    NumPy has no way to limit those threads, and the solver may use nothing else.
    """
    n, m = A.shape
    if n > NARROW or n * n * m <= ONE_THREAD:
        return np.dot(A, A.T)
    size = ONE_THREAD // n**2
    whole = m - m % size
    pieces = A[:, :whole].reshape(n, -1, size).swapaxes(0, 1)
    return (pieces @ pieces.mT).sum(axis=0) + gram(A[:, whole:])
