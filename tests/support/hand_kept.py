"""Models for `apply` to edit, and what the engines make of the result."""

import re
from functools import cache

import mujoco
import numpy as np
import pinocchio

from openarm_pipeline.derive.derivation import derive
from openarm_pipeline.description import load_description
from openarm_pipeline.emit.mjcf.robot import mjcf_file
from openarm_pipeline.emit.urdf import urdf_file
from openarm_pipeline.model.variants import make_variants
from support.projects import OPENARM, write_description

PUBLISHED = OPENARM / "published.yaml"


@cache
def generated(variant, file_format, description=PUBLISHED):
    """One of our own files, without shapes."""
    derivation = derive(load_description(description))
    write = mjcf_file if file_format == "mjcf" else urdf_file
    return write(make_variants(derivation)[variant]).decode()


def replaced(text, *pairs):
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return text


def saved(folder, name, text, encoding="utf-8"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def skeleton(text):
    """A text with a mark in place of each number."""
    return re.sub(r"(?<![\w.])-?\d[\d.]*(e[-+]?\d+)?", "#", text)


def stated(mass, com, moments, products=(0, 0, 0)):
    return {"mass": mass, "com": com, "tensor": dict(zip(("xx", "yy", "zz", "xy", "xz", "yz"), moments + products))}  # noqa: B905


def two_link_arm(folder, **more):
    """A base, two hinged links, and a tool that is fixed to the second and carries a frame."""

    def hinge(name, parent, xyz, axis):
        return {"name": name, "parent": parent, "xyz": xyz, "axis": axis, "range": [-1, 2], "effort": 9, "speed": 3}

    links = {
        "base": {"inertial": stated(2, [0, 0, 0.02], (0.01, 0.01, 0.015))},
        "upper": {
            "joint": hinge("shoulder", "base", [0, 0, 0.1], [0, 1, 0]),
            "inertial": stated(1.5, [0.1, 0.01, 0.02], (0.002, 0.009, 0.008), (0.0003, -0.0002, 0.0001)),
        },
        "lower": {
            "joint": hinge("elbow", "upper", [0.3, 0, 0], [0, 0, 1]),
            "inertial": stated(0.75, [0.08, -0.01, 0], (0.001, 0.004, 0.0045), (-0.0002, 0.0001, 0.00005)),
        },
        "tool": {
            "joint": {"name": "flange", "parent": "lower", "type": "fixed", "xyz": [0.2, 0, 0], "rpy": [0, 0.5, 0]},
            "inertial": stated(0.25, [0.01, 0, 0.03], (0.0002, 0.0003, 0.0004)),
        },
        "tip": {
            "joint": {"name": "tip_joint", "parent": "tool", "type": "fixed", "xyz": [0, 0, 0.05]},
            "frame_only": True,
        },
    }
    return write_description(folder, **{"name": "arm", "links": links, **more})


def dynamics(path, q):
    """The mass matrix and gravity torques, from the file's own engine and none of our code."""
    if path.suffix == ".urdf":
        model = pinocchio.buildModelFromUrdf(str(path))
        data = model.createData()
        upper = np.triu(pinocchio.crba(model, data, np.array(q)))
        return np.vstack([upper + np.triu(upper, 1).T, pinocchio.computeGeneralizedGravity(model, data, np.array(q))])
    model = mujoco.MjModel.from_xml_path(str(path))
    data = mujoco.MjData(model)
    data.qpos = q
    mujoco.mj_forward(model, data)
    matrix = np.zeros((model.nv, model.nv))
    mujoco.mj_fullM(model, data, matrix)
    return np.vstack([matrix, data.qfrc_bias])
