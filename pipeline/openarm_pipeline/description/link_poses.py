"""Where the description's links are, at given joint positions and in a CAD file."""

from collections.abc import Mapping

import numpy as np

from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.description import Description
from openarm_pipeline.description.links import JointSpec


def with_mimics(description: Description, positions: Mapping[str, float]) -> dict[str, float]:
    """`positions`, and those of the joints that follow them."""
    following = {
        name: mimic.multiplier * positions.get(mimic.joint, 0.0) + mimic.offset
        for name, mimic in description.mimics.items()
    }
    return {**positions, **following}


def joint_pose(joint: JointSpec, q: float) -> Pose:
    """X_PC: the link in its parent, with the joint at `q`."""
    if joint.axis is None or q == 0:
        return joint.pose
    if joint.type == "prismatic":
        return joint.pose @ Pose(position=q * np.array(joint.axis))
    return joint.pose @ Pose.from_axis_angle(joint.axis, q)


def spread_frames(description: Description, known: Mapping[str, Pose], q: Mapping[str, float]) -> dict[str, Pose]:
    """The poses of all links in the chains of the `known` ones. A link follows its parent before a child."""
    positions = with_mimics(description, q)
    poses = dict(known)
    joined = [
        (name, joint.parent, joint_pose(joint, positions.get(joint.name, 0.0)))
        for chain in description.chains().values()
        for name in chain
        if (joint := description.links[name].joint) and not joint.at  # an anchored one has no pose yet
    ]
    for _ in range(2):  # the second round reaches the branches of ancestors that the first one found
        for name, parent, X_PC in joined:
            if name not in poses and parent in poses:
                poses[name] = poses[parent] @ X_PC
        for name, parent, X_PC in reversed(joined):
            if name in poses and parent not in poses:
                poses[parent] = poses[name] @ X_PC.inverse()
    return poses
