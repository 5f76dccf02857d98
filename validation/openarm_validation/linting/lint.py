"""`lint`: is this one file a physically sound robot?"""

from collections.abc import Iterator, Mapping

import numpy as np

from openarm_validation.linting.rules import static_findings
from openarm_validation.model.contacts import NoContacts, overlaps
from openarm_validation.model.driven_run import Run, driven_run
from openarm_validation.model.engines import MujocoEngine
from openarm_validation.model.kinematics import rest_pose
from openarm_validation.model.robot import LinkPair, Model
from openarm_validation.readers.any_format import AnyPath, read_model
from openarm_validation.results.values import Finding, LintReport
from openarm_validation.text.wording import millimetres

# Parts that rest on each other overlap by about this much, in metres, in a hand-written file.
_RESTING_OVERLAP = 1e-4
# No joint that follows the run's slow targets gets near these speeds, in rad/s and m/s.
_RUNAWAY = {"revolute": 200.0, "prismatic": 50.0}


def lint(path: AnyPath, *, srdf: AnyPath | None = None, packages: Mapping[str, AnyPath] | None = None) -> LintReport:
    """Check one URDF, MJCF or USD. Errors come first; a file that is none of them raises `InputError`.

    `srdf` names the link pairs of a URDF that may touch (by default the SRDF of the same name beside it).
    `packages` gives the folder of each ROS package in a `package://` path.
    """
    model = read_model(path, srdf=srdf, packages=packages)
    findings = [*static_findings(model), *_contact_findings(model), *_simulation_findings(model)]
    return LintReport(str(path), tuple(sorted(findings, key=lambda f: (f.severity != "error", f.line or 0))))


def resting_overlaps(model: Model) -> dict[tuple[str, LinkPair], float]:
    """The depth of each overlap at the zero pose and at the key `home`, by pose and pair of links."""
    rest = rest_pose(model)
    poses = {"the zero pose": rest} | ({"the key home": model.keys["home"]} if "home" in model.keys else {})
    q = np.array([[each[name] for name in rest] for each in poses.values()])
    found = zip(poses, overlaps(model, list(rest), q), strict=True)
    return {(label, pair): depth for label, row in found for pair, depth in row.items()}


def _contact_findings(model: Model) -> Iterator[Finding]:
    if model.engine is None:
        return
    try:
        found = resting_overlaps(model)
    except NoContacts as reason:
        yield Finding("warning", "contact", "", f"contact at rest is not checked: {reason}")
        return
    reported, meshed = set(), {shape.link for shape in model.shapes if shape.collides and shape.mesh}
    remedy = {"MJCF": "an <exclude>", "URDF": "an entry in the SRDF", "USD": "a filtered pair"}[model.format]
    for (label, pair), depth in found.items():
        if depth > _RESTING_OVERLAP and pair not in reported:
            reported.add(pair)
            hulls = ", with meshes taken as their convex hulls" if meshed.intersection(pair) else ""
            message = f"overlaps {pair[1]} by {millimetres(depth)} at {label}{hulls}; change a shape or add {remedy}"
            yield Finding("warning", "contact", pair[0], message, model.links[pair[0]].line)


def _simulation_findings(model: Model) -> Iterator[Finding]:
    if not isinstance(model.engine, MujocoEngine):
        return
    if not model.masses_known:
        yield Finding("warning", "run", "", "the driven run is left out: masses depend on meshes that are missing")
        return
    yield from run_findings(model, driven_run(model, model.engine))


def run_findings(model: Model, run: Run) -> Iterator[Finding]:
    if run.failure:
        yield Finding("error", "run", run.subject, run.failure, model.joints[run.subject].line if run.subject else None)
        return
    for name, speed in run.fastest.items():
        joint = model.joints[name]
        if speed > _RUNAWAY[joint.kind]:
            message = f"reaches {speed:.0f} {joint.unit}/s in the driven run; a gain may be too high for the time step"
            yield Finding("warning", "run", name, message, joint.line)
