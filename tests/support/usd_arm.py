"""A small description with USD, and with one of each thing that USD states in its own way."""

from copy import deepcopy

from openarm_pipeline import build
from support.projects import write_description

WEDGE = "v 0 0 0\nv 0.06 0 0\nv 0 0.04 0\nv 0 0 0.05\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


def stated(mass, moments=(0.002, 0.003, 0.004), **more):
    tensor = dict(zip(("xx", "yy", "zz"), moments, strict=True), xy=0, xz=0, yz=0)
    return {"inertial": {"mass": mass, "com": [0.01, 0.02, 0.03], "rpy": [0.3, -0.5, 0.8], "tensor": tensor, **more}}


def joint(name, parent, kind, axis, limits, **more):
    figures = {"name": name, "parent": parent, "type": kind, "xyz": [0.02, 0, 0.2], "axis": axis, "range": limits}
    return {"joint": figures | more}


LINKS = {
    "base": stated(3) | {"collisions": [{"box": [0.1, 0.12, 0.08]}], "visuals": [{"sphere": 0.06, "material": "red"}]},
    "upper": stated(2)
    | joint("pan", "base", "revolute", [0, 0, -1], [-2, 1.5], motor="servo", rpy=[0.1, 0.2, 0.3], home=0.25)
    | {"collisions": [{"capsule": {"radius": 0.04, "length": 0.06}, "rpy": [0.4, 0, 0]}]},
    "lower": stated(1)
    | joint("tilt", "upper", "revolute", [0.6, 0.8, 0], [-1, 1], motor="servo", damping=0.5, friction=0.125)
    | {
        "collisions": [{"cylinder": {"radius": 0.05, "length": 0.1}}],
        "cameras": {"eye": {"fovy": "50 deg", "resolution": [64, 48]}},
    },
    "tool": {"joint": {"name": "weld", "parent": "lower", "type": "fixed", "xyz": [0, 0, 0.1]}}
    | {"frame_only": True, "tcp": True, "names": {"usd": "tip"}},
    "slider": stated(0.5, (2e-4, 3e-4, 4e-4))
    | joint("slide", "lower", "prismatic", [0, 1, 0], [-0.05, 0.05], effort=30, speed=0.5)
    | {
        "collisions": [{"mesh": "wedge.obj", "unit": "m"}],
        "visuals": [{"mesh": "wedge.obj", "unit": "m", "material": "red"}],
    },
    "flap": stated(0.25, (2e-4, 3e-4, 4e-4))
    | joint("flap", "slider", "revolute", [1, 0, 0], [-2, 2], effort=1, speed=9)
    | {"collisions": [{"sphere": 0.05}]},
}
LINKS["flap"]["joint"]["mimic"] = {"joint": "tilt", "multiplier": -1.5, "offset": 0.125}
BLOCKS = {
    "name": "arm",
    "usd": True,
    "world": "world",
    "materials": {"red": {"color": [0.75, 0.125, 0.25, 1]}},
    "motors": {"servo": {"peak_torque": 40, "rated_torque": 20, "speed": 8, "armature": 0.0625, "kp": 200, "kv": 6}},
    "exclude": [["base", "flap"]],
}


def describe(folder, links=None, mounts=None, variant=None, **blocks):
    """`links` replaces or adds whole links."""
    variants = {"arm": {"mounts": mounts or {"arm": {"root": "base"}}, **(variant or {})}}
    file = write_description(
        folder, **BLOCKS | {"links": deepcopy(LINKS) | (links or {}), "variants": variants} | blocks
    )
    (folder / "wedge.obj").write_text(WEDGE)
    return file


def built(folder, **changes):
    """The path of its USD."""
    result = build(describe(folder, **changes), folder)
    assert result.passed, result.validation.as_text()
    return result.usd_folder / "arm.usda"
