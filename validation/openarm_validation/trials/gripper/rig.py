"""The model of a gripper taken off its arm, with an object between its jaws. Its world is the grasp frame G.

The hand keeps the robot's options, contact parameters and constraint softness.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import mujoco
import numpy as np

from openarm_validation.model.kinematics import inverse
from openarm_validation.model.robot import Array
from openarm_validation.trials.gripper.fingers import Seat, body_pose
from openarm_validation.trials.gripper.hand import HandModel

LOAD = "trial/load"
CARRIAGE = "trial/carriage"
CARRIAGE_MASS = 1e3  # kg, so that neither the load nor its slipping disturbs the move
TIP_RADIUS = 5e-4  # m
NO_SLIP, HARD = 20.0, (0.9999, 0.9999, 1e-4, 0.5, 2.0)  # the friction and solimp of what neither slips nor sinks in


@dataclass(frozen=True, eq=False)
class Load:
    """A rigid object that sits at `seat`: a box of half sizes `box`, convex `hulls`, or the two `tips` of a gauge.

    It has MuJoCo's default contact parameters, but for a gauge, which does not slip.
    """

    seat: Seat
    mass: float
    com: Array
    inertia: Array
    box: Array | None = None
    hulls: Sequence[Array] = ()
    tips: Sequence[Array] = ()
    fixed: bool = False

    @staticmethod
    def block(hand: HandModel, width: float, side: float, mass: float = 1.0, fixed: bool = False) -> "Load":
        size = np.array([side, width, side])
        inertia = np.diag(size @ size - size**2) * mass / 12
        return Load(hand.seat(width, side), mass, np.zeros(3), inertia, size / 2, fixed=fixed)


def wxyz(rotation: Array) -> Array:
    quaternion = np.zeros(4)
    mujoco.mju_mat2Quat(quaternion, rotation.ravel())
    return quaternion


def _add_load(spec: Any, load: Load, pad: Any) -> None:
    moments, axes = np.linalg.eigh(load.inertia)
    body = spec.worldbody.add_body(name=LOAD, mass=load.mass, ipos=load.com, inertia=moments, explicitinertial=True)
    body.pos, body.iquat = load.seat.centre, wxyz(axes * np.linalg.det(axes))
    if not load.fixed:
        body.add_freejoint(name=LOAD)
    if load.box is not None:
        body.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=load.box)
    for tip in load.tips:
        geom = body.add_geom(pos=tip, size=[TIP_RADIUS, 0, 0], solref=pad.solref, solimp=HARD)
        geom.priority, geom.friction[0] = pad.priority[0] + 1, NO_SLIP
    for index, points in enumerate(load.hulls):
        shell = mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL
        mesh = spec.add_mesh(name=f"{LOAD}{index}", uservert=points.ravel(), inertia=shell)
        body.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=mesh.name)


def assemble(hand: HandModel, load: Load | None, moving: bool) -> Any:
    """The hand, with all that is welded to it, on a carriage."""
    robot, source, spec = hand.model, hand.spec.copy(), mujoco.MjSpec()
    root = robot.body(hand.link).weldid[0] or robot.body(hand.link).id
    data = mujoco.MjData(robot)
    mujoco.mj_kinematics(robot, data)
    X_GR = hand.shape.X_GH @ inverse(body_pose(data, hand.link)) @ body_pose(data, root)
    body = source.body(robot.body(root).name)
    for joint in list(body.joints):
        source.delete(joint)
    body.pos, body.quat, body.alt.type = X_GR[:3, 3], wxyz(X_GR[:3, :3]), mujoco.mjtOrientation.mjORIENTATION_QUAT
    carriage = spec.worldbody.add_body(name=CARRIAGE, mass=1e-3, inertia=[1e-6] * 3, explicitinertial=True)
    for axis in np.eye(3) if moving else ():
        carriage.add_joint(type=mujoco.mjtJoint.mjJNT_SLIDE, axis=axis, armature=CARRIAGE_MASS)
    spec.option = source.option
    carriage.add_frame().attach_body(body, "", "")
    # MuJoCo keeps a body from touching its parent, but not if that is fixed to the world, as the hand now may be.
    welded = [index for index in range(1, robot.nbody) if robot.body_weldid[index] == root]
    for own, child in product(welded, (index for index in range(robot.nbody) if index not in welded)):
        if robot.body_weldid[robot.body_parentid[robot.body_weldid[child]]] == root:
            spec.add_exclude(bodyname1=robot.body(own).name, bodyname2=robot.body(child).name)
    if load:
        _add_load(spec, load, robot.geom(hand.pads[0][0]))
    model = spec.compile()
    _keep_softness(model, robot)
    return model


def _keep_softness(model: Any, robot: Any) -> None:
    """MuJoCo scales a constraint's softness by its bodies' inverse masses, which the arm has a share in."""
    for body in (model.body(index) for index in range(1, model.nbody)):
        if body.name not in (LOAD, CARRIAGE):
            body.invweight0 = robot.body(body.name).invweight0
    for joint in (model.joint(index) for index in range(model.njnt)):
        if joint.name not in (LOAD, ""):
            joint.invweight0 = robot.joint(joint.name).invweight0
    model.stat.meaninertia = robot.stat.meaninertia
