"""The description's block that asks for MJX models."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from openarm_pipeline.description import fields as f
from openarm_pipeline.description.fields import Block


class MjxSpec(Block):
    """What collides in the MJX models, besides the gripper and the links that are fixed to the world."""

    links: tuple[f.Name, ...] | None = None
    """Further links that touch the scene. By default none, but all on a chain that floats or has no gripper."""
    obstacles: tuple[f.Name, ...] = ()
    """Links of the robot that its own pads touch, such as a table."""


def _switch(raw: Any) -> Any:
    return ({} if raw else None) if isinstance(raw, bool) else raw


Mjx = Annotated[MjxSpec | None, BeforeValidator(_switch, json_schema_input_type=bool | MjxSpec | None)]
