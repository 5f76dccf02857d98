"""`identify` from end to end: check the logs, fit each arm, and judge the fit on motion that it has not seen."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Array
from openarm_pipeline.tools.identify.arm import FIGURES, Arm, find_arms
from openarm_pipeline.tools.identify.corrections import Corrections
from openarm_pipeline.tools.identify.diagnosis import diagnose, suspects, unit_fault
from openarm_pipeline.tools.identify.fit import ArmFit, fit_arm
from openarm_pipeline.tools.identify.judging import Trace, finite_rms, traces
from openarm_pipeline.tools.identify.logs.log import Log
from openarm_pipeline.tools.identify.motion import MOVING, Stretch, split
from openarm_pipeline.tools.identify.priors import Known
from openarm_pipeline.tools.identify.recordings import Naming, Recording, held_joint_warnings, matched, recording, twins
from openarm_pipeline.tools.identify.replay import position_errors
from openarm_pipeline.tools.identify.results import Errors, Fitted, checks, fit_warnings, joint_results
from openarm_pipeline.tools.identify.servo import fit_servos
from openarm_pipeline.tools.identify.subject import Subject, payload_at
from openarm_pipeline.tools.identify.values import Error, Fault, Identification
from openarm_validation.text.wording import listed

_BETTER_TORQUES = 0.98
_BETTER_POSITIONS = 0.9
# A gain below these is no gain, however small the error was.
_LEAST_TORQUE_GAIN = 1e-3  # of the measured torque
_LEAST_POSITION_GAIN = 3e-4  # rad; a count of a 14-bit encoder
_UNEXPLAINED = 0.8  # of the measured torque
_ENOUGH_SECONDS = 600.0  # of movement; with more, the held-out quarter would add nothing


@dataclass(frozen=True)
class Options:
    inertials: bool = False
    naming: Naming = field(default_factory=Naming)
    corrections: Corrections = field(default_factory=Corrections)
    payload: float | None = None
    """The mass that the arms carry in the loaded logs."""
    payload_on: Sequence[str] = ()
    trust: bool = False
    """Fit although the logs seem faulty."""


@dataclass(frozen=True, eq=False)
class Logs:
    plain: Sequence[Log]
    loaded: Sequence[Log] = ()
    test: Sequence[Log] = ()


def _motion(arm: Arm, recordings: Sequence[Recording]) -> list[Stretch]:
    return [stretch for each in recordings for stretch in each.motion[arm]]


def _recordings(subject: Subject, logs: Logs, options: Options) -> tuple[list[Arm], list[list[Recording]]]:
    """The arms that have torques, and the plain, loaded and test recordings."""
    model, groups = subject.model, (logs.plain, logs.loaded, logs.test)
    every = [log for group in groups for log in group]
    names = dict(zip(every, matched(model, every, options.naming), strict=True))
    arms = find_arms(model, {joint for log in logs.plain for joint in names[log]})
    found = [
        [recording(model, arms, log, names[log], options.corrections, group is logs.loaded) for log in group]
        for group in groups
    ]
    arms = [arm for arm in arms if any(np.isfinite(s.torque).any() for s in _motion(arm, found[0]))]
    if not arms:
        raise InputError(f"has no torques of the model's joints; {logs.plain[0].torque_hint}", file=logs.plain[0].path)
    return arms, found


def _faults(subject: Subject, known: Mapping[Arm, Known], recordings: Sequence[Recording]) -> Iterator[Fault | str]:
    """Faults, and warnings. Each log is checked alone, since only one may be faulty."""
    sound = []
    for each in recordings:
        present = [arm for arm in known if each.motion[arm]]
        yield from (f"{each.name} lacks the arm of {arm.names[0]}" for arm in known if arm not in present)
        if fault := unit_fault({arm: each.motion[arm] for arm in present}, each.in_degrees):
            yield replace(fault, log=each.name)
        else:
            sound.append(each)
    for arm in known:
        own, others = [each for each in sound if each.motion[arm]], twins(subject.model, arm)
        for each in (own[index] for index in suspects(arm, [each.motion[arm] for each in own], known[arm])):
            faults, warnings = diagnose(arm, others, each.motion[arm], known[arm])
            yield from (replace(fault, log=each.name) for fault in faults)
            yield from (f"{each.name}: {warning}" for warning in warnings)


def _mounting_warnings(subject: Subject, faults: Sequence[Fault]) -> Iterator[str]:
    """An arm that is mounted otherwise seems to have wrong signs and zeros."""
    variants = subject.derivation.description.all_variants() if subject.derivation else {}
    if len(variants) > 1 and any(fault.kind in ("sign", "zero", "unexplained") for fault in faults):
        others = listed(name for name in variants if name != subject.name)
        yield f"if the arm is mounted as in {others}, pass --variant, and --map '*=PREFIX*' to say which arm it is"


def _fit(arm: Arm, motion: Sequence[Stretch], openings: Sequence[Stretch], known: Known, inertials: bool) -> Fitted:
    return Fitted(arm, fit_arm(arm, motion, known, inertials, openings), fit_servos(arm, motion, openings))


def _replayed(fitted: Fitted, motion: Sequence[Stretch]) -> tuple[Array, Array]:
    """The position errors before and after; NaN where there is none."""
    arm, fit = fitted.arm, fitted.fit
    if not fitted.gains_determined.any():
        return np.zeros((0, len(arm.joints))), np.zeros((0, len(arm.joints)))
    before = position_errors(arm, motion, arm.figures, arm.bodies, arm.gains, fitted.delays)
    return before, position_errors(arm, motion, fit.figures, fit.bodies, fitted.gains, fitted.delays)


def _pooled(errors: Errors, arms: Sequence[Arm]) -> Error:
    """Over the joints that turn; over the slides where there are only those."""
    turning = [joint.name for arm in arms for joint in arm.joints if joint.kind == "revolute"]
    pairs = [errors[name] for name in turning or errors]
    return Error(finite_rms([before for before, _ in pairs]), finite_rms([after for _, after in pairs]))


def _ratio(error: Error) -> float:
    return error.after / error.before if error.before and error.after is not None else 1.0


def _gains(error: Error, ratio: float, least: float) -> bool:
    return _ratio(error) < ratio and (error.before or 0) * (1 - _ratio(error)) > least


def _is_better(torque: Error, position: Error, plotted: Sequence[Trace]) -> bool:
    """In torque; or in the replayed positions, at no cost in torque."""
    size = finite_rms([trace.measured for trace in plotted]) or 0.0
    return _gains(torque, _BETTER_TORQUES, _LEAST_TORQUE_GAIN * size) or (
        _gains(position, _BETTER_POSITIONS, _LEAST_POSITION_GAIN) and _ratio(torque) < 1 / _BETTER_TORQUES
    )


def _judged(
    fits: Sequence[Fitted], unseen: Mapping[Arm, Sequence[Stretch]]
) -> tuple[list[Trace], Errors, Errors, Errors]:
    """The traces, the torque errors, those with the sensor's scale and offset, and the position errors."""
    found, torques, calibrated, positions = [], {}, {}, {}
    for each in fits:
        arm, fit = each.arm, each.fit
        before, after = _replayed(each, unseen[arm])
        for j, trace in enumerate(traces(arm, unseen[arm], (fit.figures, fit.bodies))):
            fitted, (scale, offset) = np.asarray(trace.after), fit.values[j, len(FIGURES) :]
            found.append(trace)
            torques[trace.joint] = trace.measured - trace.before, trace.measured - fitted
            calibrated[trace.joint] = torques[trace.joint][0], trace.measured - scale * fitted - offset
            positions[trace.joint] = before[:, j], after[:, j]
    return found, torques, calibrated, positions


def _payload_faults(fits: Mapping[Arm, ArmFit], loaded: Sequence[Recording]) -> Iterator[Fault]:
    for arm in (arm for arm, fit in fits.items() if fit.lacks_payload):
        cause = f"the torques of the arm of {arm.names[0]} fit better without the payload than with it"
        yield Fault("payload", tuple(arm.names), cause, "", log=listed(each.name for each in loaded))


def _unexplained(arms: Sequence[Arm], plotted: Sequence[Trace], calibrated: Errors, logs: str) -> Iterator[Fault]:
    """A fit that gains a little on such a log has still found nothing."""
    for arm in arms:
        size = finite_rms([trace.measured for trace in plotted if trace.joint in arm.names])
        left = finite_rms([calibrated[name][1] for name in arm.names])
        if size and left and left > _UNEXPLAINED * size:
            cause = f"even a fit misses the torques of the arm of {arm.names[0]} by {left:.3g} of {size:.3g} (RMS)"
            yield Fault("unexplained", tuple(arm.names), f"{cause}: is it this arm, mounted this way?", "", log=logs)


def identify(
    subject: Subject, logs: Logs, options: Options, progress: Callable[[str], None] = lambda _: None
) -> tuple[Identification, list[Trace]]:
    """The result, and the torques to plot: of the unseen motion or, if the logs are faulty, of all."""
    arms, (plain, loaded, tests) = _recordings(subject, logs, options)
    links, payloads = subject.link_uncertainties(), {}
    if mass := options.payload:
        payloads = {arm: payload_at(link, mass) for arm, link in subject.carriers(arms, options.payload_on).items()}
    known = {arm: Known(links, payloads.get(arm)) for arm in arms}
    progress("Checking the logs against the model.")
    found = list(_faults(subject, known, [*plain, *loaded, *tests]))
    faults = [each for each in found if isinstance(each, Fault)]
    warnings = [*subject.warnings, *held_joint_warnings(subject.model, arms), *(x for x in found if isinstance(x, str))]
    seen = {arm: traces(arm, _motion(arm, plain)) for arm in arms}
    result = Identification(
        model=subject.name,
        logs=tuple(each.name for each in (*plain, *loaded)),
        judged_on=listed(each.name for each in tests) or "a held-out quarter of the movement",
        verdict="faulty log",
        check=checks(seen, plain, {}),
        unused=tuple(dict.fromkeys(name for each in (*plain, *loaded, *tests) for name in each.unused)),
    )

    def refused() -> tuple[Identification, list[Trace]]:
        hinted = (*warnings, *_mounting_warnings(subject, faults))
        return replace(result, faults=tuple(faults), warnings=hinted), [t for each in seen.values() for t in each]

    if faults and not options.trust:
        return refused()

    progress("Fitting.")
    parts = {arm: (_motion(arm, plain), _motion(arm, tests)) if tests else split(_motion(arm, plain)) for arm in arms}
    for side, recordings in enumerate((plain, tests or plain)):
        if not any(stretch.free.any() for each in parts.values() for stretch in each[side]):
            cause = f"no joint with a torque moves faster than {MOVING} rad/s, away from its limits, for long enough"
            raise InputError(f"{cause}; --plan writes a motion to record", file=recordings[0].name)

    def fit_all(motion: Mapping[Arm, Sequence[Stretch]]) -> list[Fitted]:
        openings = {arm: [stretch for each in plain for stretch in each.openings[arm]] for arm in arms}
        return [_fit(a, [*motion[a], *_motion(a, loaded)], openings[a], known[a], options.inertials) for a in arms]

    fits = fit_all({arm: parts[arm][0] for arm in arms})
    faults += _payload_faults({each.arm: each.fit for each in fits}, loaded)
    plotted, torques, calibrated, positions = _judged(fits, {arm: parts[arm][1] for arm in arms})
    faults += _unexplained(arms, plotted, calibrated, listed(result.logs))
    if faults and not options.trust:
        return refused()
    torque_error, position_error = _pooled(torques, arms), _pooled(positions, arms)
    refit = not tests and all(each.fit.used_seconds.max() < _ENOUGH_SECONDS for each in fits)
    if refit:
        fits = fit_all({arm: _motion(arm, plain) for arm in arms})
    warnings += (warning for each in fits for warning in fit_warnings(each, each.arm in payloads))
    if _ratio(position_error) > 1:
        warnings.append("the fitted gains replay the targets worse than the model's own, so those stay")
        fits, position_error = [replace(each, servos=None) for each in fits], Error()
        positions = {}
    return replace(
        result,
        verdict="better" if _is_better(torque_error, position_error, plotted) else "no better",
        check=checks(seen, plain, {each.arm: each.fit for each in fits}),
        faults=tuple(faults),
        warnings=tuple(warnings),
        joints={name: joint for each in fits for name, joint in joint_results(each, torques, positions)},
        links={name: link for each in fits for name, link in each.fit.links.items()},
        added_masses=tuple(each.fit.added for each in fits if each.fit.added),
        prior_widths={each.arm.names[0]: each.fit.width for each in fits if each.fit.width},
        torque_error=torque_error,
        calibrated_torque_error=_pooled(calibrated, arms).after,
        position_error=position_error,
        refitted=refit,
    ), plotted
