"""The gate in processes of its own, so that the command uses a second core.

One process loads the engines while the build derives the models. It then forks, and the two share the gate's parts.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from multiprocessing.connection import Connection
from pathlib import Path

from openarm_pipeline.base.forks import beside, forked, may_fork
from openarm_validation.readers.usd import load_usd_for_forks
from openarm_validation.results.values import Check, Finding, GateReport

Gate = Callable[[Path], Callable[[], GateReport]]
"""Starts on a `robot.json`, and returns a function that gives the report."""

_MOST_PARTS = 256  # each is one byte in the queue


def own_gate(manifest: Path) -> Callable[[], GateReport]:
    """The gate in this process."""
    from openarm_validation.gate.checks import check_models

    return lambda: check_models(manifest)


def _shared(parts: Sequence[Iterable[Check | Finding]]) -> list[Check | Finding]:
    """The results in the parts' order. Each of two processes takes the next part when it is free."""
    queue, filling = os.pipe()
    os.write(filling, bytes(range(min(len(parts), _MOST_PARTS))))
    os.close(filling)

    def take() -> dict[int, list[Check | Finding]]:
        return {turn[0]: list(parts[turn[0]]) for turn in iter(lambda: os.read(queue, 1), b"")}

    with beside(take) as other:
        done = take() | other()
    os.close(queue)
    return [result for index, part in enumerate(parts) for result in done.get(index, part)]


def _serve(build: Connection, expect_usd: bool) -> None:
    from openarm_validation.gate.checks import gate_parts, gate_report, load_engines

    load_engines()
    load_usd = cache(load_usd_for_forks)  # a second call would start a thread
    if expect_usd:
        load_usd()
    while True:
        manifest = build.recv()
        if (manifest.parents[2] / "usd").is_dir():
            load_usd()
        build.send(gate_report(_shared(gate_parts(manifest))))


@contextmanager
def side_gate(expect_usd: bool = False) -> Iterator[Gate]:
    if not may_fork():
        yield own_gate
        return
    with forked(lambda build: _serve(build, expect_usd)) as server:

        def start(manifest: Path) -> Callable[[], GateReport]:
            def report() -> GateReport:
                with suppress(EOFError, OSError):
                    received: GateReport = server.recv()
                    return received
                return own_gate(manifest)()  # whatever stopped the child now shows here, as it would without one

            with suppress(OSError):
                server.send(manifest)
            return report

        yield start
