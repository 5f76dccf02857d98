"""Which of the V2's published tensors its shapes can hold: each link's RMS radius of mass, sqrt(trace(I) / 2m).

"Motors alone" puts the link's motors, as uniform solids, where the drawing has them, and all its other mass at the
published COM. No other place for that mass gives less. "Drawn" spreads the other mass over the other parts instead.
"""

from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np
import trimesh

from benchmarks.surface import BODIES, CAD, step_meshes
from openarm_pipeline import model_path

MOTORS = {"base_link": 0.896, "link1": 0.896, "link3": 2 * 0.362} | dict.fromkeys(
    ("link4", "link5", "link6", "ee_base_link"), 0.3
)  # kg
METAL, PLASTIC = 2.7, 1.2  # only their ratio counts
V1_NAMES = {"base_link": "link0", **{f"link{n}": f"link{n}" for n in range(1, 7)}}

Weighted = Sequence[tuple[float, trimesh.Trimesh]]


def _shared(mass: float, parts: Weighted) -> Weighted:
    """`mass` shared among the parts by density times volume."""
    total = sum(density * mesh.volume for density, mesh in parts)
    return [(mass * density * mesh.volume / total, mesh) for density, mesh in parts]


def _second_moment(parts: Weighted, about: Any) -> float:
    spreads = (
        np.trace(mesh.moment_inertia) / 2 / mesh.volume + np.sum((mesh.center_mass - about) ** 2) for _, mesh in parts
    )
    return float(sum(mass * spread for (mass, _), spread in zip(parts, spreads, strict=True)))


def _radius(body: Any) -> float:
    return float(1e3 * np.sqrt(body.inertia.sum() / 2 / body.mass[0]))


def main() -> None:
    v1, v2 = (mujoco.MjModel.from_xml_path(str(model_path(name))) for name in ("openarm", "openarm_right"))
    data, parts = mujoco.MjData(v2), step_meshes(CAD / "openarm_v2/openarm_v2.step")
    mujoco.mj_kinematics(v2, data)  # the STEP holds this arm at zero
    print("| Link | V2, mm | V1, mm | Motors alone, mm | Drawn, mm |\n|---|--:|--:|--:|--:|")
    for name, drawing in BODIES["openarm_v2"].items():
        if drawing.is_stand:
            continue
        body, motor_mass = v2.body(f"openarm_right_{name}"), MOTORS.get(name, 0.0)
        own = {path.removeprefix(drawing.ours): mesh for path, mesh in parts.items() if path.startswith(drawing.ours)}
        motors = _shared(motor_mass, [(1, mesh) for part, mesh in own.items() if part.startswith("motor")])
        others = [
            (METAL if part.startswith(("frame", "lever")) else PLASTIC, mesh)
            for part, mesh in own.items()
            if not part.startswith("motor")
        ]
        mass = body.mass[0]
        whole = [*motors, *_shared(mass - motor_mass, others)]
        least = np.sqrt(_second_moment(motors, data.xipos[body.id] * 1e3) / mass)
        drawn = np.sqrt(_second_moment(whole, sum(m * mesh.center_mass for m, mesh in whole) / mass) / mass)
        older = f"{_radius(v1.body(f'openarm_{V1_NAMES[name]}')):.0f}" if name in V1_NAMES else ""
        print(f"| {name} | {_radius(body):.0f} | {older} | {f'{least:.0f}' if motors else ''} | {drawn:.0f} |")


if __name__ == "__main__":
    main()
