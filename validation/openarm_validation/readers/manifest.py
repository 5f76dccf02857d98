"""`robot.json`: what URDF and MJCF cannot say about a robot, and the checks and trials need. All in SI."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import Field, NonNegativeFloat, ValidationError, model_validator

from openarm_validation.readers.evidence import Evidence, Record
from openarm_validation.text.errors import InputError, unknown

Point2 = tuple[float, float]


class Format(NamedTuple):
    """The keys under which a variant names its files. `excludes_key` is for a format that lists excludes apart."""

    name: str
    key: str
    excludes_key: str | None = None
    required: bool = True


# The gate compares each of the others with the first.
FORMATS = (Format("MJCF", "mjcf"), Format("URDF", "urdf", excludes_key="srdf"), Format("USD", "usd", required=False))


class Drive(Record):
    """One actuated joint of an arm, with its motor's ratings at the joint."""

    joint: str
    actuator: str
    motor: str
    rated_torque: float
    peak_torque: float
    speed: float


class Hand(Record):
    """The names of one placed gripper. Opposite a single jaw, the second of `fingers` is the hand."""

    link: str
    actuator: str
    joints: tuple[str] | tuple[str, str]
    fingers: tuple[str, str]
    pads: tuple[tuple[str, ...], tuple[str, ...]]
    pad_centre: tuple[float, float, float] | None = None  # of closed fingers that turn, in the frame of `link`


class Arm(Record):
    """One placed chain. `drives` runs from base to tip and leaves out the fingers."""

    base: str
    drives: tuple[Drive, ...]
    tcp: str | None = None
    hand: Hand | None = None


class Base(Record):
    """What the robot stands on: a convex polygon and bolt positions, in the XY plane of `link`."""

    link: str
    footprint: tuple[Point2, ...]
    bolts: tuple[Point2, ...] = ()


class LinkPair(Record):
    """The same link on two arms: mirror images in their own frames if `mirrored`, else identical parts."""

    original: str
    image: str
    mirrored: bool


class JointPair(Record):
    """The same joint on two arms; q_image = sign · q_original gives the mirrored pose."""

    original: str
    image: str
    sign: Literal[-1, 1]


class Mirror(Record):
    """Two arms that mirror each other by flipping the coordinate `axis`; `tcps` then mirror in the world too."""

    axis: Literal["x", "y", "z"]
    links: tuple[LinkPair, ...]
    joints: tuple[JointPair, ...]
    tcps: tuple[str, str] | None = None


class Files(Record):
    model: str
    excludes: str | None = None
    link_names: dict[str, str] = {}  # this file's name for each link that it calls otherwise than robot.json does


class Variant(Record):
    """One robot in each format. `files` goes by the format's name; paths are relative to `robot.json`."""

    files: dict[str, Files]
    exact_mjcf: str | None = None  # the same robot with closed-loop grippers, where the description asks for it
    mjx: str | None = None  # the same robot with few and simple collision shapes, likewise
    mass: float
    home: dict[str, float]
    arms: dict[str, Arm]
    base: Base | None = None
    mirrors: tuple[Mirror, ...] = ()
    contact_free: tuple[Literal["zero", "home"], ...] = Field(("zero", "home"), min_length=1)
    overlap_tolerance: NonNegativeFloat = 0.0

    @model_validator(mode="before")
    @classmethod
    def _gather_files(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        present = [each for each in FORMATS if each.required or each.key in data]
        if missing := [key for each in present for key in (each.key, each.excludes_key) if key and key not in data]:
            raise ValueError(f"the key {missing[0]!r} is missing")
        if not isinstance(names := data.get("link_names", {}), dict):
            raise ValueError("'link_names' must hold a mapping for each format")
        files = {
            f.name: {"model": data[f.key], "excludes": data.get(f.excludes_key), "link_names": names.get(f.key, {})}
            for f in present
        }
        return data | {"files": files}


class ExactGripper(Record):
    """The gripper alone, fixed to the world, with its crank, rods and closed loops.

    `hand.actuator` is a torque motor on `crank_joint`. The key `reference` holds the reference opening.
    """

    mjcf: str
    hand: Hand
    crank: str
    crank_joint: str
    rods: tuple[str, str]
    rod_joints: tuple[str, str]


class Gripper(Record):
    """Figures are along one finger's travel q, in metres, or in radians if it `turns`.

    A crank-slider has y(φ) = r cos φ + sqrt(L² − (r sin φ − e)²) and q = y − (open_pivot − stroke).
    `kp`, `kv`, `armature`, `force_limit` and `speed_limit` are rounded as the models have them.
    """

    transmission: Literal["crank_slider", "parallel", "pivoting", "jaw"] = "crank_slider"
    crank: float = 0.0
    rod: float = 0.0
    offset: float = 0.0
    open_pivot: float = 0.0
    reference: float = 0.0
    turns: bool = False
    stroke: float
    motor_travel: float
    motor_inertia: float
    rated_torque: float
    peak_torque: float
    gear_ratio: float
    min_jacobian: float
    max_jacobian: float
    kp: float
    kv: float
    armature: float
    force_limit: float
    speed_limit: float
    exact: ExactGripper | None = None

    @property
    def force_unit(self) -> str:
        return "N·m" if self.turns else "N"

    @model_validator(mode="after")
    def _complete(self) -> "Gripper":
        needed = ("crank", "rod", "offset", "open_pivot", "reference") if self.transmission == "crank_slider" else ()
        if missing := [key for key in needed if key not in self.model_fields_set]:
            raise ValueError(f"the key {missing[0]!r} is missing")
        return self


class Payload(Record):
    """The maker's figures, to set beside computed ones."""

    rated: float
    peak: float
    includes_end_effector: bool = False


class Manifest(Record):
    format: Literal[1]
    name: str
    scene: str
    scene_variant: str
    mjx_scene: str | None = None
    variants: dict[str, Variant]
    gripper: Gripper | None = None
    payload: Payload | None = None
    evidence: Evidence | None = None  # older files have none

    def variant(self, name: str) -> Variant:
        if name not in self.variants:
            raise InputError(unknown("variant", name, self.variants))
        return self.variants[name]


def read_manifest(path: Path) -> Manifest:
    try:
        return Manifest.model_validate_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"{error.strerror}; `openarm-models build` writes this file", file=path) from None
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(first["msg"], file=path, key=".".join(map(str, first["loc"]))) from None
