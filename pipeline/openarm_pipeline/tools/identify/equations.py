"""Each joint's torque as rows of a linear equation, low-passed alike on both sides.

A row is [Y, Y of the payload's body, tanh(v / 0.02), v, a, 1, τ], where Y is the rigid-body regressor. Samples that
are left out become zero before the filter, so that the force of a stop cannot leak into its neighbours.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.tools.identify.arm import Arm
from openarm_pipeline.tools.identify.motion import TORQUE_CUTOFF, Stretch
from openarm_pipeline.tools.identify.signals import Mask, correlation_time, low_pass, rms

_ROWS_PER_SECOND = 3 * TORQUE_CUTOFF
_SAMPLES_AT_ONCE = 4000
_FEWEST_ROWS = 12
_ROUGHNESS = 0.25  # of the torque
_FINEST = 1e-6  # of the torque; a simulation without noise still has rounding


@dataclass(frozen=True, eq=False)
class Equations:
    """One joint's. The rows times `[…coefficients, −1]` are the residuals."""

    joint: int
    rows: Array
    positions: NDArray[np.intp]
    """Where each row stands in time, counted in rows."""
    rough: bool = False
    """From one fast jump, which is too short to show its own noise: it counts as one coarse measurement."""

    @cached_property
    def compressed(self) -> Array:
        """R of the rows' QR, which gives the same sum of squares from few rows."""
        return np.asarray(np.linalg.qr(self.rows, mode="r"))

    def weight(self, coefficients: Array, correlated: bool = True) -> float:
        """What gives the rows unit variance, counting correlated ones as one."""
        if self.rough:
            return float(1 / (_ROUGHNESS * rms(self.rows[:, -1]) * np.sqrt(len(self.rows))))
        residuals = self.rows @ coefficients
        # The joint's own five unknowns take up some of the noise, which matters with few rows.
        variance = residuals @ residuals / (len(residuals) - 5)
        variance *= correlation_time(residuals, self.positions) if correlated else 1
        return float(1 / np.maximum(np.sqrt(variance), _FINEST * rms(self.rows[:, -1])))


def _blocks(
    arm: Arm, stretch: Stretch, used: Mask, carrier: int, step: int
) -> Iterator[tuple[int, Array, NDArray[np.intp]]]:
    """A joint, some of its rows, and their positions. Pieces overlap by what the filter needs to settle."""
    margin = round(8 * stretch.rate / TORQUE_CUTOFF)
    for start in range(0, len(used), _SAMPLES_AT_ONCE):
        first = max(start - margin, 0)
        piece = slice(first, start + _SAMPLES_AT_ONCE + margin)
        s, mask = stretch[piece], used[piece]
        needed = mask.any(axis=1)
        Y = arm.regressor(s.q[needed], s.v[needed], s.a[needed])
        samples = np.arange(first, first + len(mask))
        own = (samples >= start) & (samples < start + _SAMPLES_AT_ONCE) & (samples % step == 0)
        for j in np.flatnonzero(mask[own].any(axis=0)):
            rows = np.zeros((len(mask), arm.bodies.size + 15))
            rows[needed, :-15] = Y[:, j]
            if s.loaded:
                rows[needed, -15:-5] = Y[:, j, 10 * carrier : 10 * carrier + 10]
            rows[:, -5:] = np.c_[s.direction[:, j], s.v[:, j], s.a[:, j], np.ones(len(mask)), s.torque[:, j]]
            rows[~mask[:, j]] = 0
            filled = rows.any(axis=0)
            rows[:, filled] = low_pass(rows[:, filled], TORQUE_CUTOFF, s.rate)
            kept = own & mask[:, j]
            yield int(j), rows[kept], samples[kept] // step


def equations(
    arm: Arm, motion: Sequence[Stretch], used: Sequence[Mask], carrier: int = 0, rough: bool = False
) -> list[Equations]:
    """For each joint with enough `used` samples. `carrier` is the body that holds the payload in loaded stretches."""
    found: dict[int, list[tuple[Array, NDArray[np.intp]]]] = {}
    offset = 0
    for stretch, mask in zip(motion, used, strict=True):
        last, step = 0, 1 if rough else max(1, int(stretch.rate / _ROWS_PER_SECOND))
        for joint, rows, positions in _blocks(arm, stretch, mask, carrier, step):
            found.setdefault(joint, []).append((rows, positions + offset))
            last = max(last, int(positions[-1]))
        offset += last + 1
    stacked = {j: [np.concatenate(x) for x in zip(*found.pop(j), strict=True)] for j in sorted(found)}
    fewest = _FEWEST_ROWS // 2 if rough else _FEWEST_ROWS
    return [Equations(j, rows, at, rough) for j, (rows, at) in stacked.items() if len(rows) >= fewest]
