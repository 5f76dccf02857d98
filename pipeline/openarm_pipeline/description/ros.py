"""The description's block for the ROS 2 package."""

import re
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from openarm_pipeline.description import fields as f
from openarm_pipeline.description.fields import Block
from openarm_pipeline.description.units import Figure

PACKAGE_NAME = r"^[a-z][a-z0-9_]*$"


def _as_written(raw: Any) -> Any:
    if isinstance(raw, bool):
        return str(raw).lower()
    if isinstance(raw, str) and not raw.isprintable():
        raise ValueError(f"{raw!r} holds a control character")
    return raw


def _plain(text: str) -> str:
    if not re.fullmatch(r"[\w .,:+/-]*", text):
        raise ValueError(f"{text!r} may hold only letters, digits, spaces and . , : + / - _")
    return text


def _entry_path(path: str) -> str:
    if not re.fullmatch(r"(\w[\w.-]*/)*\w[\w.-]*\.urdf\.xacro", path, re.ASCII):
        raise ValueError(f"{path!r} must be a path inside the package that ends in .urdf.xacro")
    return path


# A plugin reads text, so no unit is converted and no digit changed.
Parameter = Annotated[str, BeforeValidator(_as_written, json_schema_input_type=str | float | bool)]
Word = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
# It stands in xacro's Python expressions, which have no way to quote a bracket.
Choice = Annotated[Parameter, AfterValidator(_plain)]
Acceleration = Annotated[f.Number, f.Positive]


class Maintainer(Block):
    name: f.Name
    email: str = Field(pattern=r"^[-A-Za-z0-9_%+]+(\.[-A-Za-z0-9_%+]+)*@([-A-Za-z0-9%]+\.)+[A-Za-z]{2,}$")


class Hardware(Block):
    """The real robot's ros2_control plugin. Nothing here comes from `motors`, whose gains are the simulation's."""

    plugin: f.Name
    parameters: dict[f.Name, Parameter] = {}
    """Passed to the plugin as they are written."""
    mounts: dict[f.Name, dict[f.Name, Parameter]] = {}
    """More parameters for each mount, by its name in `variants`."""
    arguments: tuple[Word, ...] = ()
    """Parameters that become xacro arguments. With several arms, each starts with its mount's name."""
    shared_arguments: tuple[Word, ...] = ()
    """Those of `parameters` that become one xacro argument for all arms, unless `arguments` or a mount has them."""
    without: tuple[f.Name, ...] = ()
    """Mounts that the plugin cannot drive. Real hardware then needs the argument `<mount>_hardware_plugin`."""

    @model_validator(mode="after")
    def _arguments_have_defaults(self) -> Self:
        stated = {name for parameters in (self.parameters, *self.mounts.values()) for name in parameters}
        if missing := [name for name in self.arguments if name not in stated]:
            raise ValueError(f"the argument {missing[0]!r} is not a parameter, so it has no default")
        if both := [name for name in self.without if name in self.mounts]:
            raise ValueError(f"{both[0]!r} is in both `mounts` and `without`")
        return self


class Entry(Block):
    """A xacro file where somebody else's launch file looks for it, which chooses a variant by an argument."""

    robot: f.Name
    """The robot's name, which their SRDF has too."""
    argument: Word = "variant"
    variants: dict[Choice, f.Name] = Field(min_length=1)
    """By the argument's value. The first is the default."""
    plugin_names: dict[f.Name, f.Name] = {}
    """What `hardware.plugin` is called in the release that those launch files belong to, by its name here."""
    only: dict[Word, tuple[Choice, ...]] = {}
    """Their arguments that would change the robot, with the values that fit ours. Any other stops xacro."""
    unused: tuple[Word, ...] = ()
    """Their arguments that have no effect. A value gets a warning."""


class MoveIt(Block):
    acceleration: Acceleration = Figure(1)
    """The limit of every joint for planning, in rad/s² or m/s². MoveIt needs one, and a motor has no such rating."""
    accelerations: dict[f.Name, Acceleration] = {}
    """In place of that, by the joint's name in `links`."""
    states: dict[f.Name, dict[f.Name, f.Travel]] = {}
    """More named states. Joints have their prefixes here, and those that are left out stay at home."""
    all_arms: Word = "all_arms"
    """The name of the group that holds every arm."""


class RosSpec(Block):
    """Makes the URDF folder a ROS 2 package. `ros: {}` is enough for one with mock hardware."""

    package: Annotated[str, Field(pattern=PACKAGE_NAME)] | None = None
    """By default the description's name."""
    version: str = Field("0.0.0", pattern=r"^(0|[1-9][0-9]*)(\.(0|[1-9][0-9]*)){2}$")
    license: f.Name = "NOASSERTION"
    """An SPDX identifier."""
    maintainer: Maintainer | None = None
    """By default the package itself, at an address that takes no mail."""
    interfaces: tuple[f.Name, ...] = Field(("position", "velocity", "effort"), min_length=1)
    """The command and state interfaces of each joint that is not a mimic."""
    hardware: Hardware | None = None
    update_rate: int = Field(100, gt=0, lt=2**31)
    """Of the controllers, in Hz."""
    moveit: MoveIt = Field(default_factory=MoveIt.model_construct)
    entries: dict[Annotated[str, AfterValidator(_entry_path)], Entry] = {}
    """By their paths in the package."""
    rviz: dict[f.FileName, f.Name] = {}
    """More names for the variants' RViz files: `{arm_only: arm}` writes `rviz/arm_only.rviz`."""
