"""Reading STEP against a plain CadQuery script, and at ten times the parts. Exits 1 if a target is missed.

Each figure is a whole process, start-up included. Memory is the sum of the peaks of a process and its children, as
Linux reports them. Needs OPENARM_REFERENCE, and CadQuery in .venv-cad (`make bench` provides that).
"""

import gzip
import itertools
import json
import math
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.measure import CHECKOUT, reference_folder

SUB_ASSEMBLY = "top_0_0_0"  # a whole robot arm, and the sub-assembly with the most parts
MOST_MEGABYTES = 1000
COPIES = 10

BASELINE = """
import sys
import cadquery as cq
solids = cq.importers.importStep(sys.argv[1]).solids().vals()
print(sum([(s.Volume(), s.Center(), cq.Shape.matrixOfInertia(s))[0] for s in solids]) * 1e-9)
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: bytes

    @property
    def volumes(self) -> list[float]:
        return [part["volume_m3"] for part in json.loads(self.output)["parts"]]


def _note_peaks(pid: str, peaks: dict[str, int]) -> None:
    with suppress(OSError):
        if found := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            peaks[pid] = int(found[1])
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                _note_peaks(child, peaks)


def run(*command: str | Path, cache: Path) -> Run:
    peaks: dict[str, int] = {}
    finished, start = threading.Event(), time.perf_counter()
    environment = os.environ | {"OPENARM_MODELS_CACHE": str(cache)}
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=environment)

    def watch() -> None:
        while not finished.wait(0.05):
            _note_peaks(str(process.pid), peaks)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    output, errors = process.communicate()
    seconds = time.perf_counter() - start
    finished.set()
    watcher.join()
    if process.returncode:
        sys.exit(errors.decode())
    return Run(seconds, sum(peaks.values()) * 1024 / 1e6, output)


def parts(file: Path, cache: Path, *patterns: str) -> Run:
    return run(Path(sys.executable).with_name("openarm-models"), "parts", "--json", file, *patterns, cache=cache)


def all_different(text: bytes) -> bytes:
    """The same geometry with the last digits of each tolerance changed, so that no solid is seen to repeat another."""
    serial = itertools.count(1)
    return re.sub(
        rb"(UNCERTAINTY_MEASURE_WITH_UNIT\s*\(\s*LENGTH_MEASURE\s*\()([^)]*)",
        lambda match: match[1] + b"%.14E" % (float(match[2]) * (1 + next(serial) * 1e-12)),
        text,
    )


def repeated(text: bytes, copies: int) -> bytes:
    head, _, rest = text.partition(b"DATA;")
    data, _, tail = rest.rpartition(b"ENDSEC;")
    renumbered = (re.sub(rb"#(\d+)", rb"#\g<1>%02d" % copy, data) for copy in range(copies))
    return all_different(b"".join([head, b"DATA;", *renumbered, b"ENDSEC;", tail]))


def speed(folder: Path, text: bytes) -> bool:
    large, different = folder / "large_assembly.step", folder / "different.step"
    large.write_bytes(text)
    different.write_bytes(all_different(text))
    baseline = run(CHECKOUT / ".venv-cad/bin/python", "-c", BASELINE, large, cache=folder)
    cold = parts(large, folder / "cold")
    # The script integrates with the kernel's fixed rule, so it is itself only this close.
    if not math.isclose(sum(cold.volumes), float(baseline.output.split()[-1]), rel_tol=1e-4):
        sys.exit("the two readers disagree about the volume")
    rows = [
        ("cold", cold, 3),
        ("cold, no solid repeated", parts(different, folder / "different"), 3),
        ("one sub-assembly, cold", parts(large, folder / "part", SUB_ASSEMBLY), 6),
        ("unchanged, median of 5", sorted((parts(large, folder / "cold") for _ in range(5)), key=_seconds)[2], 100),
    ]
    print(f"{'large_assembly.step':26}{'parts':>6}{'s':>8}{'MB':>6}{'faster':>8}{'target':>8}")
    print(f"{'plain CadQuery script':26}{'':6}{baseline.seconds:8.2f}{baseline.megabytes:6.0f}")
    met = True
    for name, result, target in rows:
        ratio = baseline.seconds / result.seconds
        missed = ratio < target or result.megabytes >= MOST_MEGABYTES
        figures = f"{len(result.volumes):6}{result.seconds:8.2f}{result.megabytes:6.0f}{ratio:8.1f}{target:8}"
        print(f"{name:26}{figures}{'  MISSED' if missed else ''}")
        met &= not missed
    return met


def _seconds(result: Run) -> float:
    return result.seconds


def scaling(folder: Path) -> bool:
    text, results = (CHECKOUT / "cad/openarm_v1/openarm_v1.step").read_bytes(), []
    print(f"\n{'openarm_v1.step, cold':26}{'parts':>6}{'s':>8}{'MB':>6}")
    for copies in (1, COPIES):
        file = folder / f"times_{copies}.step"
        file.write_bytes(repeated(text, copies))
        results.append(result := parts(file, folder / f"cache_{copies}"))
        print(f"{f'× {copies}':26}{len(result.volumes):6}{result.seconds:8.2f}{result.megabytes:6.0f}")
    slower, larger = results[1].seconds / results[0].seconds, results[1].megabytes / results[0].megabytes
    met = max(slower, larger) <= COPIES
    print(f"{'growth':32}{slower:8.1f}{larger:6.1f}  target: at most {COPIES}{'' if met else '  MISSED'}")
    return met


def main() -> None:
    text = gzip.decompress((reference_folder() / "step/large_assembly.step.gz").read_bytes())
    with tempfile.TemporaryDirectory() as folder:
        met = [speed(Path(folder), text), scaling(Path(folder))]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
