"""From the logs as they were read to each arm's motion in them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.tools.identify.arm import Arm, find_arms, free_joints, joints_above
from openarm_pipeline.tools.identify.corrections import Corrections, corrected
from openarm_pipeline.tools.identify.logs.log import Log
from openarm_pipeline.tools.identify.motion import Stretch, stretches
from openarm_pipeline.tools.identify.names import candidates, match_names
from openarm_validation.model.kinematics import rest_pose
from openarm_validation.model.robot import Model
from openarm_validation.text.wording import listed


@dataclass(frozen=True)
class Naming:
    mapping: Mapping[str, str] = field(default_factory=dict)
    """From a name in the logs to a joint, or to "" to leave it out. A `*` on both sides stands for the same text."""
    swap_arms: bool = False

    def entry(self, name: str) -> tuple[str, str] | None:
        """The key of `mapping` that applies to `name`, and what it makes of it."""
        if name in self.mapping:
            return name, self.mapping[name]
        for pattern, target in self.mapping.items():
            start, star, end = pattern.partition("*")
            if star and name.startswith(start) and name.removeprefix(start).endswith(end):
                return pattern, target.replace("*", name.removeprefix(start).removesuffix(end))
        return None

    def renamed(self, name: str) -> str:
        return (self.entry(name) or ("", name))[1]


@dataclass(frozen=True, eq=False)
class Recording:
    """One log. Its motion goes by the arm."""

    name: str
    names: Mapping[str, str]
    """Each joint's name in the log."""
    unused: tuple[str, ...]
    seconds: float
    in_degrees: bool
    motion: Mapping[Arm, Sequence[Stretch]]
    openings: Mapping[Arm, Sequence[Stretch]]


def twins(model: Model, arm: Arm) -> list[Arm]:
    """The model's other arms with the same kinds of joint."""
    kinds = [joint.kind for joint in arm.joints]
    first = arm.joints[0]
    carriers = {joint.name for joint in joints_above(model, first.link)} - {first.name}
    try:
        others = find_arms(model, set(free_joints(model)) - carriers - set(arm.names))
    except InputError:  # an arm that cannot be computed is no candidate
        return []
    return [other for other in others if [joint.kind for joint in other.joints] == kinds]


def _swapped(model: Model, names: Mapping[str, str]) -> dict[str, str]:
    arm = find_arms(model, names)[0]
    if len(others := twins(model, arm)) != 1:
        raise InputError("needs a model with exactly two arms that are alike; use --map", key="--swap-arms")
    pairs = dict(zip(arm.names + others[0].names, others[0].names + arm.names, strict=True))
    return {pairs.get(joint, joint): name for joint, name in names.items()}


def matched(model: Model, logs: Sequence[Log], naming: Naming) -> list[dict[str, str]]:
    """For each log, the name that each joint has in it."""
    logged, joints = dict.fromkeys(name for log in logs for name in log.names("pos")), free_joints(model)
    entries = {name: entry for name in logged if (entry := naming.entry(name))}
    if strangers := [key for key in naming.mapping if key not in {used for used, _ in entries.values()}]:
        raise InputError(unknown("name in the logs", strangers[0], logged), key="--map")
    # A pattern also catches names that are no joint, such as a gripper's.
    mapping = {n: target if key == n or candidates(target, joints) else "" for n, (key, target) in entries.items()}
    found = [match_names(log, joints, mapping) for log in logs]
    return [_swapped(model, names) for names in found] if naming.swap_arms else found


def recording(
    model: Model, arms: Sequence[Arm], log: Log, names: Mapping[str, str], corrections: Corrections, loaded: bool
) -> Recording:
    episodes = corrected(log, names, model.joints, corrections)
    motion, openings = (
        {arm: [s for episode in episodes for s in stretches(arm, episode, loaded, opening)] for arm in arms}
        for opening in (False, True)
    )
    if not any(motion.values()):
        cause = "has no stretch of half a second, after its first second, with all positions of an arm and no gap"
        raise InputError(f"{cause}; is its time in seconds?", file=log.path)
    clocks = ([series.time for (_, quantity), series in each.items() if quantity == "pos"] for each in episodes)
    seconds = sum(max((float(time[-1] - time[0]) for time in each), default=0.0) for each in clocks)
    unused = tuple(name for name in log.names("pos") if name not in names.values())
    return Recording(
        str(log.path), names, unused, seconds, (corrections.angles or log.angles) == "deg", motion, openings
    )


def held_joint_warnings(model: Model, arms: Sequence[Arm]) -> Iterator[str]:
    """Of joints that the logs lack and that carry an arm or are carried by one."""
    logged, rest = {name for arm in arms for name in arm.names}, rest_pose(model)
    links = {member.name for arm in arms for member in arm.members}
    above = [joint.name for arm in arms for joint in joints_above(model, arm.joints[0].link)]
    below = [name for name in free_joints(model) if model.joints[name].link in links]
    if held := [name for name in dict.fromkeys(above + below) if name not in logged]:
        yield f"not in the logs, and taken to stand still: {listed(f'{n} at {rest.get(n, 0):g}' for n in held)}"
