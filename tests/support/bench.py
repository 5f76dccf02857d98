"""A one-joint robot to hang a test's parts on, and what the engines make of its files."""

import mujoco
import numpy as np
import pinocchio

from support.projects import emit, write_description

MOTOR = {"rated_torque": 3, "peak_torque": 7, "speed": 10, "kp": 20, "kv": 1, "armature": 0.01, "damping": 0.1}
_CORNERS = np.array([[x, y, z] for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
_SIDES = ((1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (1, 3, 7, 5), (2, 6, 8, 4))


def inertial(mass=1.0, com=(0, 0, 0), tensor=(0.01, 0.01, 0.01), **more):
    entries = dict(zip(("xx", "yy", "zz", "xy", "xz", "yz"), (*tensor, 0, 0, 0), strict=False))
    return {"mass": mass, "com": list(com), "tensor": entries, **more}


def hinge(name="hinge", parent="base", **more):
    return {"name": name, "parent": parent, "axis": [0, 1, 0], "range": [-1, 1], "motor": "servo", **more}


def box_file(path, sides, centre=(0, 0, 0)):
    """A closed OBJ box, in metres."""
    points = "".join("v {!r} {!r} {!r}\n".format(*corner) for corner in (_CORNERS * sides + centre).tolist())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(points + "".join(f"f {a} {b} {c}\nf {a} {c} {d}\n" for a, b, c, d in _SIDES))
    return path


def box_parts(folder, boxes, frame=None, **part):
    """The `cad` and `parts` blocks for boxes, given as (sides, centre), that all belong to the link `arm`."""
    names = [f"box{index}" for index in range(len(boxes))]
    files = [box_file(folder / f"{name}.obj", *box) for name, box in zip(names, boxes, strict=True)]
    return {
        "cad": {n: {"file": f, "unit": "m", "frames": {"arm": frame or {}}} for n, f in zip(names, files, strict=True)},
        "parts": {name: {"cad": name, "select": "*", "link": "arm", **part} for name in names},
    }


def bench(folder, arm=None, links=None, **blocks):
    """A description of `base` and `arm`, joined by `hinge`."""
    own = {"base": {"inertial": inertial()}, "arm": {"joint": hinge(), **(arm or {})}}
    return write_description(
        folder, **{"name": "bench", "motors": {"servo": MOTOR}, "links": own | (links or {}), **blocks}
    )


def two_sided(**changes):
    """The blocks that mount the bench twice, the left one mirrored in Y."""
    mounts = {
        "left": {"root": "base", "prefix": "left_", "mirrored": True, "xyz": [0, 0.5, 0]},
        "right": {"root": "base", "prefix": "right_", "xyz": [0, -0.5, 0]},
    }
    mirror = {"axis": "y", "links": ["base", "arm"], **changes}
    return {"world": "world", "mirror": mirror, "variants": {"bench": {"mounts": mounts}}}


def engines(description):
    """The bench's models in MuJoCo and Pinocchio."""
    out = emit(description, description.parent / "out")
    return (
        mujoco.MjModel.from_xml_path(str(out / "mjcf/bench/bench.xml")),
        pinocchio.buildModelFromUrdf(str(out / "urdf/bench/bench.urdf")),
    )


def rotation_of(wxyz):
    matrix = np.empty(9)
    mujoco.mju_quat2Mat(matrix, wxyz)
    return matrix.reshape(3, 3)


def mujoco_inertial(model, name):
    body = model.body(name)
    axes = rotation_of(body.iquat)
    return body.mass[0], body.ipos.copy(), axes @ np.diag(body.inertia) @ axes.T


def both_inertials(description, link="arm", joint="hinge"):
    """Mass, COM and tensor of a link, from the MJCF and from the URDF."""
    mjcf, urdf = engines(description)
    body = urdf.inertias[urdf.getJointId(joint)]
    return [mujoco_inertial(mjcf, link), (body.mass, body.lever.copy(), body.inertia.copy())]
