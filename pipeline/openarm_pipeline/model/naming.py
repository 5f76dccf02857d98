"""A robot under the names that one format gives its links."""

from dataclasses import replace

from openarm_pipeline.model.robot import Arm, Link, Robot


def other_names(robot: Robot, file_format: str) -> dict[str, str]:
    """The links that `file_format` calls otherwise, with their names there."""
    return {link.name: link.names[file_format] for link in robot.links if file_format in link.names}


def named_in(robot: Robot, file_format: str) -> Robot:
    if not (names := other_names(robot, file_format)):
        return robot

    def new(name: str) -> str:
        return names.get(name, name)

    def link(old: Link) -> Link:
        shapes = zip(old.collisions, old.collision_names(), strict=True)  # these keep the names that they have
        return replace(
            old,
            name=new(old.name),
            names={},
            joint=replace(old.joint, parent=old.joint.parent and new(old.joint.parent)),
            collisions=tuple(replace(shape, name=name) for shape, name in shapes),
        )

    def arm(old: Arm) -> Arm:
        hand = old.hand and replace(old.hand, link=new(old.hand.link), fingers=tuple(map(new, old.hand.fingers)))
        return replace(old, links=tuple(map(new, old.links)), tcp=old.tcp and new(old.tcp), hand=hand)

    return replace(
        robot,
        links=tuple(map(link, robot.links)),
        excludes={(new(a), new(b)): reason for (a, b), reason in robot.excludes.items()},
        colliding=tuple((new(a), new(b)) for a, b in robot.colliding),
        arms=tuple(map(arm, robot.arms)),
        mirrors=tuple(replace(each, original=arm(each.original), image=arm(each.image)) for each in robot.mirrors),
    )
