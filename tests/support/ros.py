"""Read a ROS package's files as ROS would, and run launch files against stand-ins for ROS 2's `launch`."""

import runpy
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pinocchio
import xacro
import yaml
from lxml import etree

MOCK = "mock_components/GenericSystem"


def expanded(file, **arguments):
    return etree.fromstring(xacro.process_file(str(file), mappings=arguments).toxml().encode())


def read_yaml(file):
    return yaml.safe_load(Path(file).read_text(encoding="utf-8"))


def plugins(robot):
    return robot.xpath("ros2_control/hardware/plugin/text()")


def parameter(robot, name):
    return [each.text or "" for each in robot.xpath("ros2_control/hardware/param[@name=$name]", name=name)]


def states(srdf):
    """By group and name."""
    return {
        (state.get("group"), state.get("name")): {joint.get("name"): float(joint.get("value")) for joint in state}
        for state in srdf.iter("group_state")
    }


def unresolved_in_srdf(srdf, robot):
    """The names that MoveIt would not find."""
    links, joints, groups = robot.xpath("link/@name"), robot.xpath("joint/@name"), srdf.xpath("group/@name")
    uses = {
        "@name": [robot.get("name")],
        ".//@base_link | .//@tip_link | .//@parent_link | .//@link1 | .//@link2": links,
        ".//joint/@name | passive_joint/@name": joints,
        ".//@group | .//@parent_group | group/group/@name": groups,
    }
    return [name for path, known in uses.items() for name in srdf.xpath(path) if name not in known]


def unresolved_in_controllers(file, robot):
    """The interfaces that a controller would claim in vain."""
    nodes, missing = read_yaml(file), []
    for node in nodes.values():  # a namespace holds nodes of its own
        if "ros__parameters" not in node:
            nodes = node
    claims = 0
    for node in nodes.values():
        settings = node["ros__parameters"]
        commands = settings.get("command_interfaces", [settings.get("interface_name", "position")])
        for joint in settings.get("joints", [settings["joint"]] if "joint" in settings else []):
            claims += 1
            for kind, names in (("command", commands), ("state", settings.get("state_interfaces", []))):
                offered = robot.xpath(f"ros2_control/joint[@name=$joint]/{kind}_interface/@name", joint=joint)
                missing += [f"{joint}/{name}" for name in names if name not in offered]
    assert claims
    return missing


def collisions(urdf, srdf, *poses):
    """The pairs of links that MoveIt would find in collision, at any of the poses. Other joints are at zero."""
    robot, model = etree.parse(urdf), pinocchio.buildModelFromUrdf(str(urdf))
    shapes = pinocchio.buildGeomFromUrdf(model, str(urdf), pinocchio.COLLISION, package_dirs=str(urdf.parent))
    links = [model.frames[shape.parentFrame].name for shape in shapes.geometryObjects]
    allowed = {frozenset((each.get("link1"), each.get("link2"))) for each in srdf.iter("disable_collisions")}
    pairs = [(a, b) for b in range(len(links)) for a in range(b) if links[a] != links[b]]
    pairs = [(a, b) for a, b in pairs if {links[a], links[b]} not in allowed]
    for pair in pairs:
        shapes.addCollisionPair(pinocchio.CollisionPair(*pair))
    data, found = shapes.createData(), set()
    for pose in poses:
        q = np.zeros(model.nq)
        for joint, position in with_mimics(robot, pose).items():
            q[model.joints[model.getJointId(joint)].idx_q] = position
        pinocchio.computeCollisions(model, model.createData(), shapes, data, q, False)
        hits = zip(pairs, data.collisionResults, strict=True)
        found |= {(links[a], links[b]) for (a, b), result in hits if result.isCollision()}
    return found


def with_mimics(robot, pose):
    followers = {
        each.getparent().get("name"): float(each.get("multiplier")) * pose.get(each.get("joint"), 0)
        + float(each.get("offset"))
        for each in robot.iter("mimic")
    }
    return pose | followers


class _Context(dict):
    def perform_substitution(self, value):
        return value.perform(self) if hasattr(value, "perform") else value


class _MoveItConfigs:
    """Loads what `MoveItConfigsBuilder` is told to."""

    def __init__(self, shares, _robot, package_name):
        self.share, self.loaded = shares[package_name], {}

    def __getattr__(self, key):
        def load(file_path=None, mappings=None, pipelines=None):
            if file_path and file_path.endswith(".yaml"):
                self.loaded[key] = read_yaml(self.share / file_path)
            elif file_path:
                self.loaded[key] = xacro.process_file(str(self.share / file_path), mappings=mappings).toxml()
            return self

        return load

    def to_moveit_configs(self):
        urdf = {"robot_description": self.loaded.get("robot_description")}
        return SimpleNamespace(robot_description=urdf, to_dict=lambda: self.loaded)


@contextmanager
def _stand_ins(shares):
    def substitution(perform):
        return SimpleNamespace(perform=perform)

    def declare(name, default_value, choices=None, description=None):
        def run(context):
            assert context.setdefault(name, default_value) in (choices or [context[name]])
            return []

        return run

    def share(package):
        return substitution(lambda context: str(shares[context.perform_substitution(package)]))

    names = SimpleNamespace(
        get_package_share_directory=lambda package: str(shares[package]),
        LaunchDescription=list,
        LaunchContext=_Context,
        DeclareLaunchArgument=declare,
        OpaqueFunction=lambda function, args=(): lambda context: function(context, *args),
        TimerAction=lambda period, actions: lambda _: actions,
        RegisterEventHandler=None,
        OnProcessExit=None,
        IfCondition=lambda value: value,
        LaunchConfiguration=lambda name: substitution(lambda context: context[name]),
        PathJoinSubstitution=lambda parts: substitution(lambda c: str(Path(*map(c.perform_substitution, parts)))),
        FindPackageShare=share,
        ParameterValue=lambda value, value_type: value_type(value),
        Node=SimpleNamespace,
        MoveItConfigsBuilder=partial(_MoveItConfigs, shares),
    )
    modules = (
        *("ament_index_python", "ament_index_python.packages", "moveit_configs_utils", "launch", "launch.actions"),
        *("launch.conditions", "launch.event_handlers", "launch.substitutions", "launch_ros", "launch_ros.actions"),
        *("launch_ros.parameter_descriptions", "launch_ros.substitutions"),
    )
    with patch.dict(sys.modules, dict.fromkeys(modules, names)):
        yield


def launch(file, shares, **arguments):
    """What it would start: `robot`, the `controllers` file, the `spawned` ones, RViz's `view`, and `moveit`."""
    context, nodes = _Context(arguments), {}
    with _stand_ins(shares):
        waiting = runpy.run_path(str(file))["generate_launch_description"]()
        while waiting:
            action = waiting.pop(0)
            if callable(action):
                waiting[:0] = action(context)
            else:
                nodes.setdefault(action.executable, []).append(action)
    spawned = (name for node in nodes.get("spawner", ()) for name in map(context.perform_substitution, node.arguments))
    return SimpleNamespace(
        robot=etree.fromstring(nodes["robot_state_publisher"][0].parameters[0]["robot_description"].encode()),
        controllers=next((Path(node.parameters[-1]) for node in nodes.get("ros2_control_node", ())), None),
        spawned=[name for name in spawned if name[0] not in "-/"],
        view=Path(context.perform_substitution(nodes["rviz2"][0].arguments[1])),
        moveit=next((node.parameters[0] for node in nodes.get("move_group", ())), None),
    )


def check_launched(started):
    """Every name that the controllers and RViz use is there."""
    assert unresolved_in_controllers(started.controllers, started.robot) == []
    declared = started.controllers.read_text(encoding="utf-8")
    assert started.spawned and all(f"{name}:" in declared for name in started.spawned)
    frame = read_yaml(started.view)["Visualization Manager"]["Global Options"]["Fixed Frame"]
    assert frame in started.robot.xpath("link/@name")
