"""From the arms' arrays to the result's values, joint by joint."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.tools.identify.arm import FIGURES, Arm
from openarm_pipeline.tools.identify.fit import ArmFit
from openarm_pipeline.tools.identify.judging import Trace, finite_rms
from openarm_pipeline.tools.identify.priors import WIDTHS
from openarm_pipeline.tools.identify.recordings import Recording
from openarm_pipeline.tools.identify.servo import LONGEST_DELAY, Servos
from openarm_pipeline.tools.identify.signals import Mask
from openarm_pipeline.tools.identify.solver import SCALE, SCALE_SIGMA
from openarm_pipeline.tools.identify.values import Check, Error, JointResult
from openarm_validation.text.wording import listed

Errors = Mapping[str, tuple[Array, Array]]
"""By joint, before and after."""

_KEYS = (*FIGURES, "scale", "offset", "kp", "kv", "delay")
_SHARES = ("used", "rest", "stop", "impact", "gap")
_ODD_SCALE, _NOTABLE_SCALE = 0.25, 0.05


@dataclass(frozen=True, eq=False)
class Fitted:
    arm: Arm
    fit: ArmFit
    servos: Servos | None

    @property
    def gains_determined(self) -> Mask:
        return self.servos.determined[:, :2] if self.servos else np.zeros(self.arm.gains.shape, dtype=bool)

    @property
    def gains(self) -> Array:
        """A servo that overrates its torque is softer than it is set to be."""
        fitted = self.servos.values[:, :2] / self.fit.values[:, SCALE, None] if self.servos else np.nan
        return np.where(self.gains_determined, fitted, self.arm.gains)

    @property
    def delays(self) -> Array:
        """A joint whose delay is open gets the median of the others."""
        if self.servos is None or not (known := self.servos.determined[:, 2]).any():
            return np.zeros(len(self.arm.joints))
        return np.where(known, self.servos.values[:, 2], np.median(self.servos.values[known, 2]))


def checks(
    seen: Mapping[Arm, Sequence[Trace]], logs: Sequence[Recording], fits: Mapping[Arm, ArmFit]
) -> dict[str, Check]:
    """For each joint that has a torque. Impacts are found only in fitting."""
    found, names = {}, {joint: name for log in logs for joint, name in log.names.items()}
    for arm, traces in seen.items():
        motion = [stretch for log in logs for stretch in log.motion[arm]]
        total, covered = sum(log.seconds for log in logs), sum(s.inside.sum() / s.rate for s in motion)
        sliding = np.sum([s.sliding(arm).sum(axis=0) / s.rate for s in motion], axis=0)
        stop = np.sum([s.at_stop[s.inside].sum(axis=0) / s.rate for s in motion], axis=0)
        impact = np.minimum(fits[arm].impact_seconds, sliding) if arm in fits else np.zeros(len(traces))
        for j, trace in enumerate(traces):
            if any(np.isfinite(s.torque[0, j]) for s in motion):
                seconds = sliding[j] - impact[j], covered - sliding[j] - stop[j], stop[j], impact[j], total - covered
                measured, model, error = (
                    finite_rms([each]) for each in (trace.measured, trace.before, trace.measured - trace.before)
                )
                named = dict(zip(_SHARES, np.maximum(seconds, 0).tolist(), strict=True))
                found[trace.joint] = Check(names[trace.joint], trace.unit, measured, model, error, named)
    return found


def _number(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None


def joint_results(fitted: Fitted, torques: Errors, positions: Errors) -> Iterator[tuple[str, JointResult]]:
    arm, fit, servos = fitted.arm, fitted.fit, fitted.servos
    for j, name in enumerate(arm.names):
        sigma, determined = [*fit.uncertainties[j]], [*fit.determined[j]]
        if servos:
            of_scale = np.nan_to_num(fit.uncertainties[j, SCALE], nan=SCALE_SIGMA) * fitted.gains[j]
            sigma += [
                *np.hypot(servos.uncertainties[j, :2], of_scale) / fit.values[j, SCALE],
                servos.uncertainties[j, 2],
            ]
            determined += [*servos.determined[j]]
        friction, damping, armature, scale, offset = fit.values[j].tolist()
        kp, kv = map(_number, fitted.gains[j])
        torque_error, position_error = (
            Error(*(finite_rms([e]) for e in each.get(name, ()))) for each in (torques, positions)
        )
        yield (
            name,
            JointResult(
                friction,
                damping,
                armature,
                kp,
                kv,
                float(servos.values[j, 2]) if servos and servos.determined[j, 2] else None,
                scale,
                offset,
                uncertainty={key: float(s) for key, s, known in zip(_KEYS, sigma, determined, strict=False) if known},
                before=dict(zip((*FIGURES, "kp", "kv"), map(_number, (*arm.figures[j], *arm.gains[j])), strict=True)),
                undetermined=tuple(key for key, known in zip(_KEYS, determined, strict=False) if not known),
                torque_error=torque_error,
                position_error=position_error,
            ),
        )


def fit_warnings(fitted: Fitted, with_payload: bool) -> Iterator[str]:
    names, fit = fitted.arm.names, fitted.fit
    if odd := [name for name, scale in zip(names, fit.values[:, SCALE], strict=True) if abs(scale - 1) > _ODD_SCALE]:
        yield f"the torque scale of {listed(odd)} is far from 1: check the torque constant, and what the arm carries"
    high = [name for name, scale in zip(names, fit.values[:, SCALE], strict=True) if scale > 1 + _NOTABLE_SCALE]
    if high and not (odd or with_payload):
        yield (
            f"the torque scale of {listed(high)} may be mass that the model lacks, and friction and gains would then "
            "be higher by that factor; --plan writes a motion that tells the two apart"
        )
    if fitted.servos and fitted.servos.unexplained:
        which = listed(names[j] for j in fitted.servos.unexplained)
        yield (
            f"the torques of {which} do not follow a plain position servo, as with gravity compensation, "
            f"or with targets that are logged too late or act after more than {LONGEST_DELAY:g} s"
        )
    if fit.width and not (with_payload or high):
        size = "far off" if fit.width == WIDTHS[-1] else "refined"
        yield (
            f"the links of the arm of {names[0]} are {size}, and without a payload the torque scale "
            "cannot be told from their mass; --plan writes a motion that separates them"
        )
