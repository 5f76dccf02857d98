"""A robot's MJCF for MJX: the same file with other collision shapes, collision masks and solver limits."""

from dataclasses import replace

from openarm_pipeline.base import layout
from openarm_pipeline.emit import xml
from openarm_pipeline.emit.mjcf.robot import mjcf_tree
from openarm_pipeline.emit.mjcf.scene import scene_file
from openarm_pipeline.emit.xml import Element
from openarm_pipeline.model.mjx import MjxRobot
from openarm_pipeline.model.robot import Robot
from openarm_pipeline.model.robot_set import RobotSet

# MJX compiles an elliptic cone anew for each contact that could occur, and a batch runs each line search to its limit.
# `iterations` stays: the solver stops once it converges, and one that is cut short throws objects out of the gripper.
_SOLVER = {"cone": "pyramidal", "ls_iterations": "20"}

# Two geoms collide if the contype of one shares a bit with the conaffinity of the other. A scene's geoms have 1 in
# both unless they say otherwise; bit 2 joins obstacles to pads.
_SCENE_ONLY = {"contype": "0", "conaffinity": "1"}
_PAD = {"conaffinity": "3"}
_OBSTACLE = {"contype": "2"}
_IDLE = {"conaffinity": "0"}


def _set_masks(top: Element, simple: MjxRobot) -> None:
    top.find("default//default[@class='collision']/geom").attrib.update(_SCENE_ONLY)
    if simple.obstacles and (pad := top.find("default//default[@class='pad']/geom")) is not None:
        pad.attrib.update(_PAD)
    geoms = {geom.get("name"): geom for geom in top.find("worldbody").iter("geom")}
    for link in simple.robot.links:
        masks = _IDLE if link.name in simple.idle else _OBSTACLE if link.name in simple.obstacles else {}
        for name in link.collision_names():
            written = [geoms[name].attrib.pop(key, None) for key in _SCENE_ONLY]  # by hand, for the full model
            geoms[name].attrib.update(_IDLE if written == ["0", "0"] else masks)


def _integrator(robot: Robot) -> dict[str, str]:
    """Euler, if each servo's damping is stable with it at every pose, twice over.

    MuJoCo and MJX then take the same steps. With `implicitfast` they differ on a tendon, and at a force limit.
    """
    step, least = robot.options.timestep, {}
    fixed: set[str | None] = {None}
    for link in robot.links:
        joint = link.joint
        least[joint.name] = joint.armature + step * joint.damping / 2
        if joint.parent in fixed and joint.welds:
            fixed.add(link.name)
        elif joint.parent in fixed:  # no other joint moves this link, so its own inertia always counts
            turning = float(joint.axis @ link.inertia.tensor @ joint.axis)
            least[joint.name] += link.inertia.mass if joint.type == "prismatic" else turning
    for actuator in robot.actuators:
        driven = actuator.joints if actuator.tendon else actuator.joints[:1]
        if step * actuator.kv > len(driven) * min(least[name] for name in driven):
            return {}
    return {"integrator": "Euler"}


def _model_file(simple: MjxRobot, full: Robot) -> bytes:
    top = mjcf_tree(simple.robot)
    # Hand-written XML may set attributes on a shape that has been merged, or on its mesh.
    gone = _names(full) - _names(simple.robot)
    for element in top.xpath("asset/mesh | worldbody//geom"):
        if (element.tag, element.get("name")) in gone:
            element.getparent().remove(element)
    if not top.xpath("worldbody//body[not(inertial)] | .//include"):
        # No mass of ours can come from a geom, so those of a scene that includes this file may.
        del top.find("compiler").attrib["inertiafromgeom"]
    option = top.find("option")
    option.attrib.update(_SOLVER | (_integrator(simple.robot) if "integrator" in option.attrib else {}))
    _set_masks(top, simple)
    return xml.document(top)


def _names(robot: Robot) -> set[tuple[str, str]]:
    geoms = {("geom", name) for link in robot.links for name in link.collision_names()}
    return geoms | {("mesh", file.stem) for file in robot.meshes}


def _scene_file(simple: MjxRobot) -> bytes:
    """The floor need not make room for shapes that touch nothing."""
    links = (replace(link, collisions=()) if link.name in simple.idle else link for link in simple.robot.links)
    return scene_file(replace(simple.robot, links=tuple(links)), _integrator(simple.robot))


def mjx_files(robots: RobotSet) -> dict[str, bytes]:
    if not robots.mjx:
        return {}
    models = {each.robot.name: _model_file(each, robots.variants[name]) for name, each in robots.mjx.items()}
    files = {layout.model_file("mjcf", name): content for name, content in models.items()}
    return files | {layout.MJX_SCENE: _scene_file(robots.mjx[robots.scene])}
