"""Where each gram of a body comes from, as frozen values. All in SI."""

from dataclasses import dataclass

from openarm_pipeline.derive.mass.priors import Origin
from openarm_pipeline.tools.pieces import Six, Vector
from openarm_validation.text.json_output import JsonResult


@dataclass(frozen=True)
class PartShare:
    """What one part adds to the body: the `fraction` of it that lies there."""

    name: str
    count: int
    fraction: float
    mass: float
    mass_uncertainty: float | None
    """None if it rests on no figure that has one."""
    inertia_share: float
    """Of the trace of the body's tensor about its COM, with the parallel-axis term. The shares add up to 1."""
    com: Vector
    origin: Origin
    group: str | None = None
    decided_by: tuple[str, ...] = ()
    """The weighings on which its mass depends."""
    held_by: tuple[str, ...] = ()
    """The weighings that had it on the scale, the lightest first."""
    material: str | None = None
    material_density: float | None = None
    implied_density: float | None = None
    cad_paths: tuple[str, ...] = ()
    source: str | None = None


@dataclass(frozen=True)
class Term:
    name: str
    factor: float
    mass: float


@dataclass(frozen=True)
class GroupSum:
    """A fitted group's `mass` is Σ factor · mass over `readings` and `fixed` parts; `scale` is that over its prior."""

    name: str
    members: tuple[str, ...]
    mass: float
    scale: float
    readings: tuple[Term, ...]
    fixed: tuple[Term, ...]


@dataclass(frozen=True)
class Reading:
    name: str
    mass: float
    uncertainty: float
    residual: float
    where: str


@dataclass(frozen=True)
class BodyExplanation:
    name: str
    link: str
    mass: float
    mass_uncertainty: float | None
    com: Vector
    tensor: Six
    parts: tuple[PartShare, ...]
    """The heaviest first. A link with a stated inertial is its own one part."""
    groups: tuple[GroupSum, ...]
    weighings: tuple[Reading, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class GripperExplanation:
    inputs: dict[str, float]
    computed: dict[str, float]
    written: dict[str, float]
    """Rounded, as the models have them."""
    arithmetic: tuple[tuple[str, ...], ...]
    """Rows of text: quantity, arithmetic, result, and the figure in the models."""
    transmission: str
    summary: str
    equation: str


@dataclass(frozen=True)
class Explanation(JsonResult):
    """Both are given only where a link is called `gripper`."""

    body: BodyExplanation | None
    gripper: GripperExplanation | None
