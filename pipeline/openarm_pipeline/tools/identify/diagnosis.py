"""Faults of a log that a fit would otherwise absorb: units, signs, zeros, swapped arms and a delay.

Each possible correction is screened on a sample of the log. The best is then held against the other explanation,
that the links' inertials are off: it is named only if the evidence for the corrected log is far higher.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import optimize

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.tools.identify.arm import Arm
from openarm_pipeline.tools.identify.equations import equations
from openarm_pipeline.tools.identify.motion import Stretch
from openarm_pipeline.tools.identify.priors import WIDTHS, Known, most_evident
from openarm_pipeline.tools.identify.screening import FEWEST_SAMPLES, joint_residuals, smoothed
from openarm_pipeline.tools.identify.signals import rms
from openarm_pipeline.tools.identify.solver import solve_reweighted
from openarm_pipeline.tools.identify.values import Fault
from openarm_validation.text.wording import listed

_SCREENED_SAMPLES = 400
_MOST_SECONDS = 150.0  # of movement
_MOST_LOGS = 4
_LEAST_GAIN = 0.1  # in the logarithm of the error of the joint that gains most
# In log evidence. Short of overwhelming, a correction must also explain the joint that gains most: a sensor's own
# ripple is explained by none, and may still suit a wrong one better than the right one.
_OVERWHELMING, _STRONG, _SUSPICIOUS, _SOME = 50.0, 20.0, 10.0, 5.0
_HALVED = math.log(2)
_EXPLAINED = 0.5  # what may be left of the spread of a joint's torque
_SMALLEST_ZERO, _LARGE_ZERO = 0.03, 0.15  # rad
_BEYOND = 0.15  # rad past a limit; real stops lie a little outside the stated ones
_OFTEN = 0.02  # of the time
_LONGEST_DELAY = 0.4  # s
_SHORTEST_DELAY = 0.009  # s
_FASTEST = 40.0  # rad/s
_TORQUE_FACTOR = 10.0


@dataclass(frozen=True, eq=False)
class _Correction:
    fault: Fault
    apply: Callable[[Stretch], Stretch] = lambda stretch: stretch
    arm: Arm | None = None
    """Another arm to use in place of the named one."""
    delay: float = 0.0

    def applied(self, stretch: Stretch) -> Stretch:
        if not self.delay:
            return self.apply(stretch)
        later = [np.interp(stretch.time + self.delay, stretch.time, torque) for torque in stretch.torque.T]
        return replace(stretch, torque=np.column_stack(later))


def _reversed(j: int, position: bool, torque: bool, s: Stretch) -> Stretch:
    sign = np.where(np.arange(s.q.shape[1]) == j, -1.0, 1.0)
    names = ("q", "v", "a", "direction") * position + ("torque",) * torque
    return replace(s, **{name: getattr(s, name) * sign for name in names})


def _moved(j: int, zero: float, s: Stretch) -> Stretch:
    return replace(s, q=s.q + zero * (np.arange(s.q.shape[1]) == j))


def _signs(arm: Arm) -> Iterator[_Correction]:
    for j, name in enumerate(arm.names):
        for position, torque, what, option in (
            (True, True, "counts the other way round", f"--reverse {name}"),
            (False, True, "has its torque's sign reversed", f"--reverse-torque {name}"),
            (True, False, "has its position's sign reversed", f"--reverse {name} --reverse-torque {name}"),
        ):
            yield _Correction(Fault("sign", (name,), f"{name} {what}", option), partial(_reversed, j, position, torque))


def _zero(arm: Arm, j: int, zero: float) -> _Correction:
    name = arm.names[j]
    cause = f"{name} has a wrong zero: it reads {abs(zero):.3f} rad too {'little' if zero > 0 else 'much'}"
    return _Correction(Fault("zero", (name,), cause, f"--zero {name}={zero:.3f}rad", zero), partial(_moved, j, zero))


def _delay(arm: Arm, delay: float) -> _Correction:
    order = "after" if delay > 0 else "before"
    cause = f"there is a delay: the torques are logged {abs(delay) * 1e3:.0f} ms {order} the positions"
    return _Correction(Fault("delay", tuple(arm.names), cause, f"--delay={delay * 1e3:.0f}ms", delay), delay=delay)


def _swap(arm: Arm, other: Arm) -> _Correction:
    cause = f"swapped arms: what is logged for {arm.names[0]} and its arm fits the arm of {other.names[0]}"
    return _Correction(Fault("swapped", tuple(arm.names), cause, "--swap-arms"), arm=other)


class _Screen:
    """The error that is left on each joint, at a sample of the times when the arm moves."""

    def __init__(self, arm: Arm, motion: Sequence[Stretch], known: Known) -> None:
        self.arm, self._load = arm, known.load(arm) * motion[0].loaded
        self._smooth = [smoothed(stretch) for stretch in motion]
        whole = Stretch.joined(self._smooth)
        moving = np.flatnonzero(whole.free.any(axis=1))
        self._rows = moving[np.unique(np.linspace(0, len(moving) - 1, _SCREENED_SAMPLES).astype(int))]
        self.samples = whole[self._rows]
        self._used = self.samples.free
        self.joints = np.flatnonzero(self._used.sum(axis=0) >= FEWEST_SAMPLES)
        self.rigid = arm.rigid_torques(self.samples.q, self.samples.v, self.samples.a, arm.bodies + self._load)

    def errors(self, correction: _Correction | None = None) -> Array:
        """The logarithm of each joint's mean error, and last a penalty for lying beyond the limits."""
        arm, s, rigid = self.arm, self.samples, self.rigid
        if correction and correction.delay:
            s = replace(s, torque=np.concatenate([correction.applied(x).torque for x in self._smooth])[self._rows])
        elif correction:
            arm, s = correction.arm or arm, correction.apply(s)
            if s.q is not self.samples.q or correction.arm:
                rigid = arm.rigid_torques(s.q, s.v, s.a, arm.bodies + self._load)
        left = [np.abs(joint_residuals(s, rigid, int(j), self._used[:, j])).mean() + 1e-12 for j in self.joints]
        return np.append(np.log(left), _beyond(arm, s.q).any(axis=1).mean())

    def explains(self, errors: Array, index: int) -> bool:
        """Whether these `errors` leave little of the torque of one of `joints`. The limits count as explained."""
        if index == len(self.joints):
            return True
        torque = self.samples.torque[self._used[:, self.joints[index]], self.joints[index]]
        return bool(np.exp(errors[index]) < _EXPLAINED * np.abs(torque - torque.mean()).mean())

    def cost(self, correction: _Correction) -> float:
        return float(self.errors(correction).sum())

    def best(self, make: Callable[[float], _Correction], grid: Array) -> _Correction:
        """On the grid, and then between its points."""
        rough, step = min(grid, key=lambda x: self.cost(make(x))), grid[1] - grid[0]
        bounds, tolerance = (rough - step, rough + step), {"xatol": step / 50}
        return make(float(optimize.minimize_scalar(lambda x: self.cost(make(x)), bounds=bounds, options=tolerance).x))


def _beyond(arm: Arm, q: Array) -> Array:
    low, high = arm.limits.T
    return np.asarray((np.maximum(low - q, q - high) > _BEYOND * arm.radian) & (high > low))


def _candidates(screen: _Screen, others: Sequence[Arm], rate: float) -> list[tuple[_Correction, Array]]:
    """Those that lower the error, the best first, each with its gains."""
    arm = screen.arm
    found = [*(_swap(arm, other) for other in others), *_signs(arm)]
    for j in (j for j, joint in enumerate(arm.joints) if joint.kind == "revolute"):
        zero = screen.best(partial(_zero, arm, j), np.linspace(-math.pi, math.pi, 13))
        found += [zero] * (abs(zero.fault.value or 0) >= _SMALLEST_ZERO)
    delay = screen.best(partial(_delay, arm), np.linspace(-_LONGEST_DELAY, _LONGEST_DELAY, 21))
    found += [delay] * (abs(delay.delay) >= max(_SHORTEST_DELAY, 0.4 / rate))
    before = screen.errors()
    gains = {each: before - screen.errors(each) for each in found}
    # A zero and a delay have a value to choose, so they must do a little better than a sign to be preferred.
    total = {each: gain.sum() - 0.05 * (each.fault.value is not None) for each, gain in gains.items()}
    useful = [each for each in found if total[each] > 0 and gains[each].max() > _LEAST_GAIN]
    return [(each, gains[each]) for each in sorted(useful, key=lambda each: -total[each])]


def _evidence(correction: _Correction, arm: Arm, motion: Sequence[Stretch], known: Known) -> float:
    used = [stretch.sliding(arm) for stretch in motion]
    other = correction.arm or arm
    after = equations(other, [correction.applied(stretch) for stretch in motion], used, known.carrier)
    if not after:
        return 0.0
    weights = solve_reweighted(known.problem(other, after, WIDTHS[-2])).weights
    before = equations(arm, motion, used, known.carrier)
    return (
        most_evident(other, after, known, weights)[1].evidence - most_evident(arm, before, known, weights)[1].evidence
    )


def _busiest(motion: Sequence[Stretch]) -> list[Stretch]:
    """Pieces from all over a long log, which is too much to try every correction on."""
    pieces = [
        stretch[start : start + size]
        for stretch in motion
        for size in [math.ceil(len(stretch.time) / math.ceil(stretch.seconds / 30))]
        for start in range(0, len(stretch.time), size)
    ]
    pieces = [piece for piece in pieces if piece.free.any()]
    seconds = sum(piece.free.any(axis=1).sum() / piece.rate for piece in pieces)
    return pieces[:: max(1, math.ceil(seconds / _MOST_SECONDS))]


def unit_fault(motion: Mapping[Arm, Sequence[Stretch]], in_degrees: bool) -> Fault | None:
    """Of one log's positions. `in_degrees` says that its angles were read as degrees."""
    wrong: dict[str, float] = {}
    could_be_degrees, largest = not in_degrees, []
    for arm, stretches in motion.items():
        q, v = (np.concatenate([getattr(stretch, name) for stretch in stretches]) for name in ("q", "v"))
        turns = np.array([joint.kind == "revolute" for joint in arm.joints])
        travel, allowed = np.ptp(np.percentile(q, [0.1, 99.9], axis=0), axis=0), np.ptp(arm.limits, axis=1)
        too_far = (travel > 1.5 * allowed + arm.radian) & (allowed > 0)
        odd = too_far | (np.percentile(np.abs(v), 95, axis=0) > _FASTEST * arm.radian)
        wrong |= {arm.names[j]: travel[j] for j in np.flatnonzero(odd)}
        could_be_degrees &= bool(turns[odd].all() and not (np.radians(travel) > 1.5 * allowed)[too_far].any())
        largest += np.abs(q[:, turns]).max(axis=0).tolist()
    if wrong and could_be_degrees:
        cause = f"degrees for radians: {listed(wrong)} would travel up to {max(wrong.values()):.0f} rad"
        return Fault("unit", tuple(wrong), cause, "--angles deg")
    if wrong:
        return Fault("unit", tuple(wrong), f"{listed(wrong)} would go too far or too fast: check the units", "")
    if in_degrees and math.radians(0.2) < max(largest, default=0) < math.radians(2 * math.pi):
        names = tuple(name for arm in motion for name in arm.names)
        return Fault("unit", names, "radians for degrees: read as degrees, no angle exceeds 6.3°", "--angles rad")
    return None


def _torque_unit_fault(screen: _Screen) -> Fault | None:
    s, arm = screen.samples, screen.arm
    expected = screen.rigid + (np.stack([s.direction, s.v, s.a], axis=2) * arm.figures).sum(axis=2)
    measured, model = rms(s.torque[:, screen.joints]), rms(expected[:, screen.joints])
    if model / _TORQUE_FACTOR < measured < model * _TORQUE_FACTOR:
        return None
    cause = (
        f"the torques are {measured:.3g} (RMS) where the model has {model:.3g}: are they currents, or in another unit?"
    )
    return Fault("unit", tuple(arm.names), cause, "")


def _worst(screen: _Screen, others: Sequence[Arm], motion: Sequence[Stretch], known: Known) -> _Correction | str | None:
    """The correction of a fault, or a warning of one that is not certain."""
    warning, before = None, screen.errors()
    for correction, gains in _candidates(screen, others, motion[0].rate)[:2]:
        evidence = _evidence(correction, screen.arm, motion, known)
        if evidence > _OVERWHELMING:
            return correction
        if not screen.explains(before - gains, int(gains.argmax())):
            continue
        large = correction.fault.kind == "zero" and abs(correction.fault.value or 0) > _LARGE_ZERO
        if (evidence > _SOME and gains.max() > _HALVED) or (evidence > _STRONG and large):
            return correction
        if evidence > _SUSPICIOUS and not warning:
            warning = f"it may be that {correction.fault.cause}; to try it, pass {correction.fault.correction}"
    return warning


def suspects(arm: Arm, logs: Sequence[Sequence[Stretch]], known: Known) -> list[int]:
    """Which logs to diagnose. That takes seconds for each, so of many only those that fit worst beside the others."""
    if len(logs) <= _MOST_LOGS:
        return list(range(len(logs)))
    errors = np.full((len(logs), len(arm.joints) + 1), np.nan)
    for row, motion in zip(errors, map(_busiest, logs), strict=True):
        if motion:
            screen = _Screen(arm, motion, known)
            row[[*screen.joints, -1]] = screen.errors()
    excess = np.nan_to_num(errors - np.fmin.reduce(errors), nan=-1).max(axis=1)
    return sorted(np.argsort(-excess)[:_MOST_LOGS].tolist())


def diagnose(arm: Arm, others: Sequence[Arm], motion: Sequence[Stretch], known: Known) -> tuple[list[Fault], list[str]]:
    """The faults of one log for one arm, and warnings. `others` are the arms that it could be mistaken for."""
    beyond = _beyond(arm, np.concatenate([stretch.q for stretch in motion])).mean(axis=0) > _OFTEN
    faults, warnings, motion = list[Fault](), list[str](), _busiest(motion)
    while motion and len(faults) < 2 * len(arm.joints) and len((screen := _Screen(arm, motion, known)).joints):
        if not faults and (fault := _torque_unit_fault(screen)):
            return [fault], []
        found = _worst(screen, () if faults else others, motion, known)
        if not isinstance(found, _Correction):
            warnings += [found] if found else []
            break
        faults.append(found.fault)
        if found.arm:
            break
        motion = [found.applied(stretch) for stretch in motion]
    if beyond.any() and not faults:
        outside = listed(arm.names[j] for j in np.flatnonzero(beyond))
        warnings.append(f"{outside} went beyond the model's limits: check zero and sign, which the torques do not show")
    return faults, warnings
