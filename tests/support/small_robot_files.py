"""Writes a `support.small_robot.Robot` as URDF, MJCF and robot.json, sharing no code with either package."""

import json
from dataclasses import dataclass

import numpy as np
from lxml import etree
from scipy.spatial.transform import Rotation

from support.small_robot import GRIP_FORCE

WEDGE = """\
v -0.015 -0.04 0
v 0.015 -0.04 0
v 0.015 0.04 0
v -0.015 0.04 0
v 0 -0.03 0.035
v 0.005 0.035 0.035
f 1 3 2
f 1 4 3
f 1 2 5
f 2 3 6
f 2 6 5
f 3 4 6
f 4 1 5
f 4 5 6
"""


@dataclass(frozen=True)
class Style:
    """Ways to write the same robot."""

    digits: int = 12
    reverse: bool = False  # the order of siblings, and which joint of an equality comes first
    euler: bool = False  # MJCF: Euler angles in degrees for quaternions; URDF: the other triple for the same rotation
    principal: bool = False  # principal axes for a full tensor
    classes: bool = False  # MJCF: default classes for the joints' figures; URDF: default values left out
    prefix: str = ""


def write(robot, folder, form, style=None, name="robot"):
    """Write one format, "urdf" (with its SRDF) or "mjcf", and return the path."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "wedge.obj").write_text(WEDGE)
    writer = _Writer(robot, style or Style())
    files = {".urdf": writer.urdf(), ".srdf": writer.srdf()} if form == "urdf" else {".xml": writer.mjcf()}
    for suffix, root in files.items():
        (folder / f"{name}{suffix}").write_bytes(etree.tostring(root, pretty_print=True))
    return folder / f"{name}{next(iter(files))}"


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
    return path


class _Writer:
    def __init__(self, robot, style):
        self.robot, self.style = robot, style

    def add(self, under, tag, **attributes):
        def text(value):
            if isinstance(value, str):
                return value
            return " ".join(f"{x:.{self.style.digits}g}" for x in np.ravel(value))

        return etree.SubElement(under, tag, {k.rstrip("_"): text(v) for k, v in attributes.items() if v is not None})

    def name(self, name):
        return name if name == "world" else self.style.prefix + name

    def ordered(self, items):
        return list(items)[:: -1 if self.style.reverse else 1]

    def axes(self, link):
        if not self.style.principal or not link.mass:
            return None, link.tensor
        moments, vectors = np.linalg.eigh(link.tensor)
        return Rotation.from_matrix(vectors * np.sign(np.linalg.det(vectors))), np.diag(moments)

    def origin(self, under, xyz, rpy):
        if self.style.euler:
            rpy = (rpy[0] - np.pi, np.pi - rpy[1], rpy[2] - np.pi)
        if self.style.classes:
            xyz, rpy = (value if np.any(value) else None for value in (xyz, rpy))
        self.add(under, "origin", xyz=xyz, rpy=rpy)

    def urdf(self):
        root = etree.Element("robot", name="small")
        if self.robot.children("world"):
            self.add(root, "link", name="world")
        for name, link in self.ordered(self.robot.links.items()):
            element = self.add(root, "link", name=self.name(name))
            inertial, (axes, tensor) = self.add(element, "inertial"), self.axes(link)
            self.origin(inertial, link.com, (0, 0, 0) if axes is None else axes.as_euler("xyz", suppress_warnings=True))
            self.add(inertial, "mass", value=link.mass)
            self.add(
                inertial, "inertia", **{f"i{'xyz'[i]}{'xyz'[j]}": tensor[i, j] for i in range(3) for j in range(i, 3)}
            )
            for shape in link.shapes:
                collision = self.add(element, "collision", name=shape.name)
                self.origin(collision, shape.xyz, shape.rpy)
                sizes = {
                    "box": {"size": np.multiply(2, shape.size)},
                    "cylinder": {"radius": shape.size[0], "length": 2 * shape.size[-1]},
                    "sphere": {"radius": shape.size[0]},
                    "mesh": {"filename": shape.file, "scale": shape.size},
                }
                self.add(self.add(collision, "geometry"), shape.kind, **sizes[shape.kind])
            if link.parent:
                self.urdf_joint(root, name, link)
        return root

    def urdf_joint(self, root, name, link):
        joint = link.joint
        label, kind = (joint.name, joint.kind) if joint else (f"{name}_mount", "fixed")
        element = self.add(root, "joint", name=self.name(label), type=kind)
        self.add(element, "parent", link=self.name(link.parent))
        self.add(element, "child", link=self.name(name))
        self.origin(element, link.xyz, link.rpy)
        if joint and kind != "floating":
            self.add(element, "axis", xyz=joint.axis)
            lower, upper = joint.limits or (None, None)
            self.add(element, "limit", lower=lower, upper=upper, effort=joint.effort, velocity=joint.speed)
            self.add(element, "dynamics", damping=joint.damping, friction=joint.friction)
            if joint.mimic:
                leader, multiplier, offset = joint.mimic
                figures = {} if self.style.classes else {"multiplier": multiplier, "offset": offset}
                self.add(element, "mimic", joint=self.name(leader), **figures)

    def srdf(self):
        root = etree.Element("robot", name="small")
        for first, second in self.robot.excludes:
            self.add(root, "disable_collisions", link1=self.name(first), link2=self.name(second))
        return root

    def mjcf(self):
        root = etree.Element("mujoco", model="small")
        self.add(root, "compiler", angle="degree" if self.style.euler else "radian", eulerseq="XYZ")
        self.add(root, "option", timestep=0.001, integrator="implicitfast")
        tags = ("default", "asset", "worldbody", "contact", "tendon", "equality", "actuator")
        self.section = {tag: self.add(root, tag) for tag in tags}
        for name in self.robot.children("world") + self.robot.children(None):
            self.body(self.section["worldbody"], name)
        for first, second in self.robot.excludes:
            self.add(self.section["contact"], "exclude", body1=self.name(first), body2=self.name(second))
        return root

    def placement(self, xyz, rpy):
        if self.style.euler:
            return {"pos": xyz, "euler": np.degrees(rpy)}
        return {"pos": xyz, "quat": Rotation.from_euler("xyz", rpy).as_quat(scalar_first=True)}

    def body(self, under, name):
        link = self.robot[name]
        body = self.add(under, "body", name=self.name(name), **self.placement(link.xyz, link.rpy))
        axes, tensor = self.axes(link)
        if axes is not None or not tensor.any():
            quat = None if axes is None else axes.as_quat(scalar_first=True)
            self.add(body, "inertial", pos=link.com, quat=quat, mass=link.mass, diaginertia=np.diag(tensor))
        else:
            self.add(
                body,
                "inertial",
                pos=link.com,
                mass=link.mass,
                fullinertia=tensor[(0, 1, 2, 0, 0, 1), (0, 1, 2, 1, 2, 2)],
            )
        if link.joint and link.joint.kind == "floating":
            self.add(body, "freejoint")
        elif link.joint:
            self.mjcf_joint(body, link.joint)
        for shape in link.shapes:
            sizes = {"mesh": shape.name} if shape.kind == "mesh" else {"size": shape.size}
            self.add(body, "geom", name=shape.name, type=shape.kind, **sizes, **self.placement(shape.xyz, shape.rpy))
            if shape.kind == "mesh":
                self.add(self.section["asset"], "mesh", name=shape.name, file=shape.file, scale=shape.size)
        for child in self.ordered(self.robot.children(name)):
            self.body(body, child)

    def mjcf_joint(self, body, joint):
        name, slides = self.name(joint.name), joint.kind == "prismatic"
        figures = {"damping": joint.damping, "frictionloss": joint.friction, "armature": joint.armature}
        if self.style.classes:
            self.add(self.add(self.section["default"], "default", class_=name), "joint", **figures)
            figures = {"class_": name}
        limits = np.degrees(joint.limits) if joint.limits and self.style.euler and not slides else joint.limits
        self.add(
            body, "joint", name=name, type="slide" if slides else "hinge", axis=joint.axis, range=limits, **figures
        )
        if joint.mimic:
            leader, multiplier, offset = joint.mimic
            first, second, polynomial = name, self.name(leader), (offset, multiplier, 0, 0, 0)
            if self.style.reverse:
                first, second, polynomial = second, first, (-offset / multiplier, 1 / multiplier, 0, 0, 0)
            self.add(self.section["equality"], "joint", joint1=first, joint2=second, polycoef=polynomial)
        drive = {"name": f"{name}_ctrl", "forcerange": (-joint.effort, joint.effort)}
        if joint.actuator == "tendon":
            tendon = self.add(self.section["tendon"], "fixed", name=name)
            twin = joint.name[:-1] + "2"
            for each in (link.joint.name for link in self.robot.links.values() if link.joint):
                if each in (joint.name, twin):
                    self.add(tendon, "joint", joint=self.name(each), coef=0.5)
            self.add(self.section["actuator"], "position", tendon=name, kp=joint.kp, ctrlrange=joint.limits, **drive)
        elif joint.actuator:
            gain = {"kp": joint.kp} if joint.actuator == "position" else {}
            self.add(self.section["actuator"], joint.actuator, joint=name, **gain, **drive)


def write_project(robot, folder, urdf_robot=None):
    """Both formats, a scene and a robot.json that claims two mirrored arms with grippers. Returns its path."""
    write(robot, folder, "mjcf")
    write(urdf_robot or robot, folder, "urdf")
    floor = '<worldbody><geom type="plane" size="1 1 1" pos="0 0 -0.001"/></worldbody>'
    (folder / "scene.xml").write_text(f'<mujoco><include file="robot.xml"/>{floor}</mujoco>')
    arms = {
        side: {
            "base": f"{side}_base",
            "drives": [],
            "tcp": f"{side}_tcp",
            "hand": {
                "link": f"{side}_hand",
                "actuator": f"{side}_slide1_ctrl",
                "joints": [f"{side}_slide1", f"{side}_slide2"],
                "fingers": [f"{side}_finger1", f"{side}_finger2"],
                "pads": [[f"{side}_pad1"], [f"{side}_pad2"]],
            },
        }
        for side in ("left", "right")
    }
    mirrored = {"base": True, "upper": True, "fore": True, "wrist": True, "hand": False, "finger1": False}
    signs = {"yaw": -1, "elbow": 1, "roll": -1, "slide1": 1, "slide2": 1}
    mirror = {
        "axis": "y",
        "links": [{"original": f"right_{n}", "image": f"left_{n}", "mirrored": m} for n, m in mirrored.items()],
        "joints": [{"original": f"right_{n}", "image": f"left_{n}", "sign": sign} for n, sign in signs.items()],
        "tcps": ["right_tcp", "left_tcp"],
    }
    unused = "crank rod offset open_pivot stroke reference motor_travel motor_inertia rated_torque peak_torque"
    unused += " gear_ratio min_jacobian max_jacobian kp kv armature speed_limit"
    files = {"mjcf": "robot.xml", "urdf": "robot.urdf", "srdf": "robot.srdf"}
    mass = sum(link.mass for link in robot.links.values())
    manifest = {
        "format": 1,
        "name": "small",
        "scene": "scene.xml",
        "scene_variant": "both",
        "variants": {"both": {**files, "mass": mass, "home": {}, "arms": arms, "mirrors": [mirror]}},
        "gripper": {**dict.fromkeys(unused.split(), 1.0), "force_limit": GRIP_FORCE},
    }
    (folder / "robot.json").write_text(json.dumps(manifest))
    return folder / "robot.json"
