"""Motion profiles."""

import math

# The minimum-jerk move's largest acceleration, in units of distance / duration².
MINIMUM_JERK_PEAK = 10 / math.sqrt(3)


def minimum_jerk(time: float, duration: float) -> tuple[float, float, float]:
    """The fraction s = 10u³ − 15u⁴ + 6u⁵ of the way at u = time / duration, with ds/dt and d²s/dt².

    It rests at 0 before the move and at 1 after it.
    """
    u = min(max(time / duration, 0.0), 1.0)
    return (
        u**3 * (10 - 15 * u + 6 * u**2),
        30 * (u * (1 - u)) ** 2 / duration,
        60 * u * (1 - u) * (1 - 2 * u) / duration**2,
    )
