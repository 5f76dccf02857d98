"""What is wrong with a joint's figures, and the nearest ones that build."""

import math
from collections.abc import Iterator
from os.path import commonprefix

from openarm_pipeline.description.fields import UNLIMITED
from openarm_pipeline.tools.init.importing.draft import Entry, coordinates

_PLAY = 1e-4  # rad or m, either way of a locked joint
_SLIDE = 0.1  # m


def _leader(joint: Entry, moving: dict[str, Entry]) -> str | None:
    """Macros often leave a prefix out of the name of a mimic's leader."""
    longer = [name for name in moving if name.endswith(joint["mimic"]["joint"]) and name != joint["name"]]
    shared = {name: len(commonprefix([name, joint["name"]])) for name in longer}  # noqa: RUF071
    best = [name for name in longer if shared[name] == max(shared.values())]
    return best[0] if len(best) == 1 else None


def _in_a_circle(joint: Entry, moving: dict[str, Entry]) -> bool:
    step = joint
    for _ in moving:
        step = moving.get(step.get("mimic", {}).get("joint"), {})
        if step is joint:
            return True
    return False


def _usual_range(joint: Entry, moving: dict[str, Entry]) -> tuple[list[float], str]:
    mimic = joint.get("mimic", {})
    led = moving.get(mimic.get("joint"), {}).get("range")
    if isinstance(led, list) and led[0] < led[1] and mimic.get("multiplier", 1):
        ends = (mimic.get("multiplier", 1) * q + mimic.get("offset", 0) for q in led)
        return sorted(ends), "the range that its leader gives"
    if joint["type"] == "prismatic":
        return [-_SLIDE, _SLIDE], f"a guess of {_SLIDE:g} m either way"
    return [-math.pi, math.pi], "a guess of half a turn either way"


def mend_joint(joint: Entry, original: Entry, moving: dict[str, Entry]) -> Iterator[tuple[str, str]]:
    """Changes `joint`, and yields each reason with its remedy."""
    if not any(joint["axis"]):
        joint["axis"] = [1, 0, 0]
        yield "its axis has zero length", "X, which is URDF's default"
    if (mimic := joint.get("mimic")) and (mimic["joint"] not in moving or _in_a_circle(original, moving)):
        leader = None if mimic["joint"] in moving else _leader(joint, moving)
        why = "mimics it" if mimic["joint"] in moving else "is no moving joint"
        reason = f"it mimics {mimic['joint']}, which {why}"
        if leader and "mimic" not in moving[leader]:
            mimic["joint"] = leader
        else:
            del joint["mimic"]
        yield reason, f"a mimic of {leader}" if "mimic" in joint else "no mimic"
    bounded, limits = joint["type"] != "continuous", [] if "motor" in joint else ["effort", "speed"]
    needed = ["range"] * bounded + limits
    if (missing := [key for key in needed if key not in joint]) and (bounded or len(missing) < len(needed)):
        words = {key: f"`{key}` unlimited" for key in missing}
        joint |= dict.fromkeys(missing, UNLIMITED)
        if "range" in missing:
            joint["range"], words["range"] = _usual_range(joint, moving)
        lacking = ", ".join(f"`{key}`" for key in missing)
        yield f"its limits are not all stated: it lacks {lacking}", ", ".join(words.values())
    if isinstance(bounds := joint.get("range"), list) and bounds[0] >= bounds[1]:
        low, high = bounds
        if low > high:
            joint["range"], remedy = [high, low], "the limits exchanged"
        elif low:
            joint["range"], remedy = coordinates([low - _PLAY, low + _PLAY]), f"a play of {_PLAY:g} either way"
        else:
            joint["range"], remedy = _usual_range(joint, moving)
            if zeros := [key for key in ("effort", "speed") if joint.get(key) == 0]:
                joint |= dict.fromkeys(zeros, UNLIMITED)
                remedy += f", with {' and '.join(zeros)} unlimited for 0"
        yield f"its limits are {low:g} and {high:g}, so its `range` is empty", remedy
    for key in ("effort", "speed", "armature", "damping", "friction"):
        if isinstance(value := joint.get(key), float) and value < 0:
            joint[key] = UNLIMITED if key in ("effort", "speed") else 0
            yield f"its `{key}` is below zero", f"`{key}` {joint[key]}"
