"""Slips in the deriving and emitting code. Each changes a model, and the gate must refuse it."""

import pytest

from openarm_pipeline.base.scratch import write_folders
from openarm_pipeline.building.generate import generate
from openarm_pipeline.description import load_description
from openarm_validation import check_models
from support.mutants import misquoted, mutated
from support.projects import extend_openarm

FAULTS = {
    "parallel-axis term dropped": ("base.spatial", "piece.tensor_about(com) for", "piece.tensor for"),
    "parallel-axis term wrong": ("base.spatial", "- np.outer(d, d)", "- 0.5 * np.outer(d, d)"),
    "tensor turned the wrong way": (
        "base.spatial",
        "X_AB.rotation @ self.tensor @ X_AB.rotation.T",
        "X_AB.rotation.T @ self.tensor @ X_AB.rotation",
    ),
    "tensor not scaled with the mass": ("base.spatial", "self.tensor * factor", "self.tensor * factor**0.99"),
    "tensor not mirrored": ("base.spatial", "s @ self.tensor @ s", "self.tensor"),
    "rpy in the wrong order": ("base.spatial", "(z @ y @ x)", "(x @ y @ z)"),
    "mirrored mesh not mirrored": ("base.mesh", "np.diag(reflection(axis)).tolist()", "[1, 1, 1]"),
    "sign convention of products ignored": ("description.parts", "sign = -1 if", "sign = 1 if"),
    "slide saved at the opposite position": ("description.link_poses", "position=q *", "position=-q *"),
    "motor left out": ("derive.mass.inertia", "masses[name])", 'masses[name] * (name != "motor"))'),
    "symmetrize skipped": ("derive.mass.inertia", "if link.symmetrize:", "if link.symmetrize and link.diagonal:"),
    "products dropped everywhere": ("derive.mass.inertia", "if link.diagonal else", "if inertia.mass else"),
    "shares ignored": ("derive.mass.ownership", "I_C.scaled(share)", "I_C.scaled(share if share == 1 else 0.6)"),
    "mass_each spread by volume": ("derive.mass.ownership", "if spec.mass_each else", "if False else"),
    "density off by a percent": ("derive.mass.priors", "density * part.volume", "density * part.volume * 1.01"),
    "mass_each not counted": ("derive.mass.priors", "part.count if part.spec.mass_each else 1", "1"),
    "fixed masses partly off the scale": ("derive.mass.solve", "-= fraction *", "-= 0.99 * fraction *"),
    "gain through the ratio, not its square": ("derive.gripper.servo", "spec.kp * g**2", "spec.kp * g"),
    "rotor counted for each finger": ("derive.gripper.servo", "g**2 / len(spec.joints)", "g**2"),
    "force limit at the best leverage": ("derive.gripper.servo", "torque / greatest.", "torque / least."),
    "speed limit at the best leverage": ("derive.gripper.servo", "speed * least.", "speed * greatest."),
    "linkage left as saved": ("derive.derivation", "compose_bodies(d, posed,", "compose_bodies(d, parts,"),
    "rod not turned": ("derive.gripper.crank_slider_cad", "self.rod_turn(rod, q), rod.crank", "0.0, rod.crank"),
    "arm's kp times 0.01": ("model.chain", "kp = motor.kp if", "kp = motor.kp * 0.01 if"),
    "armature halved": ("model.chain", 'figures.get("armature", 0.0)', 'figures.get("armature", 0.0) / 2'),
    "rated torque for peak": ("model.chain", "limit = motor.peak_torque", "limit = motor.rated_torque"),
    "damping for friction": ("model.chain", 'figures.get("friction", 0.0)', 'figures.get("damping", 0.0)'),
    "mount's range ignored": ("model.chain", "(*GEOMETRY_KEYS,", '("xyz", "rpy", "home",'),
    "cylinder's sizes swapped": (
        "model.shapes",
        "spec.cylinder.radius, spec.cylinder.length",
        "spec.cylinder.length, spec.cylinder.radius",
    ),
    "looks drawn upside down": ("model.shapes", "else name, mesh)", 'else name, mesh.mirrored("z"))'),
    "range not reversed": ("model.mirror", "if joint.range and sign < 0", "if False"),
    "shape's pose not mirrored": ("model.mirror", "pose=shape.pose.mirrored(axis)", "pose=shape.pose"),
    "mount's pose inverted": ("model.variants", "mount.parent, mount.pose,", "mount.parent, mount.pose.inverse(),"),
    "crank and rods counted twice": ("model.closed_loop", "[link.inertia, *removed]", "[link.inertia]"),
    "crank without its rotor": ("model.closed_loop", "motor.armature,", "0.0,"),
    "Iyz negated in both formats": (
        "model.chain",
        "derivation.bodies[name]).inertia",
        "derivation.bodies[name]).inertia; "
        "inertia = type(inertia)(inertia.mass, inertia.com, inertia.tensor * [[1, 1, 1], [1, 1, -1], [1, -1, 1]])",
    ),
    "too few digits": ("emit.numbers", "places = DIGITS - 1 -", "places = 5 -"),
    "kv written as kp": ("emit.mjcf.defaults", "number(actuator.kv)", "number(actuator.kp / 100)"),
    "torque motor written as a servo": ("emit.mjcf.defaults", 'return "motor" if', 'return "position" if'),
    "tendon pulls twice": ("emit.mjcf.robot", "1 / len(actuator.joints)", "1"),
    "home's controls at zero": ("emit.mjcf.robot", "0 if each.kp is None", "0 if each.kp"),
    "URDF's damping and friction swapped": (
        "emit.urdf",
        "damping=number(joint.damping)",
        "damping=number(joint.friction)",
    ),
    "fingers' limits left soft": ("emit.mjcf.defaults", "if joint.finger else {}", "if False else {}"),
    "fingers' coupling left soft": ("emit.mjcf.robot", '"polycoef": line, **STIFF', '"polycoef": line'),
    "linkage's pins left soft": ("emit.mjcf.robot", '"site2": second, **STIFF', '"site2": second'),
    "pads without torsion": ("emit.mjcf.defaults", '"condim": "4"', '"condim": "3"'),
    "pyramidal cone": ("emit.mjcf.robot", 'cone="elliptic"', 'cone="pyramidal"'),
    "colours backwards in both formats": ("model.chain", "name: material.color for", "name: material.color[::-1] for"),
    "look ignored": ("model.shapes", "(self._d.materials[material].look or material)", "material"),
    "mount's site colour ignored": ("model.chain", "mount.site_color or site.color", "site.color"),
    "URDF without materials": ("emit.urdf", "if shape.material:", "if False:"),
    "URDF's speed for effort": ("emit.urdf", "velocity=number(speed)", "velocity=number(effort)"),
}


@pytest.fixture(scope="module")
def description(tmp_path_factory):
    """The OpenArm, with the keys that it does not use by itself."""
    tensor = {"xx": 3e-5, "yy": 4e-5, "zz": 5e-5, "xy": 2e-6, "xz": -3e-6, "yz": 1e-6, "products": "integrals"}
    camera = {"mass": 0.05, "com": [0.02, 0.01, 0.03], "rpy": [0.3, 0.2, 0.1], "tensor": tensor}
    parts = {
        "camera": {"inertial": camera, "link": "link7"},
        "motor_rear_screws": None,
        "support_screws": {"link": {"hand": 0.7, "link7": 0.3}},
        "wrist_screws": {"select": ["wrist/M3x15_*", "wrist/M3x8_*"], "count": 10, "mass_each": 0.001},
    }
    links = {"link1": {"collisions": [{"cylinder": {"radius": 0.01, "length": 0.02}, "xyz": [0, 0.01, 0.05]}]}}
    variants = {"openarm": {"mounts": {"arm": {"site_color": [0, 0, 1, 1]}}}}
    folder = tmp_path_factory.mktemp("mutations")
    return load_description(extend_openarm(folder, parts=parts, links=links, variants=variants))


def models_and_report(description, out):
    folders = generate(description).folders
    write_folders(folders, out)
    models = {name: data for files in folders.values() for name, data in files.items() if name[-4:] != "json"}
    models.pop("README.md")
    return models, check_models(out / "mjcf/openarm_v1/robot.json")


@pytest.fixture(scope="module")
def sound(description, tmp_path_factory):
    models, report = models_and_report(description, tmp_path_factory.mktemp("sound"))
    assert report.passed, report.as_text()
    return models


def test_each_fault_still_has_its_line():
    """Fast, so that whoever moves one of these lines hears of it at once."""
    moved = [f"{fault}: {problem}" for fault, (name, old, _) in FAULTS.items() if (problem := misquoted(name, old))]
    assert not moved, "write these faults for the source as it is now:\n" + "\n".join(moved)


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_the_gate_refuses(fault, description, sound, tmp_path):
    with mutated(*FAULTS[fault]):
        models, report = models_and_report(description, tmp_path)
    changed = [name for name in models if models[name] != sound.get(name)]
    assert changed, "this fault no longer changes a model; plant it where it does"
    assert not report.passed, f"it passed wrong {', '.join(changed[:5])}"
