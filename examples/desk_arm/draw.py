"""Draws desk_arm.step, in millimetres, at the zero pose. It stands in for your CAD system.

Run it with CadQuery, which `make cad` installs: .venv-cad/bin/python examples/desk_arm/draw.py
"""

from pathlib import Path

import cadquery as cq


def block(x: tuple[float, float], y: tuple[float, float], z: tuple[float, float]) -> cq.Solid:
    return cq.Solid.makeBox(x[1] - x[0], y[1] - y[0], z[1] - z[0], (x[0], y[0], z[0]))


GROUPS = {
    "base": {
        "plate": block((-50, 50), (-50, 50), (0, 8)),
        "servo": block((-20, 20), (-10, 10), (8, 44)),
    },
    "turret": {
        "bracket": block((-20, 20), (-25, 25), (46, 52)),
        "servo": block((-10, 10), (-18, 18), (52, 92)),
    },
    "boom": {
        "tube": block((-10, 190), (20, 36), (72, 88)).cut(block((-10, 190), (21.5, 34.5), (73.5, 86.5))),
        "clamp": block((190, 210), (16, 40), (68, 92)),
    },
}

if __name__ == "__main__":
    arm = cq.Assembly(name="desk_arm")
    for group, parts in GROUPS.items():
        assembly = cq.Assembly(name=group)
        for name, shape in parts.items():
            assembly.add(shape, name=name)
        arm.add(assembly)
    arm.export(str(Path(__file__).with_name("desk_arm.step")), write_pcurves=False)
