"""The description's building blocks: quantities, names and the base of every block."""

import math
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator, WithJsonSchema

from openarm_pipeline.base.errors import unknown
from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.description.units import UNITS, Figure, split_quantity, to_si
from openarm_validation.model.robot import NO_LIMIT

_FIGURE_KEYS = ("value", "uncertainty", "source")
# Its fifth power, as in a volume's inertia, and that squared are still finite. A joint's limits may be larger,
# since URDFs write the largest float for "none".
_LARGEST = 1e30
UNLIMITED = "unlimited"


def _uncertainty(text: str, figure: Figure, kinds: tuple[str, ...]) -> float:
    number, unit = split_quantity(text)
    if number < 0:
        raise ValueError(f"the uncertainty {text!r} is below zero")
    if unit == "%":
        return abs(figure) * float(number) / 100
    if not unit and figure.kind and number:
        raise ValueError(f"the uncertainty {text!r} needs a unit, or %")
    return to_si(number, unit, kinds)


def _figure(raw: Any, kinds: tuple[str, ...]) -> Figure:
    if isinstance(raw, Figure):
        return raw
    if isinstance(raw, dict):
        if extra := [key for key in raw if key not in _FIGURE_KEYS]:
            raise ValueError(unknown("key", extra[0], _FIGURE_KEYS))
        figure = _figure(raw.get("value"), kinds)
        figure.source = None if raw.get("source") is None else str(raw["source"])
        if raw.get("uncertainty") is not None:
            figure.uncertainty = _uncertainty(str(raw["uncertainty"]), figure, kinds)
        return figure
    if isinstance(raw, bool) or not isinstance(raw, str | int | float):
        raise ValueError(f"expected a {' or '.join(kinds)}, not {raw!r}")
    figure = to_si(*split_quantity(str(raw)), kinds)
    if len(kinds) == 1 and abs(figure) > _LARGEST:
        raise ValueError(f"{raw} is beyond the limit of {_LARGEST:g} in SI")
    return figure


def _quantity(*kinds: str) -> PlainValidator:
    scalar = {"type": ["number", "string"]}
    units = ", ".join(unit for kind in kinds for unit in UNITS[kind] if unit)
    long_form = {
        "type": "object",
        "properties": {"value": scalar, "uncertainty": scalar, "source": {"type": "string"}},
        "required": ["value"],
        "additionalProperties": False,
    }
    schema = {"anyOf": [scalar, long_form]} | ({"markdownDescription": f"Units: {units}"} if units else {})
    return PlainValidator(
        lambda raw: _figure(raw, kinds), json_schema_input_type=Annotated[Any, WithJsonSchema(schema)]
    )


def _positive(value: Figure) -> Figure:
    if value <= 0:
        raise ValueError(f"{value:g} must be above zero")
    return value


def _not_negative(value: Figure) -> Figure:
    if value < 0:
        raise ValueError(f"{value:g} must not be below zero")
    return value


def _fraction(value: Figure) -> Figure:
    if not 0 <= value <= 1:
        raise ValueError(f"{value:g} is not between 0 and 1" + ("" if value.kind else f"; did you mean {value:g} %?"))
    return value


def _length_unit(raw: Any) -> Figure:
    return to_si(Decimal(1), str(raw), ("length",))


def _name(text: str) -> str:
    if not text.strip() or re.search(r"[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]", text):
        raise ValueError(f"{text!r} cannot be a name: it is empty or holds a control character")
    return text


def _prefix(text: str) -> str:
    return _name(text) if text.strip(" ") else text


def _file_name(text: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,99}", text):
        raise ValueError(f"{text!r} names a file, so it may hold only up to 100 letters, digits, '_', '.' and '-'")
    return text


def _or_unlimited(raw: Any) -> Any:
    return NO_LIMIT if raw == UNLIMITED else raw


def _listed(raw: Any) -> Any:
    return [raw] if isinstance(raw, str) else raw


def _direction(vector: tuple[float, float, float]) -> tuple[float, ...]:
    length = math.hypot(*vector) if max(map(abs, vector)) < 1e-150 else sum(value**2 for value in vector) ** 0.5
    if length == 0:
        raise ValueError("a direction cannot be zero")
    return tuple(value / length for value in vector)


Positive = AfterValidator(_positive)
NotNegative = AfterValidator(_not_negative)

Number = Annotated[Figure, _quantity("number")]
Fraction = Annotated[Figure, _quantity("fraction"), AfterValidator(_fraction)]
Length = Annotated[Figure, _quantity("length")]
Angle = Annotated[Figure, _quantity("angle")]
Mass = Annotated[Figure, _quantity("mass"), Positive]
MassOrZero = Annotated[Figure, _quantity("mass"), NotNegative]
Density = Annotated[Figure, _quantity("density"), Positive]
Inertia = Annotated[Figure, _quantity("inertia")]
Duration = Annotated[Figure, _quantity("time"), Positive]
Size = Annotated[Length, Positive]
LengthUnit = Annotated[Figure, PlainValidator(_length_unit, json_schema_input_type=str)]

# A joint's figures are angular or linear by its type; references.py checks that a given unit is the right one.
Travel = Annotated[Figure, _quantity("angle", "length")]
Effort = Annotated[Figure, _quantity("torque", "force"), NotNegative]
Rate = Annotated[Figure, _quantity("angular speed", "speed"), NotNegative]
EffortLimit = Annotated[Effort, BeforeValidator(_or_unlimited)]
RateLimit = Annotated[Rate, BeforeValidator(_or_unlimited)]
Stiffness = Annotated[Figure, _quantity("angular stiffness", "stiffness"), NotNegative]
Damping = Annotated[Figure, _quantity("angular damping", "damping"), NotNegative]
Armature = Annotated[Figure, _quantity("inertia", "mass"), NotNegative]

Name = Annotated[str, AfterValidator(_name)]
Prefix = Annotated[str, AfterValidator(_prefix)]
FileName = Annotated[str, AfterValidator(_file_name)]
Patterns = Annotated[tuple[Name, ...], BeforeValidator(_listed, json_schema_input_type=str | list[str])]
Point = tuple[Length, Length, Length]
Turn = tuple[Angle, Angle, Angle]
Direction = Annotated[tuple[Number, Number, Number], AfterValidator(_direction)]
_Channel = Annotated[float, Field(ge=0, le=1)]
Color = tuple[_Channel, _Channel, _Channel, _Channel]

ZERO = Figure(0)
ONE = Figure(1)


class Block(BaseModel):
    """A part of the description."""

    # Validating a block by itself builds its schema a second time, so our own code makes one with `model_construct`.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    source: str | None = None
    """Where this block's figures come from."""

    def stated(self, *keys: str) -> list[str]:
        """Those of `keys` that hold a value."""
        return [key for key in keys if getattr(self, key) not in (None, ())]


def leaves(value: object, key: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], object]]:
    """Every single value in a block, with its key."""
    if isinstance(value, dict | tuple):
        for name, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(child, (*key, str(name)))
    elif isinstance(value, Block):
        yield from leaves(vars(value), key)
    else:
        yield key, value


class Posed(Block):
    xyz: Point = (ZERO, ZERO, ZERO)
    """Position."""
    rpy: Turn = (ZERO, ZERO, ZERO)
    """Roll, pitch and yaw about the fixed axes, as in URDF."""

    @property
    def pose(self) -> Pose:
        return Pose.from_xyz_rpy(self.xyz, self.rpy)
