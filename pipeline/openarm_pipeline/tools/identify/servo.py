"""The position servo's law, τ = kp (target(t − delay) − q) − kv v, from the logged torques.

It holds at rest and on a stop too, so those samples count. Each joint has its own delay, as on a bus. It may drift,
as it does in a log that counts frames: held constant, it would pass for a lower kp.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, ndimage, optimize

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.tools.identify.arm import Arm
from openarm_pipeline.tools.identify.motion import Stretch
from openarm_pipeline.tools.identify.signals import Mask, correlation_time, scatter

LONGEST_DELAY = 0.3  # s
_DELAY_STEP = 0.01  # s; the search is refined by this much to either side of the best of `_DELAYS`
_DELAYS = np.arange(-0.02, LONGEST_DELAY + _DELAY_STEP / 2, _DELAY_STEP)
_LOOSEST_DELAY = 0.01  # s; of its uncertainty
_DRIFT = 0.02  # s; how much the delays of two parts of the logs may differ
_MOST_PARTS, _PART_SAMPLES = 32, 200
_MOST_SAMPLES = 15_000
_FEWEST_SAMPLES = 30
_SATURATED = 0.95  # of the effort limit
_OUTLIER = 8.0  # times the scatter
_LEAST_EXPLAINED = 0.8  # of the torque's variance


@dataclass(frozen=True, eq=False)
class Servos:
    """The arrays are (joints, 3): kp and kv, in the sensor's units, and the delay."""

    values: Array
    uncertainties: Array
    determined: Mask
    unexplained: tuple[int, ...]
    """The joints that move and do not follow this law."""


class _Joint:
    def __init__(self, samples: Stretch, rates: Array, j: int, usable: Mask) -> None:
        rows = np.flatnonzero(usable)
        self.rows = rows[:: 1 + len(rows) // _MOST_SAMPLES]
        self._q, self._v, self._torque = samples.q[:, j], samples.v[:, j], samples.torque[:, j]
        self._rates, self._spline = rates, ndimage.spline_filter1d(np.nan_to_num(samples.target[:, j]))

    @property
    def torque(self) -> Array:
        """Centred, like the columns, which takes the sensor's offset out."""
        return np.asarray(self._torque[self.rows] - self._torque[self.rows].mean())

    def columns(self, delay: float | Array) -> Array:
        at = self.rows - delay * self._rates[self.rows]
        target = ndimage.map_coordinates(self._spline, [at], prefilter=False, mode="mirror")
        X = np.column_stack([target - self._q[self.rows], -self._v[self.rows]])
        return np.asarray(X - X.mean(axis=0))

    def steady_delay(self) -> float:
        torque = self.torque

        def misfit(delay: float) -> float:
            return float(optimize.nnls(self.columns(delay), torque)[1])

        rough = min(_DELAYS, key=misfit)
        bounds = rough - _DELAY_STEP, rough + _DELAY_STEP
        return float(optimize.minimize_scalar(misfit, bounds=bounds, options={"xatol": 1e-5}).x)

    def drifting(self, start: float) -> tuple[Array, Array, Array]:
        """kp, kv and the mean delay, by Gauss-Newton with a delay for each part; their uncertainties; the residuals."""
        count = min(1 + len(self.rows) // _PART_SAMPLES, _MOST_PARTS)
        part = np.arange(len(self.rows)) * count // len(self.rows)
        # The unit diagonal stands for a target that never changes, which leaves the delay open.
        prior = linalg.block_diag(1e-18 * np.eye(2), (np.eye(count) - 1 / count) / _DRIFT**2 + np.eye(count) / count)
        delays, step = np.full(count, start), np.zeros(count)
        for _ in range(5):
            delays += step
            X = self.columns(delays[part])
            gains = optimize.nnls(X, self.torque)[0]
            residuals = self.torque - X @ gains
            by_delay = gains[0] * (self.columns(delays[part] + 1e-5) - X)[:, :1] / 1e-5
            J = np.c_[X, by_delay * (part[:, None] == np.arange(count))]
            variance = (residuals.var() + 1e-18) * correlation_time(residuals, np.arange(len(residuals)))
            information = J.T @ J / variance
            covariance = np.linalg.inv(information + prior)
            gradient = np.r_[0, 0, J[:, 2:].T @ residuals / variance - prior[2:, 2:] @ (delays - start)]
            if not gains[1]:  # at its bound, kv does not give way
                information[1, 1] *= 1e12
            step = np.linalg.solve(information + prior, gradient)[2:].clip(-0.01, 0.01)
        weights = np.diag(information)[2:] + 1e-18
        weights /= weights.sum()
        delay = weights @ delays
        spread = max(weights @ covariance[2:, 2:] @ weights, weights**2 @ (delays - delay) ** 2)
        return np.r_[gains, delay], np.sqrt(np.r_[np.diag(covariance)[:2], spread]), residuals


def _fit_servos(arm: Arm, motion: Sequence[Stretch], lead_in: float) -> Servos:
    """A delayed target must come from the same stretch, so each one's first `lead_in` seconds are not fitted."""
    samples, rates = Stretch.joined(motion), np.concatenate([np.full(len(s.time), s.rate) for s in motion])
    settled = np.concatenate([s.inside & (s.time > s.time[0] + lead_in) & (s.time < s.time[-1] - 0.1) for s in motion])
    usable = settled[:, None] & np.isfinite(samples.target) & (np.abs(samples.torque) < _SATURATED * arm.efforts)
    values, sigma = np.full((2, len(arm.joints), 3), np.nan)
    unexplained = []
    for j in np.flatnonzero(usable.sum(axis=0) >= _FEWEST_SAMPLES).tolist():
        joint = _Joint(samples, rates, j, usable[:, j])
        _, _, residuals = joint.drifting(joint.steady_delay())
        joint.rows = joint.rows[np.abs(residuals) <= max(_OUTLIER * scatter(residuals), joint.torque.std() / 4)]
        found, uncertainties, residuals = joint.drifting(joint.steady_delay())
        # What the search cannot reach of a delay would pass for kv.
        reached = _DELAYS[0] - _DELAY_STEP < found[2] < _DELAYS[-1] + _DELAY_STEP
        if reached and residuals.var() < (1 - _LEAST_EXPLAINED) * joint.torque.var():
            values[j], sigma[j] = found, uncertainties
        elif samples.moving[usable[:, j], j].sum() >= _FEWEST_SAMPLES:
            unexplained.append(j)
    size = np.c_[values[:, 0], np.fmax(values[:, 1], arm.gains[:, 1]), np.full(len(values), 2 * _LOOSEST_DELAY)]
    determined = 2 * sigma < size
    return Servos(values, sigma, determined & determined[:, :1], tuple(unexplained))


def fit_servos(arm: Arm, motion: Sequence[Stretch], openings: Sequence[Stretch] = ()) -> Servos | None:
    """None without targets. `openings`, the recordings' first seconds, serve only a joint that moves nowhere else."""
    if not any(np.isfinite(stretch.target).any() for stretch in motion):
        return None
    main = _fit_servos(arm, motion, _DELAYS[-1] + 0.1)
    idle = ~main.determined[:, :1]
    idle[list(main.unexplained)] = False
    if not (openings and idle.any()):
        return main
    spare = _fit_servos(arm, openings, 0.0)
    return Servos(
        np.where(idle, spare.values, main.values),
        np.where(idle, spare.uncertainties, main.uncertainties),
        np.where(idle, spare.determined, main.determined),
        main.unexplained,
    )
