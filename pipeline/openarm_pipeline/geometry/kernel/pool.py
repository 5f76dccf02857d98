"""Kernel processes, kept until the program ends.

In processes of their own, Open CASCADE uses every core, prints nowhere, stops at Ctrl-C, and cannot take the program
down with a damaged solid. They are plain subprocesses because `multiprocessing` would import a caller's script again.
"""

from __future__ import annotations

import atexit
import os
import pickle
import queue
import re
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from openarm_pipeline.geometry.kernel import NoKernelError

MOST_SECONDS = 600  # for one solid
_MOST_WORKERS = 4  # each holds its own copy of the kernel

Job = tuple[str, bytes, tuple[Any, ...]]  # a task's name, a STEP file of one solid, and the task's other arguments


@dataclass(frozen=True)
class Fault:
    """Why a solid cannot be used, worded to follow its name."""

    reason: str


@dataclass(frozen=True)
class NoKernel:
    """OCP could not be imported."""

    error: str


class _Worker:
    def __init__(self) -> None:
        self._process = self._launch()

    @staticmethod
    def _launch() -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "openarm_pipeline.geometry.kernel.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
        )

    def ask(self, job: Job) -> Any:
        if self._process.poll() is not None:
            self.stop()
            self._process = self._launch()
        process = self._process
        assert process.stdin and process.stdout
        watchdog = threading.Timer(MOST_SECONDS, process.kill)
        watchdog.start()
        try:
            pickle.dump(job, process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            self.stop()
            return Fault(f"crashed the geometry kernel, or took it more than {MOST_SECONDS} s")
        finally:
            watchdog.cancel()

    def stop(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:  # leaving the block closes the pipes and waits
            pass


_workers: list[_Worker] = []
_in_use = threading.Lock()


def start(count: int) -> None:
    """Have up to `count` processes load the kernel while the caller does something else."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    while len(_workers) < min(count, cores, _MOST_WORKERS):
        _workers.append(_Worker())


@atexit.register
def stop() -> None:
    while _workers:
        _workers.pop().stop()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_workers.clear)


def run(jobs: Iterable[Job]) -> Iterator[tuple[Job, Any]]:
    """Each job and its result or `Fault`, as they finish. Work starts with the first, and takes the largest at hand."""
    with _in_use:
        start(1)
        idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()
        for worker in _workers:
            idle.put(worker)
        waiting: queue.PriorityQueue[tuple[int, int, Job]] = queue.PriorityQueue()

        def do_one() -> tuple[Job, Any]:
            worker, job = idle.get(), waiting.get()[2]
            try:
                return job, worker.ask(job)
            finally:
                idle.put(worker)

        threads, futures = ThreadPoolExecutor(len(_workers)), []
        try:
            for index, job in enumerate(jobs):
                waiting.put((-len(job[1]), index, job))
                futures.append(threads.submit(do_one))
            for future in as_completed(futures):
                job, result = future.result()
                if isinstance(result, NoKernel):
                    raise NoKernelError(_installation_advice(result.error))
                yield job, result
        except BaseException:
            threads.shutdown(wait=False, cancel_futures=True)
            stop()
            raise
        threads.shutdown()


def _installation_advice(error: str) -> str:
    if re.search(r"lib\w+\.so", error):
        return (
            f"reading STEP needs system libraries that are missing ({error}); install them with "
            "`apt-get install libgl1 libx11-6` (Debian, Ubuntu) or `dnf install mesa-libGL libX11` (Fedora)"
        )
    return f"reading STEP needs Open CASCADE ({error}); install it with `pip install cadquery-ocp-novtk`"
