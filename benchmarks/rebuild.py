"""`make models` for the V1 after editing a weighing, beside a plain script that checks upstream's files."""

import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.measure import CHECKOUT, cost, median, reference_folder

ROUNDS = 5


def main() -> None:
    baseline: list[str | Path] = [sys.executable, Path(__file__).with_name("rebuild_baseline.py"), reference_folder()]
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in ("measurements", "cad", "mjcf", "urdf"):
            shutil.copytree(CHECKOUT / part, folder / part)
        shutil.copy(CHECKOUT / "Makefile", folder)
        (folder / ".venv").symlink_to(sys.prefix)
        sheet = folder / "measurements/openarm_v1/weighings.csv"
        text = sheet.read_text(encoding="utf-8")
        for grams in range(313, 313 + ROUNDS):
            sheet.write_text(text.replace("312", str(grams)), encoding="utf-8")
            ours.append(cost(["make", "--old-file=.venv/installed", "models", "ROBOTS=openarm_v1"], folder))
            theirs.append(cost(baseline, folder))
    print(f"the V1 after an edit      {median(ours)} (target: under 400 MB)")
    print(f"plain script on upstream  {median(theirs)}")
    print(f"{median(theirs).seconds / median(ours).seconds:.1f} times faster (target 3)")


if __name__ == "__main__":
    main()
