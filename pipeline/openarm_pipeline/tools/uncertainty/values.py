"""The uncertainty of one variant as frozen values, which are also the layout of its data file. All in SI.

Every uncertainty is a standard one. `sensitivities` hold, for each of `sources` in order, the change that one standard
uncertainty of it makes. Sources are independent, so the covariance of two figures is the dot product of theirs.
"""

import math
from dataclasses import dataclass
from typing import Literal

from openarm_pipeline.tools.pieces import Six, Vector
from openarm_validation.text.json_output import JsonResult

SourceKind = Literal["weighing", "density", "part", "link"]
Product = Literal["xy", "xz", "yz"]


@dataclass(frozen=True)
class Source:
    """A reading, a material's density, or the stated mass of a part or a link."""

    kind: SourceKind
    name: str
    value: float
    uncertainty: float
    assumed: bool = False
    """The uncertainty comes from the option `assume`, not from the description."""


@dataclass(frozen=True)
class Component:
    """A mass that keeps its shape as it varies: a part, or a link whose inertial is stated.

    The data file lists these under the key `lumps`.
    """

    kind: Literal["part", "link"]
    name: str
    mass: float
    sensitivities: tuple[float, ...]


@dataclass(frozen=True)
class Piece:
    """What the component with the index `lump` adds to one body, in that body's frame."""

    lump: int
    mass: float
    com: Vector
    tensor: Six


@dataclass(frozen=True)
class Composition:
    """A body is the sum of its pieces, with the products of inertia in `zeroed` dropped as the description asks."""

    name: str
    pieces: tuple[Piece, ...]
    zeroed: tuple[Product, ...]


@dataclass(frozen=True)
class BodyUncertainty(Composition):
    link: str
    mass: float
    com: Vector
    tensor: Six
    mass_uncertainty: float
    com_uncertainty: Vector
    tensor_uncertainty: Six
    sensitivities: tuple[tuple[float, ...], ...]
    """A row each for the mass, the COM's three entries and the tensor's six."""

    @property
    def relative_tensor_uncertainty(self) -> float:
        """By the Frobenius norm, in which each product counts twice. A point mass has none."""
        sigma, tensor = self.tensor_uncertainty, self.tensor
        return math.hypot(*sigma, *sigma[3:]) / (math.hypot(*tensor, *tensor[3:]) or math.inf)


@dataclass(frozen=True)
class TorqueUncertainty:
    """Of the gravity torque at one joint, over the sampled poses. `pose` is the `qpos` where it is `largest`."""

    joint: str
    unit: str
    rms: float
    largest: float
    pose: tuple[float, ...]


@dataclass(frozen=True)
class NextWeighing:
    """The overall torque uncertainty that is left after this weighing `alone`, and `after` it and those before it."""

    what: str
    parts: tuple[str, ...]
    mass: float
    alone: float
    after: float


@dataclass(frozen=True)
class LeftOut:
    """Masses and densities that count as exact because they have no uncertainty, and what 1 % on each would do."""

    figures: tuple[str, ...]
    torque_per_percent: float
    unused: tuple[str, ...]
    """Other figures of the description that have an uncertainty, which is not propagated."""


@dataclass(frozen=True)
class MonteCarlo:
    """The largest relative gap between a propagated uncertainty and the scatter of `draws` whole solutions."""

    draws: int
    refused: int
    """Further draws that gave a mass at or below zero."""
    gaps: dict[str, float]
    limit: float
    passed: bool


@dataclass(frozen=True)
class Uncertainty(JsonResult):
    robot: str
    variant: str
    poses: int
    sources: tuple[Source, ...]
    lumps: tuple[Component, ...]
    bodies: tuple[BodyUncertainty, ...]
    mass: float
    mass_uncertainty: float
    torques: tuple[TorqueUncertainty, ...]
    torque_uncertainty: float
    """Overall: the root mean square over the poses and the turning joints; over the slides if none turns."""
    torque_unit: str
    torque_shares: tuple[float, ...]
    """Each source's share of its square."""
    scale_uncertainty: float
    weigh_next: tuple[NextWeighing, ...]
    left_out: LeftOut
    limitations: tuple[str, ...]
    monte_carlo: MonteCarlo | None = None
