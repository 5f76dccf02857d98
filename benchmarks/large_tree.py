"""CPU time and peak memory of `lint` and `compare` on trees of 100 to 800 links, each in a fresh process.

Exits 1 if 400 links take 1 GB, or if eight times the links take over twelve times as long.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

COUNTS = (100, 200, 400, 800)
_MEASURE = """
import resource, sys, time, openarm_validation as v
urdf, mjcf = sys.argv[1:]
lint, compare = v.lint, v.compare
start = time.process_time()
assert {}
print(time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""
JOBS = {"lint": "lint(urdf).passed and lint(mjcf).passed", "compare": "compare(urdf, mjcf).passed"}


def write_tree(folder: Path, count: int, chain: int = 10) -> tuple[Path, Path]:
    """Arms of `chain` links in a row on a rail, each link with a shape and a servo, in both formats."""
    urdf, bodies, servos = ['<link name="world"/>'], [], []
    for i in range(count):
        first, last = i % chain == 0, i % chain == chain - 1 or i == count - 1
        xyz, axis = f"{i / chain} 0 0" if first else "0 0 0.1", ("0 1 0", "1 0 0", "0 0 1")[i % 3]
        centre = '<origin xyz="0 0 0.05"/>'
        urdf.append(
            f'<link name="l{i}"><inertial>{centre}<mass value="0.2"/>'
            '<inertia ixx="2e-4" iyy="2e-4" izz="1e-4" ixy="0" ixz="0" iyz="0"/></inertial>'
            f'<collision>{centre}<geometry><box size="0.04 0.04 0.08"/></geometry></collision></link>'
            f'<joint name="j{i}" type="revolute"><parent link="{"world" if first else f"l{i - 1}"}"/>'
            f'<child link="l{i}"/><origin xyz="{xyz}"/><axis xyz="{axis}"/><dynamics damping="1"/>'
            '<limit lower="-1" upper="1" effort="50" velocity="2"/></joint>'
        )
        bodies.append(
            f'<body name="l{i}" pos="{xyz}"><joint name="j{i}" axis="{axis}" range="-1 1" damping="1"/>'
            '<inertial pos="0 0 0.05" mass="0.2" diaginertia="2e-4 2e-4 1e-4"/>'
            '<geom type="box" size="0.02 0.02 0.04" pos="0 0 0.05"/>' + "</body>" * (i % chain + 1) * last
        )
        servos.append(f'<position joint="j{i}" kp="50" ctrlrange="-1 1" forcerange="-50 50"/>')
    (folder / "tree.urdf").write_text(f'<robot name="tree">{"".join(urdf)}</robot>')
    (folder / "tree.xml").write_text(
        '<mujoco><compiler angle="radian"/><option integrator="implicitfast"/>'
        f"<worldbody>{''.join(bodies)}</worldbody><actuator>{''.join(servos)}</actuator></mujoco>"
    )
    return folder / "tree.urdf", folder / "tree.xml"


def cost(job: str, paths: tuple[Path, Path]) -> tuple[float, float]:
    """CPU seconds, without imports, and megabytes."""
    printed = subprocess.check_output([sys.executable, "-c", _MEASURE.format(JOBS[job]), *paths], text=True)
    seconds, peak = map(float, printed.split())
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def main() -> int:
    costs: dict[tuple[str, int], tuple[float, float]] = {}
    for count in COUNTS:
        with tempfile.TemporaryDirectory() as folder:
            paths = write_tree(Path(folder), count)
            costs |= {(job, count): cost(job, paths) for job in JOBS}
        print(f"{count} links" + "".join("   {} {:5.2f} s {:4.0f} MB".format(job, *costs[job, count]) for job in JOBS))
    growth = {job: costs[job, COUNTS[-1]][0] / costs[job, COUNTS[0]][0] for job in JOBS}
    print("eight times the links: " + ", ".join(f"{job} {ratio:.1f} times the time" for job, ratio in growth.items()))
    return int(max(growth.values()) > 12 or max(costs[job, 400][1] for job in JOBS) >= 1000)


if __name__ == "__main__":
    sys.exit(main())
