"""Work in a forked process, so that the command `build` uses a second core without importing everything again."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import TypeVar

from openarm_pipeline.base.reuse import kept_results

Result = TypeVar("Result")

_allowed = ContextVar("forks", default=False)


@contextmanager
def allowing_forks() -> Iterator[None]:
    """For a command. A program that calls our functions does not expect children."""
    token = _allowed.set(True)
    try:
        yield
    finally:
        _allowed.reset(token)


def may_fork() -> bool:
    """Never beside another thread, whose locks the child could find held."""
    if not _allowed.get() or sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2:
        return False
    return len(list(Path("/proc/self/task").glob("*"))) == 1


@contextmanager
def forked(work: Callable[[Connection], None]) -> Iterator[Connection]:
    """A child that does `work`. If it fails, the parent learns only that the connection ended."""
    ours, theirs = Pipe()
    if (child := os.fork()) == 0:
        try:
            ours.close()
            work(theirs)
        finally:
            os._exit(0)
    theirs.close()
    try:
        yield ours
    finally:
        ours.close()
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)


@contextmanager
def beside(work: Callable[[], Result]) -> Iterator[Callable[[], Result]]:
    """Start on `work`, and give a function that waits for its result. What it changes in memory may be lost."""
    if not may_fork():
        yield work
        return
    with forked(lambda parent: parent.send((work(), kept_results()))) as child:

        def result() -> Result:
            with suppress(EOFError, OSError):
                done: Result
                done, kept = child.recv()
                kept_results().update(kept)
                return done
            return work()  # whatever stopped the child now shows here, as it would without one

        yield result
