"""A straight walk for the linear inverted pendulum, ẍ = ω² (x − p), whose ZMP p moves over the footsteps."""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np

from openarm_validation.model.robot import Array
from openarm_validation.trials.arm.support import Support
from openarm_validation.trials.motion import minimum_jerk

_WEIGHT_SHIFT = 1.0  # s on both feet, before the first step and after the last


@dataclass(frozen=True)
class Gait:
    """In SI. `double_support` is the share of `step_time` spent on both feet. A last step brings the feet together."""

    steps: int
    step_length: float
    step_time: float
    double_support: float
    stance: float
    foot: tuple[float, float]
    swing_height: float

    @property
    def footsteps(self) -> Array:
        """The right foot, the left, then each landing. In single support k, foot k + 1 stands and k swings to k + 2."""
        order = np.arange(self.steps + 3)
        return np.column_stack([np.clip(order - 1, 0, self.steps) * self.step_length, (order % 2 - 0.5) * self.stance])

    @property
    def lift_offs(self) -> Array:
        return _WEIGHT_SHIFT + self.step_time * np.arange(self.steps + 1.0)

    @property
    def swing_time(self) -> float:
        return self.step_time * (1 - self.double_support)

    @property
    def duration(self) -> float:
        return float(self.lift_offs[-1]) + self.swing_time + _WEIGHT_SHIFT

    def feet(self, time: float) -> Array:
        """(2, 3): the right and left sole. A swing is minimum-jerk, lifted by 64 u³ (1 − u)³ of its height."""
        feet = np.zeros((2, 3))
        footsteps = self.footsteps
        feet[:, :2] = footsteps[:2]
        for k, start in enumerate(self.lift_offs[self.lift_offs < time]):
            u = min((time - start) / self.swing_time, 1.0)
            feet[k % 2, :2] = footsteps[k] + minimum_jerk(u, 1.0)[0] * (footsteps[k + 2] - footsteps[k])
            feet[k % 2, 2] = self.swing_height * 64 * (u * (1 - u)) ** 3
        return feet

    def support(self, time: float) -> Support:
        """Around the soles that are on the ground."""
        sole = np.array(list(itertools.product((-0.5, 0.5), repeat=2))) * self.foot
        return Support.around(np.vstack([foot[:2] + sole for foot in self.feet(time) if foot[2] == 0]), 0.0)


@dataclass(frozen=True, eq=False)
class Walk:
    """A ZMP that runs straight from knot to knot, and the one COM path under it that stays bounded."""

    times: Array
    knots: Array
    omega: float

    @staticmethod
    def planned(gait: Gait, omega: float) -> "Walk":
        """The ZMP rests under each standing foot. One knot at each end is solved for, to start and stop at rest."""
        footsteps, end = gait.footsteps, gait.duration
        single = np.column_stack([gait.lift_offs, gait.lift_offs + gait.swing_time]).ravel()
        times = np.array([0, _WEIGHT_SHIFT / 2, *single, end - _WEIGHT_SHIFT / 2, end])
        ends = [np.tile(pair.mean(axis=0), (2, 1)) for pair in (footsteps[:2], footsteps[-2:])]
        knots = np.vstack([ends[0], np.repeat(footsteps[1:-1], 2, axis=0), ends[1]])
        # Before the walk and after it x = p, if the sum in `com` vanishes there.
        conditions = np.exp(-omega * np.array([times, end - times])) @ _bends(times, np.eye(len(times)))
        knots[[1, -2]] -= np.linalg.solve(conditions[:, [1, -2]], conditions @ knots)
        return Walk(times, knots, omega)

    def zmp(self, time: Array) -> Array:
        return np.column_stack([np.interp(time, self.times, column) for column in self.knots.T])

    def com(self, time: Array) -> tuple[Array, Array, Array]:
        """x = p + Σ Δṗₖ e^(−ω |t − tₖ|) / 2ω, with its velocity and acceleration; Δṗₖ is the bend at knot k."""
        since, bends = time[:, None] - self.times, _bends(self.times, self.knots)
        decay = np.exp(-self.omega * np.abs(since))
        offset = decay @ bends / (2 * self.omega)
        return self.zmp(time) + offset, np.where(since > 0, 1 - decay / 2, decay / 2) @ bends, self.omega**2 * offset

    def capture_point(self, time: Array) -> Array:
        position, velocity, _ = self.com(time)
        return position + velocity / self.omega

    def after_push(self, time: float, push: Array) -> tuple["Walk", Array]:
        """The walk that absorbs a change of velocity during single support, and how far its later footsteps move.

        The capture point jumps by Δv/ω and runs off as e^(ωt) until the ZMP crosses to the next foot, from t₁ to t₂.
        That foot has to be further by δ = Δv (t₂ − t₁) / (e^(−ω (t₁ − t)) − e^(−ω (t₂ − t))).
        """
        later = int(np.searchsorted(self.times, time)) + 1
        t1, t2 = self.times[later - 1 : later + 1] - time
        shift = push * (t2 - t1) / (math.exp(-self.omega * t1) - math.exp(-self.omega * t2))
        return replace(self, knots=np.vstack([self.knots[:later], self.knots[later:] + shift])), shift

    def integrated(self, start: float, end: float, position: Array, velocity: Array) -> Array:
        """The capture point at `end` by numerical integration, which checks the closed forms."""
        from scipy.integrate import solve_ivp

        def rates(time: float, state: Array) -> Array:
            return np.concatenate([state[2:], self.omega**2 * (state[:2] - self.zmp(np.array([time]))[0])])

        state = np.concatenate([position, velocity])
        for span in itertools.pairwise([start, *self.times[(self.times > start) & (self.times < end)], end]):
            state = solve_ivp(rates, span, state, method="DOP853", rtol=1e-12, atol=1e-13).y[:, -1]
        return np.asarray(state[:2] + state[2:] / self.omega)


def _bends(times: Array, knots: Array) -> Array:
    """The change of slope at each knot, with rest before the first and after the last."""
    return np.diff(np.diff(knots, axis=0) / np.diff(times)[:, None], axis=0, prepend=0, append=0)
