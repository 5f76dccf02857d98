"""A chain's mirror image. S flips one coordinate; each mirrored frame is kept right-handed, X' = S X S."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from openarm_pipeline.base.spatial import Array, Pose, reflection
from openarm_pipeline.description.links import Footing
from openarm_pipeline.description.variants import MirrorSpec
from openarm_pipeline.model.robot import Actuator, Arm, Camera, Coupling, Joint, Link, MeshFile, Robot, Shape
from openarm_pipeline.model.shapes import MIRRORED


def _image_axis(joint: Joint, axis: str) -> Array:
    """The axis on which the same q gives the mirrored motion: S a for a slide, −S a for a turn."""
    return reflection(axis) @ joint.axis * (1 if joint.type == "prismatic" else -1)


def _unmirrored_mimics(chain: Robot, spec: MirrorSpec) -> dict[str, Coupling]:
    """The couplings between two joints on unmirrored links. They are the same mechanism on both sides."""
    same = {joint.name: joint.mimic for joint in chain.moving_joints if joint.parent not in spec.links}
    return {name: mimic for name, mimic in same.items() if mimic and mimic.leader in same}


def joint_signs(chain: Robot, spec: MirrorSpec) -> dict[str, int]:
    """For each moving joint, s in q_image = s · q. A joint on an unmirrored link has the sign that its axis gives."""
    signs = {}
    for joint in chain.moving_joints:
        if joint.parent in spec.links:
            signs[joint.name] = -1 if joint.name in spec.reversed_joints else 1
        else:
            # The two fingers swap places in the mirror, so both keep their sign, and so does what drives them.
            gripper = joint.finger or joint.linkage
            signs[joint.name] = -1 if not gripper and _image_axis(joint, spec.axis) @ joint.axis < 0 else 1
    return signs | {name: signs[mimic.leader] for name, mimic in _unmirrored_mimics(chain, spec).items()}


def _shape(shape: Shape, axis: str) -> Shape:
    mesh = MeshFile(shape.mesh.stem + MIRRORED, shape.mesh.mesh.mirrored(axis)) if shape.mesh else None
    return replace(shape, pose=shape.pose.mirrored(axis), mesh=mesh)


def _camera(camera: Camera, axis: str) -> Camera:
    """The line of sight and the picture's up are mirrored. The picture is not, so its X axis is the one to flip."""
    s, pose = reflection(axis), camera.pose
    return replace(camera, pose=Pose(s @ pose.rotation @ reflection("x"), s @ pose.position))


def _footing(footing: Footing, axis: str) -> Footing:
    def images(points: Iterable[tuple[float, float]]) -> tuple[tuple[float, float], ...]:
        return tuple((0 - x if axis == "x" else x, 0 - y if axis == "y" else y) for x, y in points)  # never -0

    return footing.model_copy(update={"footprint": images(footing.footprint), "bolts": images(footing.bolts)})


def _joint(joint: Joint, spec: MirrorSpec, signs: Mapping[str, int], kept: Mapping[str, Coupling]) -> Joint:
    sign = signs.get(joint.name, 1)
    if mimic := kept.get(joint.name):
        return joint if sign > 0 else replace(joint, home=2 * mimic.offset - joint.home)  # the leader's is reversed
    joint = replace(joint, home=sign * joint.home)
    if joint.mimic:
        multiplier = sign * signs[joint.mimic.leader] * joint.mimic.multiplier
        joint = replace(joint, mimic=replace(joint.mimic, multiplier=multiplier, offset=sign * joint.mimic.offset))
    if joint.parent not in spec.links:
        return joint
    limits = (-joint.range[1], -joint.range[0]) if joint.range and sign < 0 else joint.range
    axis = sign * _image_axis(joint, spec.axis)
    return replace(joint, origin=joint.origin.mirrored(spec.axis), axis=axis, range=limits)


def _link(link: Link, spec: MirrorSpec) -> Link:
    if link.name not in spec.links:
        return link
    return replace(
        link,
        mirror=spec.axis,
        inertia=link.inertia.mirrored(spec.axis),
        visuals=tuple(_shape(shape, spec.axis) for shape in link.visuals),
        collisions=tuple(_shape(shape, spec.axis) for shape in link.collisions),
        sites=tuple(replace(site, pose=site.pose.mirrored(spec.axis)) for site in link.sites),
        cameras=tuple(_camera(camera, spec.axis) for camera in link.cameras),
        footing=link.footing and _footing(link.footing, spec.axis),
    )


def _actuator(actuator: Actuator, spec: MirrorSpec) -> Actuator:
    if actuator.target_range is None or actuator.joints[0] not in spec.reversed_joints:
        return actuator
    return replace(actuator, target_range=(-actuator.target_range[1], -actuator.target_range[0]))


def _arm(arm: Arm, spec: MirrorSpec) -> Arm:
    if arm.hand is None or arm.hand.pad_centre is None or arm.hand.link not in spec.links:
        return arm
    return replace(arm, hand=replace(arm.hand, pad_centre=tuple(reflection(spec.axis) @ arm.hand.pad_centre)))


def mirror_chain(chain: Robot, spec: MirrorSpec) -> Robot:
    for link in chain.links:  # crank and rods are parts of the hand, which is all that a description can name
        if link.joint.linkage and link.joint.parent in spec.links:
            spec = spec.model_copy(update={"links": (*spec.links, link.name)})
    signs, kept = joint_signs(chain, spec), _unmirrored_mimics(chain, spec)
    links = tuple(replace(_link(link, spec), joint=_joint(link.joint, spec, signs, kept)) for link in chain.links)
    actuators = tuple(_actuator(each, spec) for each in chain.actuators)
    return replace(chain, links=links, actuators=actuators, arms=tuple(_arm(arm, spec) for arm in chain.arms))
