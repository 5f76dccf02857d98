"""Whether a body with a given inertial can exist."""

import numpy as np

from openarm_validation.model.robot import Inertial
from openarm_validation.results.values import Finding
from openarm_validation.text.wording import figure

# A thin plate has A + B = C exactly, and printing three moments with six digits can break that by this much of C.
_ROUNDING = 1e-5


def inertial_error(link: str, inertial: Inertial, line: int | None = None) -> Finding | None:
    """Judged on principal moments A ≤ B ≤ C: a real body has A ≥ 0 and A + B ≥ C."""
    if not inertial.finite:
        return Finding("error", "number", link, "its inertial holds a value that is not a finite number", line)
    if inertial.mass < 0:
        return Finding("error", "mass", link, f"negative mass, {inertial.mass:g} kg", line)
    least, middle, most = moments = np.linalg.eigvalsh(inertial.tensor)
    slack = _ROUNDING * abs(most)
    if least < -slack:
        reason = "one is negative"
    elif least + middle < most - slack:
        reason = "the two smaller must add up to at least the largest"
    else:
        return None
    message = f"impossible tensor: its principal moments are {figure(moments, 3)} kg·m², and {reason}"
    return Finding("error", "tensor", link, message, line)
