"""The description's block for the ROS 2 package."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from openarm_pipeline.description import fields as f
from openarm_pipeline.description.fields import Block

PACKAGE_NAME = r"^[a-z][a-z0-9_]*$"


def _as_written(raw: Any) -> Any:
    if isinstance(raw, bool):
        return str(raw).lower()
    if isinstance(raw, str) and not raw.isprintable():
        raise ValueError(f"{raw!r} holds a control character")
    return raw


# A plugin reads text, so no unit is converted and no digit changed.
Parameter = Annotated[str, BeforeValidator(_as_written, json_schema_input_type=str | float | bool)]
Word = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]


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

    @model_validator(mode="after")
    def _arguments_have_defaults(self) -> Self:
        stated = {name for parameters in (self.parameters, *self.mounts.values()) for name in parameters}
        if missing := [name for name in self.arguments if name not in stated]:
            raise ValueError(f"the argument {missing[0]!r} is not a parameter, so it has no default")
        return self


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
