"""A link's visual and collision shapes, with their materials."""

from collections.abc import Mapping
from dataclasses import dataclass

from pxr import Sdf

from openarm_pipeline.emit.usd.geometry import GEOMETRY, MESH
from openarm_pipeline.emit.usd.prims import Prim, apply, define, is_identity, place, put, put_floats, relate, rounded
from openarm_pipeline.model.robot import Link, Robot, Shape

_PRIMITIVES = {"box": "Cube", "cylinder": "Cylinder", "sphere": "Sphere", "capsule": "Capsule"}


@dataclass(frozen=True)
class Library:
    """What shapes refer to: each colour and surface by its name, and each mesh's path in the geometry layer."""

    looks: Mapping[str, Prim]
    surfaces: Mapping[str, Prim]
    meshes: Mapping[str, str]


def _add_look(scope: Prim, name: str, color: tuple[float, ...]) -> Prim:
    material = define(scope, "Material", name)
    shader = define(material, "Shader", "shader")
    put(shader, "uniform token info:id", "UsdPreviewSurface")
    put(shader, "color3f inputs:diffuseColor", rounded(color[:3]))
    put_floats(shader, "inputs:", {"opacity": color[3]})
    output = put(shader, "token outputs:surface", None)
    put(material, "token outputs:surface", None).connectionPathList.explicitItems = [output.path]
    return material


def _add_surface(scope: Prim, shape: Shape, robot: Robot) -> Prim:
    sliding, torsion, rolling = robot.friction(shape)
    schemas = ("PhysicsMaterialAPI", "NewtonMaterialAPI", "PhysxMaterialAPI")
    material = define(scope, "Material", shape.surface, *schemas)
    put_floats(material, "physics:", {"staticFriction": sliding, "dynamicFriction": sliding})
    put_floats(material, "newton:", {"torsionalFriction": torsion, "rollingFriction": rolling})
    put(material, "uniform token physxMaterial:frictionCombineMode", "max")  # as MuJoCo mixes two frictions
    return material


def add_library(top: Prim, robot: Robot, meshes: Mapping[str, str]) -> Library:
    scope = define(top, "Scope", "materials")
    kinds = {shape.surface: shape for link in robot.links for shape in link.collisions}
    return Library(
        {name: _add_look(scope, name, color) for name, color in robot.materials.items()},
        {name: _add_surface(scope, shape, robot) for name, shape in kinds.items()},
        meshes,
    )


def _add_primitive(scope: Prim, name: str, shape: Shape) -> Prim:
    prim = define(scope, _PRIMITIVES[shape.kind], name)
    if shape.kind == "box":
        sizes, half = {"size": 1.0}, (0.5, 0.5, 0.5)
    else:  # a capsule's height leaves out its caps
        radius, reach = shape.half_size[0], shape.half_size[-1]
        sizes = dict(zip(("radius", "height"), rounded((radius, 2 * reach)[: len(shape.size)]), strict=False))
        half = (radius, radius, reach + radius * (shape.kind == "capsule"))
    for key, value in sizes.items():
        put(prim, f"double {key}", value)
    put(prim, "float3[] extent", [rounded(-each for each in half), rounded(half)])
    place(prim, shape.pose, shape.size if shape.kind == "box" else (1, 1, 1))
    return prim


def _add_reference(scope: Prim, kind: str, name: str, shape: Shape, path: str) -> Prim:
    prim = define(scope, kind, name)
    prim.referenceList.Prepend(Sdf.Reference(f"./{GEOMETRY}", path))
    if not is_identity(shape.pose):
        place(prim, shape.pose)
    return prim


def _bind(prim: Prim, binding: str, material: Prim) -> None:
    apply(prim, "MaterialBindingAPI")
    relate(prim, binding, material)


def _add_visual(scope: Prim, shape: Shape, library: Library) -> None:
    if shape.mesh:
        prim = _add_reference(scope, "Xform", shape.mesh.stem, shape, library.meshes[shape.mesh.stem])
        prim.instanceable = True  # thousands of environments then hold one copy
    else:
        prim = _add_primitive(scope, f"{shape.kind}_{len(scope.nameChildren)}", shape)
    if shape.material:
        _bind(prim, "material:binding", library.looks[shape.material])


def _add_collider(scope: Prim, name: str, shape: Shape, library: Library) -> None:
    if shape.mesh:
        prim = _add_reference(scope, "Mesh", name, shape, f"{library.meshes[shape.mesh.stem]}/{MESH}")
        apply(prim, "PhysicsMeshCollisionAPI")
        put(prim, "uniform token physics:approximation", "convexHull")
    else:
        prim = _add_primitive(scope, name, shape)
    apply(prim, "PhysicsCollisionAPI")
    put(prim, "uniform token purpose", "guide")
    _bind(prim, "material:binding:physics", library.surfaces[shape.surface])


def add_shapes(prim: Prim, link: Link, library: Library) -> None:
    if link.visuals:
        scope = define(prim, "Scope", "visuals")
        for shape in link.visuals:
            _add_visual(scope, shape, library)
    if link.collisions:
        scope = define(prim, "Scope", "collisions")
        for name, shape in zip(link.collision_names(), link.collisions, strict=True):
            _add_collider(scope, name, shape, library)
