"""One arm's part of a log on an even grid: filtered, differentiated, and marked where it cannot be used."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.tools.identify.arm import Arm
from openarm_pipeline.tools.identify.logs.log import Episode, Series
from openarm_pipeline.tools.identify.signals import Mask, low_pass

POSITION_CUTOFF = 12.0  # Hz
TORQUE_CUTOFF = 4.0  # Hz
MOVING = 0.1  # rad/s; slower samples are not judged
NEAR_STOP = 0.03  # rad
COULOMB_SPEED = 0.02  # rad/s, in tanh(v / this)

_SLIDING = 0.05  # rad/s; below this, static friction can be anything
# rad. In a shorter stroke a joint may only be shaken by the others, and its servo would pass for armature and damping.
_PLAY = 0.05
_SETTLING = 1.0  # s; a recording often starts with a jump to the first target
_WORKING_RATE = 50.0  # Hz; faster logs are thinned to no less than this, once filtered
_GAP_STEPS, _GAP_SECONDS = 4.5, 0.06  # a step longer than both is not bridged
_SHORTEST_SECONDS, _SHORTEST_STEPS = 0.5, 10
_EDGE = 0.1  # s; at the ends of a stretch the filters know too little


@dataclass(frozen=True, eq=False)
class Stretch:
    """Samples without a gap. Arrays are (samples, joints); `torque` and `target` are NaN for a joint without."""

    rate: float
    loaded: bool
    """The arm carries the weighed payload."""
    time: Array
    q: Array
    v: Array
    a: Array
    direction: Array
    """tanh(v / 0.02), the factor of Coulomb friction."""
    torque: Array
    target: Array
    moving: Mask
    at_stop: Mask
    inside: Mask
    """(samples,): not at an end of the stretch."""

    @property
    def free(self) -> Mask:
        """Where a model is judged."""
        return np.asarray(self.moving & ~self.at_stop & self.inside[:, None] & np.isfinite(self.torque))

    def sliding(self, arm: Arm) -> Mask:
        """Where friction can be fitted. Slower samples than are judged help to tell Coulomb from viscous friction."""
        found = np.zeros(self.v.shape, dtype=bool)
        for j, v in enumerate((self.v / arm.radian).T):
            way = np.sign(v) * (np.abs(v) > _SLIDING)
            run = np.r_[0, np.cumsum(np.diff(way) != 0)]
            found[:, j] = (way != 0) & (np.bincount(run, np.abs(v))[run] / self.rate > _PLAY)
        return found & ~self.at_stop & self.inside[:, None] & np.isfinite(self.torque)

    @property
    def seconds(self) -> float:
        return len(self.time) / self.rate

    def _arrays(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}

    def __getitem__(self, samples: slice | Mask | NDArray[np.intp]) -> Self:
        return replace(self, **{name: values[samples] for name, values in self._arrays().items()})

    @staticmethod
    def joined(motion: Sequence["Stretch"]) -> "Stretch":
        """All the samples in one, for work that takes each alone."""
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(s, name) for s in motion]) for name in motion[0]._arrays()
        }
        return replace(motion[0], **arrays)

    def torques(self, arm: Arm, figures: Array, bodies: Array) -> Array:
        """What a model with these friction, damping, armature and inertials needs for this motion."""
        friction, damping, armature = figures.T
        rigid = arm.rigid_torques(self.q, self.v, self.a, bodies)
        return np.asarray(rigid + friction * self.direction + damping * self.v + armature * self.a)


def _usual_step(time: Array) -> float:
    """The mean without the gaps. The median alone would be wrong where samples come in bursts."""
    steps = np.diff(time)
    return float(steps[steps <= max(_GAP_STEPS * np.median(steps), _GAP_SECONDS)].mean())


def _spans(series: Sequence[Series], opening: bool) -> Iterator[tuple[float, float]]:
    """The times in which no series has a gap."""
    clocks = {id(each.time): each.time for each in series}.values()
    start, end = max(time[0] for time in clocks), min(time[-1] for time in clocks)
    start, end = (start, min(start + _SETTLING, end)) if opening else (start + _SETTLING, end)
    gaps = [(end, end)]
    for time in clocks:
        long = np.flatnonzero(np.diff(time) > max(_GAP_STEPS * _usual_step(time), _GAP_SECONDS))
        gaps += zip(time[long], time[long + 1], strict=True)
    for opens, closes in sorted(gaps):
        if min(opens, end) > start:
            yield start, min(opens, end)
        start = max(start, closes)


def _sampled(series: Series | None, time: Array) -> Array:
    if series is None:
        return np.full(len(time), np.nan)
    first, last = np.searchsorted(series.time, time[[0, -1]])
    near = slice(max(first - 1, 0), last + 1)
    return np.asarray(np.interp(time, series.time[near], series.values[near]))


def _held(target: Series | None) -> Series | None:
    """A target holds until the next one, so a pause in them is no ramp."""
    if target is None or len(target.time) < 2:
        return target
    step = _usual_step(target.time)
    ends = np.flatnonzero(np.diff(target.time) > max(_GAP_STEPS * step, _GAP_SECONDS)) + 1
    if not len(ends):
        return target
    time = np.insert(target.time, ends, target.time[ends] - step)
    return Series(time, np.insert(target.values, ends, target.values[ends - 1]))


def _stretch(arm: Arm, tracks: Sequence[Sequence[Series | None]], time: Array, rate: float, loaded: bool) -> Stretch:
    thinning = max(1, math.floor(rate / _WORKING_RATE + 0.02))

    def smooth(values: Array) -> Array:
        return low_pass(values, POSITION_CUTOFF, rate)

    columns = []
    for (position, torque, target), radian in zip(tracks, arm.radian, strict=True):
        q = smooth(_sampled(position, time))
        v = np.gradient(q, 1 / rate)
        direction = smooth(np.tanh(v / (COULOMB_SPEED * radian)))
        signals = q, v, np.gradient(v, 1 / rate), direction, *(smooth(_sampled(s, time)) for s in (torque, target))
        columns.append([each[::thinning].copy() for each in signals])
    q, v, a, direction, torques, targets = (np.column_stack(each) for each in zip(*columns, strict=True))
    time = time[::thinning].copy()
    at_stop = np.asarray((np.abs(q[..., None] - arm.limits) < NEAR_STOP * arm.radian[:, None]).any(axis=2))
    inside = (time > time[0] + _EDGE) & (time < time[-1] - _EDGE)
    moving = np.abs(v) > MOVING * arm.radian
    return Stretch(rate / thinning, loaded, time, q, v, a, direction, torques, targets, moving, at_stop, inside)


def stretches(arm: Arm, episode: Episode, loaded: bool = False, opening: bool = False) -> list[Stretch]:
    """After the first second or, with `opening`, in it. Nothing, if the position of one of the joints is missing.

    `episode` has the model's names and SI units.
    """
    usable = {key: series for key, series in episode.items() if len(series.time) > 1 or key[1] == "target"}
    if any((name, "pos") not in usable for name in arm.names):
        return []
    tracks = [(usable[n, "pos"], usable.get((n, "torque")), _held(usable.get((n, "target")))) for n in arm.names]
    step = min(_usual_step(time) for time in {id(track[0].time): track[0].time for track in tracks}.values())
    found = []
    for start, end in _spans([series for track in tracks for series in track[:2] if series], opening):
        if end - start >= max(_SHORTEST_SECONDS, _SHORTEST_STEPS * step):
            clock = tracks[0][0].time
            first = clock[np.searchsorted(clock, start - 0.01 * step)]  # so that an even log is not interpolated
            time = first + step * np.arange(math.floor((end - first) / step + 0.01) + 1)
            found += [_stretch(arm, tracks, time, 1 / step, loaded)] if len(time) >= _SHORTEST_STEPS else []
    return found


def split(motion: Sequence[Stretch]) -> tuple[list[Stretch], list[Stretch]]:
    """What to fit, and a quarter to judge by: the third and seventh of eight parts with equally much movement."""
    movement = np.cumsum(np.concatenate([[0], *(stretch.free.sum(axis=1) for stretch in motion)]))[1:]
    parts = np.minimum(8 * movement // max(movement.max(initial=0), 1), 7)
    fitted, held_out, offset = list[Stretch](), list[Stretch](), 0
    for stretch in motion:
        hidden = np.isin(parts[offset : offset + len(stretch.time)], (2, 6))
        offset += len(hidden)
        for start, stop in pairwise([0, *(np.flatnonzero(np.diff(hidden)) + 1), len(hidden)]):
            if stop - start >= _SHORTEST_STEPS:
                (held_out if hidden[start] else fitted).append(stretch[start:stop])
    return fitted, held_out
