"""How long a bimanual comparison and the build's gate take, beside only loading the same files in the engines.

Each figure is the least CPU time of a fresh process, imports included. With OPENARM_REFERENCE set, the hand-kept
OpenArm pair is timed too. Exits 1 if a comparison takes more than three times as long as loading its files.
"""

import os
import resource
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
REPEATS = 3
MOST_RATIO = 3.0

LOAD = "import mujoco, pinocchio; pinocchio.buildModelFromUrdf(paths[0]); mujoco.MjModel.from_xml_path(paths[1])"
COMPARE = "import openarm_validation as v; assert v.compare(*paths).poses == 103"
GATE = "import openarm_validation as v; assert v.check_models(paths[0]).passed"
IMPORT = "import openarm_validation as v; v.check_models"


def cpu_seconds(code: str, *paths: Path) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    command = [sys.executable, "-c", f"import sys; paths = sys.argv[1:]; {code}", *map(str, paths)]
    times = []
    for _ in range(REPEATS):
        before = used()
        subprocess.run(command, check=True, env={**os.environ, "OMP_NUM_THREADS": "1"})
        times.append(used() - before)
    return min(times)


def main() -> int:
    pairs = {
        "generated": (ROOT / "urdf/openarm_v1/openarm_bimanual.urdf", ROOT / "mjcf/openarm_v1/openarm_bimanual.xml")
    }
    if folder := os.environ.get("OPENARM_REFERENCE"):
        urdf, mjcf = "openarm_description/bimanual_2026-05.urdf", "openarm_mujoco/v1/openarm_bimanual.xml"
        pairs["hand-kept"] = (Path(folder, urdf), Path(folder, mjcf))
    else:
        print("OPENARM_REFERENCE is not set, so the hand-kept pair is left out", file=sys.stderr)

    print(f"{'bimanual pair':<14}{'compare':>9}{'load only':>11}{'ratio':>7}")
    ratios = []
    for name, paths in pairs.items():
        comparing, loading = cpu_seconds(COMPARE, *paths), cpu_seconds(LOAD, *paths)
        ratios.append(comparing / loading)
        print(f"{name:<14}{comparing:>7.2f} s{loading:>9.2f} s{ratios[-1]:>7.2f}")
    gate, imports = cpu_seconds(GATE, ROOT / "mjcf/openarm_v1/robot.json"), cpu_seconds(IMPORT)
    print(f"the build's gate: {gate:.2f} s, of which imports take {imports:.2f} s")
    return int(max(ratios) > MOST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
