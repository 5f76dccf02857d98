"""An identification for the terminal."""

import math
from collections.abc import Iterator

from openarm_pipeline.tools.identify.values import Check, Error, Identification, JointResult, LinkResult
from openarm_validation.text.tables import columns
from openarm_validation.text.wording import listed, printable

_VERDICTS = {
    "better": "The fit is better than the model on motion that it has not seen.",
    "no better": "The fit is no better than the model on motion that it has not seen, so there is nothing to write.",
    "faulty log": "There is no fit. Correct the log, or pass --trust-log if it is right as it is.",
}


def _plain(value: float | None, factor: float = 1.0, decimals: int = 3) -> str:
    return "" if value is None else f"{value * factor:.{decimals}f}"


def _estimate(value: float, sigma: float) -> str:
    """To the uncertainty's first digit, or its second where the first is 1."""
    decimals = min(max(0, -math.floor(math.log10(sigma / 2))), 6) if sigma > 0 else 4
    return f"{value:z.{decimals}f} ± {sigma:.{decimals}f}"


def _figure(joint: JointResult, key: str, factor: float = 1.0) -> str:
    value = getattr(joint, key)
    if key in joint.uncertainty:
        return _estimate(value * factor, joint.uncertainty[key] * factor)
    return f"({value:g})" if key in joint.undetermined and value is not None else ""


def _check_row(name: str, check: Check) -> list[str]:
    total = sum(check.seconds.values()) or 1.0
    shares = [f"{100 * seconds / total:.0f}" for seconds in check.seconds.values()]
    torques = (_plain(each) for each in (check.measured, check.model, check.error))
    return [name, check.logged_as * (check.logged_as != name), *torques, check.unit * (check.unit == "N"), *shares]


def _check(result: Identification) -> Iterator[str]:
    header = ["Joint", "Logged as", "Measured", "Model", "Error", "Unit", "Used, %", "Rest", "Stop", "Impact", "Gap"]
    yield f"{result.model} against {listed(result.logs)}\nTorques before any fit, RMS in N·m while the joint moves:"
    yield columns(header, (_check_row(*each) for each in result.check.items()), "<<>>><>>>>>")
    if result.unused:
        yield f"Not used, as no free joint of the model has the name: {listed(result.unused)}."


def _link_row(name: str, link: LinkResult) -> list[str]:
    moved = math.dist(link.com, link.com_before) * 1e3
    mass = _estimate(link.mass * 1e3, link.mass_uncertainty * 1e3)
    return [name, f"{link.mass_before * 1e3:.0f}", mass, _estimate(moved, math.hypot(*link.com_uncertainty) * 1e3)]


def _fit(result: Identification) -> Iterator[str]:
    joints = result.joints.items()
    yield "Fitted, in SI, with standard uncertainties. In brackets: not determined, so it keeps its old value."
    keys = ("friction", "damping", "armature", "kp", "kv")
    rows = ([name, *(_figure(joint, key) for key in keys), _figure(joint, "delay", 1e3)] for name, joint in joints)
    yield columns(["Joint", "Friction", "Damping", "Armature", "kp", "kv", "Delay, ms"], rows, "<>>>>>>")
    if refined := {name: link for name, link in result.links.items() if link.refined}:
        header = ["Link", "Mass before, g", "Mass, g", "COM moved, mm"]
        yield columns(header, (_link_row(*each) for each in refined.items()), "<>>>")
    notes = [
        f"{each.link} carries {_estimate(each.mass * 1e3, each.uncertainty * 1e3)} g that the model lacked, "
        f"at ({', '.join(f'{x * 1e3:z.0f}' for x in each.position)}) mm."
        for each in result.added_masses
    ]
    notes += [f"Assumed for the links of the arm of {n}: {w * 100:g} %." for n, w in result.prior_widths.items()]
    if kept := [name for name in result.links if name not in refined]:
        notes.append(f"The logs say nothing of the inertials of {listed(kept)}, which stay.")
    yield "\n".join(notes)


def _change(error: Error, factor: float, decimals: int) -> str:
    return " → ".join(_plain(each, factor, decimals) for each in (error.before, error.after) if each is not None)


def _judgement(result: Identification) -> Iterator[str]:
    yield f"The sensor, which is no part of the model, and the RMS errors on {result.judged_on}:"
    rows = [
        [n, _figure(j, "scale"), _figure(j, "offset"), _change(j.torque_error, 1, 3), _change(j.position_error, 1e3, 1)]
        for n, j in result.joints.items()
    ]
    rows.append(["All", "", "", _change(result.torque_error, 1, 3), _change(result.position_error, 1e3, 1)])
    yield columns(["Joint", "Scale", "Offset", "Torque, N·m", "Replayed position, mrad"], rows, "<>>>>")
    notes = [f"With the sensor's scale and offset, the torque error is {_plain(result.calibrated_torque_error)}."]
    yield " ".join(notes + ["The figures above were then fitted to all of the motion."] * result.refitted)


def as_text(result: Identification) -> str:
    parts = [*_check(result), *([*_fit(result), *_judgement(result)] if result.joints else [])]
    faults = (
        f"fault: {f.log}: {f.cause}" + (f"; if so, pass {f.correction}" * bool(f.correction)) for f in result.faults
    )
    parts.append("\n".join([*faults, *(f"warning: {warning}" for warning in result.warnings)]))
    parts.append(_VERDICTS[result.verdict] + (f" Wrote {result.written}." if result.written else ""))
    return printable("\n\n".join(filter(None, parts)))
