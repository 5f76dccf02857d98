"""The rules of `lint` that need no simulation."""

from collections.abc import Iterator

from openarm_validation.linting.geometry import fit_findings, mesh_findings
from openarm_validation.linting.joints import (
    coupling_findings,
    joint_findings,
    key_findings,
    servo_findings,
    side_findings,
    strength_findings,
    warning,
)
from openarm_validation.linting.loops import loop_findings
from openarm_validation.model.engines import MujocoEngine
from openarm_validation.model.robot import TOKEN_MASS, WORLD, Model
from openarm_validation.results.values import Finding


def structural_findings(model: Model) -> list[Finding]:
    """What reading the file found, and the rules that look at no geometry."""
    joints = (finding for joint in model.joints.values() for finding in joint_findings(joint))
    return [*model.findings, *_mass_findings(model), *joints, *coupling_findings(model)]


def static_findings(model: Model) -> list[Finding]:
    rules = [mesh_findings, side_findings, servo_findings, key_findings]
    if model.masses_known:
        rules += [fit_findings, strength_findings]
    loops = loop_findings(model, model.engine) if isinstance(model.engine, MujocoEngine) else ()
    return [*structural_findings(model), *(finding for rule in rules for finding in rule(model)), *loops]


def _mass_findings(model: Model) -> Iterator[Finding]:
    with_mass = {
        model.heads[name] for name, link in model.links.items() if link.inertial.mass or link.mass_from == "unknown"
    }
    carrying = set()  # links with some mass further out
    for link in reversed(list(model.links.values())):
        if link.parent and (link.inertial.mass or link.name in carrying):
            carrying.add(link.parent)
    for name, link in model.links.items():
        inertial = link.inertial
        if model.format == "USD" and link.mass_from == "nothing":
            continue  # the reader has said what PhysX does with it
        if link.joint and link.role == "link" and name not in with_mass:
            if name in carrying and not isinstance(model.engine, MujocoEngine):
                yield warning("massless", link, f"moves with {link.joint.name} but has no mass, which MuJoCo refuses")
            elif name not in carrying:
                message = f"moves with {link.joint.name} but has no mass, so the mass matrix is singular"
                yield Finding("error", "massless", name, message, link.line)
        elif model.format == "URDF" and link.mass_from == "nothing" and name != WORLD:
            yield warning("phantom-mass", link, "has no <inertial>, so PyBullet gives it 1 kg; state a mass of 0")
        elif link.mass_from == "geometry" and name not in model.solid_links and not link.joint and inertial.mass > 0:
            message = f"has no <inertial>, so MuJoCo gives it {inertial.mass:.4g} kg from geoms that are only visual"
            yield warning("phantom-mass", link, message)
        elif inertial.mass > TOKEN_MASS and not inertial.tensor.any():
            yield warning("tensor", link, f"has {inertial.mass:g} kg but no inertia")
        elif inertial.mass == 0 and inertial.tensor.any():
            yield warning("tensor", link, "has inertia but no mass")
