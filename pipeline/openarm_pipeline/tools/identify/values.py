"""What `identify` found, as frozen values that are also the layout of its JSON. All in SI.

Every uncertainty is a standard one. Errors are root mean squares.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from openarm_pipeline.tools.pieces import Six, Vector
from openarm_validation.text.json_output import JsonResult

Verdict = Literal["better", "no better", "faulty log"]


@dataclass(frozen=True)
class Fault:
    """Of a log. `correction` is the option that undoes it, and `value` the size of a zero or a delay."""

    kind: Literal["unit", "sign", "zero", "swapped", "delay", "payload", "unexplained"]
    joints: tuple[str, ...]
    cause: str
    correction: str
    value: float | None = None
    log: str = ""


@dataclass(frozen=True)
class Error:
    """With the model as it is, and with the fit. None where there is nothing to compare."""

    before: float | None = None
    after: float | None = None


@dataclass(frozen=True)
class Check:
    """One joint in the logs to fit, before any fit. The torques are over the samples that move freely."""

    logged_as: str
    unit: str
    measured: float | None
    model: float | None
    error: float | None
    seconds: Mapping[str, float]
    """`used`, and left out: at `rest`, at a `stop`, in an `impact`, and in a `gap` or a recording's first second."""


@dataclass(frozen=True)
class JointResult:
    """The figures of the fitted model: those named in `undetermined` have their old value."""

    friction: float
    damping: float
    armature: float
    kp: float | None
    kv: float | None
    delay: float | None
    """From the target to the servo."""
    scale: float
    offset: float
    """The sensor reads scale · torque + offset."""
    uncertainty: Mapping[str, float]
    before: Mapping[str, float | None]
    undetermined: tuple[str, ...]
    torque_error: Error = Error()
    position_error: Error = Error()


@dataclass(frozen=True)
class LinkResult:
    """In the link's frame. The tensor is about the COM, in the order xx, yy, zz, xy, xz, yz."""

    mass: float
    com: Vector
    tensor: Six
    mass_uncertainty: float
    com_uncertainty: Vector
    tensor_uncertainty: tuple[float, ...]
    mass_before: float
    com_before: Vector
    refined: bool
    """Otherwise the log says nothing of it, and it keeps its inertial."""


@dataclass(frozen=True)
class AddedMass:
    """A point mass that the model lacked. The link's figures include it."""

    link: str
    mass: float
    uncertainty: float
    position: Vector


@dataclass(frozen=True)
class Identification(JsonResult):
    model: str
    logs: tuple[str, ...]
    judged_on: str
    verdict: Verdict
    check: Mapping[str, Check]
    unused: tuple[str, ...] = ()
    """Names in the logs that no free joint has."""
    faults: tuple[Fault, ...] = ()
    warnings: tuple[str, ...] = ()
    joints: Mapping[str, JointResult] = field(default_factory=dict)
    links: Mapping[str, LinkResult] = field(default_factory=dict)
    added_masses: tuple[AddedMass, ...] = ()
    prior_widths: Mapping[str, float] = field(default_factory=dict)
    """By each arm's first joint: the relative uncertainty that was assumed for links without one."""
    torque_error: Error = Error()
    calibrated_torque_error: float | None = None
    """After the fit, with the sensor's scale and offset too."""
    position_error: Error = Error()
    refitted: bool = False
    """After the judgement, the figures were fitted again with the held-out part too."""
    written: str | None = None

    @property
    def passed(self) -> bool:
        return self.verdict == "better"
