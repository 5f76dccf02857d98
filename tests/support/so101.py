"""The SO-101 as one STEP file: the makers' parts, each placed as their URDF places its mesh."""

import json
from xml.etree import ElementTree

import numpy as np

from openarm_pipeline.base.spatial import Pose
from support.step_assembly import StepAssembly

BENT = {
    "shoulder_pan": 0.61,
    "shoulder_lift": -0.9,
    "elbow_flex": 0.77,
    "wrist_flex": 1.1,
    "wrist_roll": -0.47,
    "gripper": 0.5,
}


def _origin(element):
    origin = element.find("origin")
    return Pose.from_xyz_rpy(*(np.array(origin.get(key).split(), float) for key in ("xyz", "rpy")))


def so101_assembly(reference, path, positions):
    """Saves it flat and in no telling order. Returns each joint's frame by name, base first, and each part's link."""
    folder = reference / "so101"
    urdf = ElementTree.parse(folder / "so101_new_calib.urdf").getroot()
    steps = json.loads((folder / "step/meshes.json").read_text("utf-8"))
    poses, joints = {"base_link": Pose()}, {}
    for joint in reversed([joint for joint in urdf.findall("joint") if joint.get("type") == "revolute"]):
        name, turn = joint.get("name"), Pose.from_axis_angle((0, 0, 1), positions.get(joint.get("name"), 0))
        joints[name] = poses[joint.find("parent").get("link")] @ _origin(joint) @ turn
        poses[joint.find("child").get("link")] = joints[name]
    visuals = [
        (steps[visual.find("geometry/mesh").get("filename").rpartition("/")[2]], _origin(visual), link.get("name"))
        for link in urdf.findall("link")
        for visual in link.findall("visual")
    ]
    assembly, links = StepAssembly("so101"), {}
    for number, (file, X_LV, link) in enumerate(sorted(visuals, key=lambda visual: (visual[0], visual[2]))):
        name = f"{file.removesuffix('.step')}:{number}"
        assembly.add(name, folder / "step" / file, poses[link] @ X_LV)
        links[f"so101/{name}"] = list(poses).index(link)
    assembly.save(path)
    return joints, links
