"""Author prims in a layer. PhysX's and Newton's schemas are not installed, so attributes go by name and type."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from pxr import Gf, Sdf

from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.emit.numbers import DIGITS, number

Prim = Any
"""An `Sdf.PrimSpec`."""

_UNTURNED = (1.0, 0.0, 0.0, 0.0)


def new_layer(ending: str) -> Any:
    layer = Sdf.Layer.CreateAnonymous(f".{ending}")
    for key, value in (("metersPerUnit", 1.0), ("kilogramsPerUnit", 1.0), ("upAxis", "Z")):
        layer.pseudoRoot.SetInfo(key, value)
    return layer


def identifier(name: str) -> str:
    """USD's names hold only letters, digits and underscores, and start with no digit."""
    text = "".join(letter if f"_{letter}".isidentifier() else "_" for letter in name)
    return text if text.isidentifier() else f"_{text}"


def define(parent: Prim, kind: str, name: str, *schemas: str) -> Prim:
    """A name that USD cannot take, or that a sibling has, is changed, and kept as the custom data `sourceName`."""
    own = identifier(name)
    while own in parent.nameChildren:
        own += "_"
    prim = Sdf.PrimSpec(parent, own, Sdf.SpecifierDef, kind)
    if own != name:
        prim.customData["sourceName"] = name
    apply(prim, *schemas)
    return prim


def apply(prim: Prim, *schemas: str) -> None:
    if schemas:
        applied = [*prim.GetInfo("apiSchemas").prependedItems, *schemas]
        prim.SetInfo("apiSchemas", Sdf.TokenListOp.Create(prependedItems=applied))


@cache
def _declared(declaration: str) -> tuple[str, Any, Any, bool]:
    *qualifiers, kind, name = declaration.split()
    variability = Sdf.VariabilityUniform if "uniform" in qualifiers else Sdf.VariabilityVarying
    return name, Sdf.ValueTypeNames.Find(kind), variability, "custom" in qualifiers


def put(prim: Prim, declaration: str, value: Any) -> Any:
    """`declaration` is as in a .usda file, such as `uniform token physics:axis`."""
    attribute = Sdf.AttributeSpec(prim, *_declared(declaration))
    if value is not None:
        attribute.default = value
    return attribute


def put_floats(prim: Prim, namespace: str, values: Mapping[str, float]) -> None:
    for name, value in values.items():
        put(prim, f"float {namespace}{name}", float(number(value)))


def relate(prim: Prim, name: str, *targets: Prim) -> None:
    Sdf.RelationshipSpec(prim, name, custom=False).targetPathList.explicitItems = [each.path for each in targets]


def rounded(values: Iterable[float]) -> tuple[float, ...]:
    """Positions and directions without the noise of a rotation, so that every machine writes the same bytes."""
    return tuple(round(float(value), DIGITS) + 0.0 for value in values)


def is_identity(pose: Pose) -> bool:
    return not any(rounded(pose.position)) and _wxyz(pose) == _UNTURNED


def _wxyz(pose: Pose) -> tuple[float, ...]:
    return _UNTURNED if pose.rotation.tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 1]] else rounded(pose.as_wxyz())


def single_quaternion(pose: Pose) -> Any:
    return Gf.Quatf(*_wxyz(pose))


def place(prim: Prim, pose: Pose, scale: Iterable[float] = (1, 1, 1)) -> None:
    """Isaac Lab expects these three operations, in this order, on whatever it moves or follows."""
    put(prim, "double3 xformOp:translate", rounded(pose.position))
    put(prim, "quatd xformOp:orient", Gf.Quatd(*_wxyz(pose)))
    put(prim, "double3 xformOp:scale", rounded(scale))
    put(prim, "uniform token[] xformOpOrder", ["xformOp:translate", "xformOp:orient", "xformOp:scale"])
