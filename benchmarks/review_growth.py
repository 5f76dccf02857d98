"""How the cost of `diff` grows with the links, and that of `uncertainty` with the rows of the weighings."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.measure import cost, median

COMMAND = Path(sys.executable).with_name("openarm-models")
MOST_GROWTH = 1.5  # over proportion: ten times the input may take 15 times as long
_MOTOR = {"rated_torque": 300, "peak_torque": 700, "speed": 10, "kp": 200, "kv": 20, "armature": 1, "damping": 0.1}


def _inertial(mass: float, offset: float = 0.0) -> dict[str, Any]:
    tensor = {"xx": 1e-3 * mass, "yy": 1e-3 * mass, "zz": 1e-3 * mass, "xy": 0, "xz": 0, "yz": 0}
    return {"mass": mass, "com": [0.01, offset, 0.02], "tensor": tensor}


def _chain(count: int, mass: float = 0.1) -> dict[str, Any]:
    """One arm, which is the worst case: every joint carries all that follow it."""
    links: dict[str, Any] = {f"link{index}": {"inertial": _inertial(mass)} for index in range(count)}
    for index in range(1, count):
        place = {
            "parent": f"link{index - 1}",
            "xyz": [0, 0, 0.05],
            "axis": [[1, 0, 0], [0, 1, 0], [0, 0, 1]][index % 3],
        }
        links[f"link{index}"]["joint"] = {"name": f"joint{index}", "range": [-1, 1], "motor": "servo", **place}
    return {"format": 1, "name": "chain", "motors": {"servo": _MOTOR}, "links": links}


def heavier_chain(folder: Path, links: int) -> list[str]:
    """A committed chain whose links have each gained 10 g since."""
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.org", "-c", "commit.gpgsign=false"]
    (folder / "robot.yaml").write_text(json.dumps(_chain(links)))
    cost([COMMAND, "build"], folder)
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Chain"]):
        subprocess.run([*git, *arguments], cwd=folder, check=True)
    (folder / "robot.yaml").write_text(json.dumps(_chain(links, 0.11)))
    return ["diff"]


def weighed_chain(folder: Path, rows: int, parts: int = 30) -> list[str]:
    """Eight links with fitted parts, weighed in turn until there are `rows` readings."""
    description: dict[str, Any] = {**_chain(8), "weighings": "weighings.csv"}
    for link in description["links"].values():
        del link["inertial"]
    description["parts"] = {
        f"part{index}": {"link": f"link{index % 8}", "inertial": _inertial(0.1, index / parts / 20), "fit": f"g{index}"}
        for index in range(parts)
    }
    (folder / "robot.yaml").write_text(json.dumps(description))
    lines = (f"row{index},100,g,1,part{index % parts}\n" for index in range(rows))
    (folder / "weighings.csv").write_text("name,mass,unit,uncertainty,parts\n" + "".join(lines))
    return ["uncertainty"]


def _growth(what: str, prepare: Callable[[Path, int], list[str]], sizes: tuple[int, int]) -> None:
    costs = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as name:
            arguments = prepare(Path(name), size)
            costs.append(median([cost([COMMAND, *arguments], Path(name)) for _ in range(3)]))
        print(f"{arguments[0]} with {size:4} {what} {costs[-1]}")
    (small, large), most = costs, MOST_GROWTH * sizes[1] / sizes[0]
    time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
    print(f"time grows {time:.1f} times and memory {memory:.1f} times (target: at most {most:.0f})")


def main() -> None:
    _growth("links", heavier_chain, (8, 80))
    _growth("rows", weighed_chain, (999, 9990))
    _growth("rows, each of a part of its own", lambda folder, rows: weighed_chain(folder, rows, rows), (100, 1000))


if __name__ == "__main__":
    main()
