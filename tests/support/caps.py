"""Caps on what a piece of a test may cost. They catch a runaway, and measure no speed."""

import time
import tracemalloc
from contextlib import contextmanager


@contextmanager
def cpu_capped(seconds):
    """This process's own, its server's threads included, so a busy machine changes little."""
    started = time.process_time()
    yield
    assert time.process_time() - started < seconds


@contextmanager
def memory_capped(megabytes):
    """The peak of what Python allocates meanwhile."""
    tracemalloc.start()
    try:
        yield
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < megabytes * 2**20
