"""`lint` on the PyPI package example-robot-data: each finding is confirmed without our readers or our geometry."""

import functools
import re
import shutil
from importlib.metadata import PackageNotFoundError
from xml.etree import ElementTree

import coal
import numpy as np
import pinocchio
import pytest

from benchmarks.example_robots import PACKAGE, package_folder, srdf_of
from openarm_validation import compare, lint

pytestmark = pytest.mark.engines


class Robot:
    """Pinocchio's own model and geometry, at the zero pose brought within the limits."""

    def __init__(self, name):
        try:
            folder = package_folder()
        except PackageNotFoundError:
            pytest.skip(f"{PACKAGE} is not installed")
        (self.path,) = folder.rglob(f"{name}.urdf")
        self.options = {"srdf": srdf_of(self.path), "packages": {PACKAGE: folder}}
        self.findings = lint(self.path, **self.options).findings
        self.xml = ElementTree.parse(self.path).getroot()
        self.model = pinocchio.buildModelFromUrdf(str(self.path))
        self.data = self.model.createData()
        q = np.clip(pinocchio.neutral(self.model), self.model.lowerPositionLimit, self.model.upperPositionLimit)
        pinocchio.framesForwardKinematics(self.model, self.data, q)
        self.share = str(folder.parent)

    @functools.cache  # noqa: B019
    def geometry(self, kind):
        kind = getattr(pinocchio.GeometryType, kind)
        return pinocchio.buildGeomFromUrdf(self.model, str(self.path), kind, package_dirs=[self.share])

    def shapes(self, link, kind):
        """Each shape with its pose in the world."""
        own = (x for x in self.geometry(kind).geometryObjects if self.model.frames[x.parentFrame].name == link)
        return [(x.geometry, self.data.oMi[x.parentJoint] * x.placement) for x in own]

    def box(self, link, *kinds):
        X_LW, points = self.data.oMf[self.model.getFrameId(link, pinocchio.FrameType.BODY)].inverse(), []
        for shape, X_WS in (each for kind in kinds for each in self.shapes(link, kind)):
            X_LS = (X_LW * X_WS).homogeneous
            if isinstance(shape, coal.BVHModelBase):
                points += list(shape.vertices() @ X_LS[:3, :3].T + X_LS[:3, 3])
            else:
                shape.computeLocalAABB()
                half = np.abs(X_LS[:3, :3]) @ shape.aabb_local.max_
                points += [X_LS[:3, 3] - half, X_LS[:3, 3] + half]
        return np.min(points, axis=0), np.max(points, axis=0)

    def inertial(self, link):
        element = self.xml.find(f"link[@name='{link}']/inertial")
        entries = element.find("inertia").attrib
        tensor = [[float(entries["i" + "".join(sorted(a + b))]) for a in "xyz"] for b in "xyz"]
        origin = element.find("origin")
        com = np.zeros(3) if origin is None else np.array(origin.get("xyz").split(), dtype=float)
        return float(element.find("mass").get("value")), com, np.array(tensor)


robot = functools.cache(Robot)


def first_length(finding):
    return float(re.search(r"([\d.e+-]+) mm", finding.message)[1]) / 1e3


def com(r, finding):
    centre = r.inertial(finding.subject)[1]
    outside = np.linalg.norm(centre - np.clip(centre, *r.box(finding.subject, "VISUAL", "COLLISION")))
    return outside >= 0.99 * first_length(finding)


def inertia_size(r, finding):
    mass, _, tensor = r.inertial(finding.subject)
    low, high = r.box(finding.subject, "VISUAL", "COLLISION")
    at_the_corners = 2 * mass * np.sum(((high - low) / 2) ** 2)
    return not 1e-3 < np.trace(tensor) / at_the_corners < 3.9


def collision(r, finding):
    solid, seen = (np.array(r.box(finding.subject, kind)) for kind in ("COLLISION", "VISUAL"))
    shared = np.minimum(solid[1], seen[1]) - np.maximum(solid[0], seen[0])
    axis = "XYZ".index(re.search(r"along (\w)", finding.message)[1])
    return shared[axis] < 0.6 * (seen[1] - seen[0])[axis]


def contact(r, finding):
    def hull(shape):
        if not isinstance(shape, coal.BVHModelBase):
            return shape
        shape.buildConvexHull(False, "Qt")
        return shape.convex

    first, second = (r.shapes(link, "COLLISION") for link in (finding.subject, finding.message.split()[1]))
    return any(
        coal.collide(hull(a), X_a, hull(b), X_b, coal.CollisionRequest(), coal.CollisionResult())
        for a, X_a in first
        for b, X_b in second
    )


def strength(r, finding):
    dof = r.model.joints[r.model.getJointId(finding.subject)].idx_v
    pinocchio.seed(0)
    poses = [pinocchio.randomConfiguration(r.model) for _ in range(500)]
    loads = [abs(pinocchio.computeGeneralizedGravity(r.model, r.model.createData(), q)[dof]) for q in poses]
    return np.mean(np.array(loads) > r.model.effortLimit[dof]) > 0.4


def key(r, finding):
    pinocchio.loadReferenceConfigurations(r.model, str(r.options["srdf"]))
    q = r.model.referenceConfigurations[finding.subject.split()[1]]
    return (q < r.model.lowerPositionLimit).any() or (q > r.model.upperPositionLimit).any()


def limits(r, finding):
    joint = r.model.joints[r.model.getJointId(finding.subject)]
    span = (r.model.upperPositionLimit - r.model.lowerPositionLimit)[joint.idx_q]
    return 0 in (span, r.model.effortLimit[joint.idx_v], r.model.velocityLimit[joint.idx_v])


def tensor(r, finding):
    mass, _, stated = r.inertial(finding.subject)
    second_moments = np.linalg.eigvalsh(np.trace(stated) / 2 * np.eye(3) - stated)
    return second_moments[0] < 0 if finding.severity == "error" else bool(mass) != stated.any()


def massless(r, finding):
    frame = r.model.frames[r.model.getFrameId(finding.subject, pinocchio.FrameType.BODY)]
    return r.model.inertias[frame.parentJoint].mass == 0


def phantom_mass(r, finding):
    return r.xml.find(f"link[@name='{finding.subject}']/inertial") is None


def mimic(r, finding):
    joint = r.xml.find(f"joint[@name='{finding.subject}']")
    leader = r.xml.find(f"joint[@name='{joint.find('mimic').get('joint')}']")
    if leader is None:
        return finding.severity == "error"
    own, led = ([float(x.find("limit").get(end)) for end in ("lower", "upper")] for x in (joint, leader))
    return any(not own[0] <= float(joint.find("mimic").get("multiplier", 1)) * q <= own[1] for q in led)


def scale(r, _):
    return any("-" in mesh.get("scale", "") for mesh in r.xml.iter("mesh"))


def srdf(r, finding):
    return r.xml.find(f"""link[@name={finding.message.split()[2].rstrip(";")}]""") is None


SAMPLES = {
    com: ("ur5_robot", "allegro_right_hand", "romeo_small"),
    inertia_size: ("panda", "pr2", "double_pendulum_simple"),
    collision: ("a1", "go1", "g1_29dof_rev_1_0", "talos_reduced_box"),
    contact: ("kinova", "panda_collision", "solo12", "hyq_no_sensors", "romeo_small"),
    strength: ("simple_humanoid",),
    key: ("simple_humanoid",),
    limits: ("double_pendulum_simple", "quadruped"),
    tensor: ("allegro_right_hand", "hyq_no_sensors", "romeo_small", "quadruped"),
    massless: ("human",),
    phantom_mass: ("pr2", "a1"),
    mimic: ("pr2", "alex_psyonic_hands"),
    scale: ("talos_reduced_box",),
    srdf: ("solo",),
}


@pytest.mark.parametrize(("confirm", "name"), [(rule, name) for rule, names in SAMPLES.items() for name in names])
def test_a_rules_findings_are_true(confirm, name):
    findings = [f for f in robot(name).findings if f.rule == confirm.__name__.replace("_", "-")]
    assert findings
    assert [str(finding) for finding in findings if not confirm(robot(name), finding)] == []


@pytest.mark.parametrize("name", ["panda", "ur5_robot", "solo12", "romeo_small"])
def test_a_real_robot_equals_itself_and_not_a_heavier_copy(name, tmp_path):
    r = robot(name)
    assert compare(r.path, shutil.copy(r.path, tmp_path), strict=True, poses=5, **r.options).passed
    xml = ElementTree.parse(r.path)
    link = max(xml.findall("link/inertial/../."), key=lambda link: r.inertial(link.get("name"))[0])
    link.find("inertial/mass").set("value", str(1.001 * r.inertial(link.get("name"))[0]))
    xml.write(tmp_path / "heavier.urdf")
    causes = compare(r.path, tmp_path / "heavier.urdf", poses=5, **r.options).causes
    assert [(cause.kind, cause.subject) for cause in causes] == [("mass", link.get("name"))]
