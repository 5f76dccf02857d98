"""`make models` after an edit and with nothing changed, beside a plain script that checks upstream's files."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from benchmarks.measure import CHECKOUT, cost, median, reference_folder

ROUNDS = 5
MAKE = ["make", "--old-file=.venv/installed", "models"]
TARGETS = {"the first build in a clone": None, "after editing a weighing": 5, "with nothing changed": 10}
MOST_MEGABYTES = 400


def _kilobytes(pid: str) -> int:
    """Of a process and its children. A page that forked processes share counts once."""
    with suppress(OSError):  # it has just ended
        own = re.search(r"Pss:\s*(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())
        children = [
            child for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()
        ]
        return (int(own[1]) if own else 0) + sum(map(_kilobytes, children))
    return 0


def peak_megabytes(folder: Path) -> float:
    """In a run of its own, since the sampling takes a core's time. Needs Linux."""
    peak = 0
    with subprocess.Popen(MAKE, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, _kilobytes(str(process.pid)))
            time.sleep(0.01)
    if process.returncode or not peak:
        sys.exit("cannot measure the memory of `make models`")
    return peak * 1024 / 1e6


def main() -> None:
    baseline: list[str | Path] = [sys.executable, Path(__file__).with_name("rebuild_baseline.py"), reference_folder()]
    edited, unchanged, theirs = [], [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "clone")
        os.environ["OPENARM_MODELS_CACHE"] = str(Path(name, "cache"))
        for part in ("measurements", "cad", "mjcf", "urdf", "usd"):
            if (CHECKOUT / part).is_dir():
                shutil.copytree(CHECKOUT / part, folder / part)
        shutil.copy(CHECKOUT / "Makefile", folder)
        (folder / ".venv").symlink_to(sys.prefix)
        sheet = folder / "measurements/openarm_v1/weighings.csv"
        text, steps = sheet.read_text(encoding="utf-8"), count(1)

        def reweigh() -> None:
            heavier = re.sub(r"(?<=^Gripper,)[\d.]+", lambda old: f"{float(old[0]) + next(steps):g}", text, flags=re.M)
            if heavier == text:
                sys.exit(f"{sheet.name} has no row Gripper to edit")
            sheet.write_text(heavier, encoding="utf-8")

        first = cost(MAKE, folder)
        for _ in range(ROUNDS):
            reweigh()
            edited.append(cost(MAKE, folder))
            unchanged.append(cost(MAKE, folder))
            theirs.append(cost(baseline, folder))
        reweigh()
        megabytes = peak_megabytes(folder)
    print(f"{'plain script on upstream':28} {median(theirs)}")
    for (job, target), ours in zip(TARGETS.items(), (first, median(edited), median(unchanged)), strict=True):
        ratio = median(theirs).seconds / ours.seconds
        verdict = f" (target {target}{', a miss' * (ratio < target)})" if target else ""
        print(f"{job:28} {ours.seconds:6.2f} s, {ratio:.1f} times faster{verdict}")
    print(f"all processes after an edit  {megabytes:6.0f} MB (target: under {MOST_MEGABYTES})")


if __name__ == "__main__":
    main()
