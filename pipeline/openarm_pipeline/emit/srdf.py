"""A robot's SRDF: its collision excludes and, in a ROS package, what MoveIt plans for."""

from openarm_pipeline.emit import xml
from openarm_pipeline.emit.numbers import coordinates
from openarm_pipeline.emit.xml import Element, add
from openarm_pipeline.model.planning import Group, Planning
from openarm_pipeline.model.robot import Robot


def _add_group(top: Element, robot: Robot, group: Group) -> None:
    element = add(top, "group", name=group.name)
    if group.chain:
        add(element, "chain", base_link=group.chain[0], tip_link=group.chain[1])
        return
    # A mimic brings its link into the group, so that both fingers may touch what a gripper holds.
    for joint in robot.moving_joints:
        if (joint.mimic.leader if joint.mimic else joint.name) in group.names:
            add(element, "joint", name=joint.name)


def _add_planning(top: Element, robot: Robot, planning: Planning) -> None:
    for group in planning.groups:
        _add_group(top, robot, group)
    states = {group.name: group.states for group in planning.groups}
    if planning.all_arms:
        element, arms = add(top, "group", name=planning.all_arms), planning.arms
        for arm in arms:
            add(element, "group", name=arm.name)
        states[planning.all_arms] = {
            name: {joint: q for arm in arms for joint, q in arm.states[name].items()}
            for name in arms[0].states
            if all(name in arm.states for arm in arms)
        }
    for owner, named in states.items():
        for name, positions in named.items():
            state = add(top, "group_state", name=name, group=owner)
            for joint, q in positions.items():
                add(state, "joint", name=joint, value=coordinates([q]))
    for group in planning.groups:
        if (parent := group.mounted_on) and parent.chain:
            names = {"name": f"{group.prefix}ee", "group": group.name}
            add(top, "end_effector", names, parent_link=parent.chain[1], parent_group=parent.name)
    for joint in planning.passive:
        add(top, "passive_joint", name=joint)


def srdf_tree(robot: Robot, planning: Planning | None) -> Element:
    top = xml.root("robot", {"name": robot.name})
    if planning:
        _add_planning(top, robot, planning)
    for (first, second), reason in robot.excludes.items():
        add(top, "disable_collisions", link1=first, link2=second, reason=reason)
    return top
