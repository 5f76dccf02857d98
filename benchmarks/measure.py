"""What the benchmarks share: the reference folder, and the cost of a command."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:6.2f} s {self.megabytes:5.0f} MB"


def reference_folder() -> Path:
    if not os.environ.get("OPENARM_REFERENCE"):
        sys.exit("set OPENARM_REFERENCE to the folder of real files; docs/benchmarks.md says what it holds")
    return Path(os.environ["OPENARM_REFERENCE"]).resolve()


def cost(command: Sequence[str | Path], folder: Path) -> Cost:
    """Wall time and peak resident memory of a command, which must succeed."""
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        output = process.stdout.read().decode() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed:\n{output}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(sorted(each.seconds for each in costs)[len(costs) // 2], max(each.megabytes for each in costs))
