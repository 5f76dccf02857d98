"""Parts that take their shape from what a link already draws or collides with."""

from fnmatch import fnmatchcase
from itertools import product

from openarm_pipeline.base.errors import unknown
from openarm_pipeline.description.links import ShapeSpec, Visual
from openarm_pipeline.description.parts import MeshMass, PartSpec
from openarm_pipeline.description.schema import Description
from openarm_pipeline.description.yaml_file import Key


def shape_name(shape: ShapeSpec) -> str | None:
    """A mesh's file name without its ending, or the kind of a primitive. None for a hull and for CAD parts."""
    return shape.mesh.stem if shape.mesh else next(iter(shape.stated("box", "cylinder", "capsule", "sphere")), None)


def _matches(pattern: str, name: str, link: str = "") -> bool:
    texts = (name, f"{link}/{name}") if "/" in pattern else (name,)
    return any(text == pattern or fnmatchcase(text.casefold(), pattern.casefold()) for text in texts)


def _named_shapes(d: Description, link: str, kind: str) -> dict[Key, tuple[str, ShapeSpec]]:
    shapes = enumerate(getattr(d.links[link], kind))
    return {("links", link, kind, index): (name, shape) for index, shape in shapes if (name := shape_name(shape))}


def shapes_of(d: Description, name: str) -> dict[Key, ShapeSpec]:
    """The shapes that a part with `visuals` or `collisions` takes, by their keys."""
    part = d.parts[name]
    (link,), (kind,) = part.link, part.stated("visuals", "collisions")
    shapes, taken = _named_shapes(d, link, kind), set()
    for pattern in getattr(part, kind):
        found = [key for key, (own, _) in shapes.items() if own == pattern]
        found = found or [key for key, (own, _) in shapes.items() if _matches(pattern, own)]
        if not found:
            names = dict.fromkeys(own for own, _ in shapes.values())
            raise d.error(("parts", name, kind), unknown(f"shape among the {kind} of {link}", pattern, names))
        taken.update(found)
    if part.count not in (None, len(taken)):
        raise d.error(("parts", name), f"expected {part.count} shapes, but {len(taken)} match")
    return {key: shape for key, (_, shape) in shapes.items() if key in taken}


def _taken(d: Description) -> dict[Key, str]:
    owners: dict[Key, str] = {}
    for name in (name for name, part in d.parts.items() if part.from_shapes):
        for key in shapes_of(d, name):
            if owners.setdefault(key, name) != name:
                raise d.error(("parts", name), f"{'.'.join(map(str, key))} already belongs to parts.{owners[key]}")
    return owners


def _link_parts(d: Description, link: str, kind: str, taken: dict[Key, str], used: set[str]) -> dict[str, PartSpec]:
    key, shapes = ("links", link, "mass_from"), _named_shapes(d, link, kind)
    if not shapes:
        raise d.error(key, f"{link} has no mesh, box or other shape among its {kind}; CAD parts go under `parts`")
    materials: dict[str, set[str | None]] = {}
    for own, shape in (each for key, each in shapes.items() if key not in taken):
        materials.setdefault(own, set()).add(shape.material if isinstance(shape, Visual) else None)
    parts = {}
    for own, looks in materials.items():
        patterns = [pattern for pattern in d.meshes if _matches(pattern, own, link)]
        used.update(patterns)
        rule = d.meshes[patterns[0]] if patterns else MeshMass.model_construct()
        if not rule.material and len(looks) > 1 and any(look and d.materials[look].density for look in looks):
            raise d.error(key, f"{link} has {own} in several materials; give it one under `meshes`")
        if rule.step and rule.hull:
            raise d.error(("meshes", patterns[0]), "give `step` or `hull`, but not both")
        if not rule.massless:
            parts[f"{link}/{own}"] = PartSpec.model_validate(
                {key: getattr(rule, key) for key in ("source", "mass_each", "basis", "step", "hull")}
                | {"link": link, kind: own, "material": rule.material or (looks.pop() if len(looks) == 1 else None)}
                | {"fit": link if rule.fit or (rule.fit is None and not rule.mass_each) else None}
            )
    return parts


def with_mesh_parts(d: Description) -> Description:
    """`d` with a part, called LINK/MESH, for each shape of the links with `mass_from` that no part takes yet."""
    taken, parts, lines = _taken(d), dict(d.parts), dict(d._lines)
    used: set[str] = set()
    for link, kind in ((name, link.mass_from) for name, link in d.links.items() if link.mass_from):
        for name, part in _link_parts(d, link, kind, taken, used).items():
            if parts.setdefault(name, part) is not part:
                raise d.error(("parts", name), f"this name is taken by a shape of {link}, which has `mass_from`")
            lines["parts", name] = lines["links", link, "mass_from"]
    # A pattern may wait for links that are still stated, but not be misspelt.
    kinds = product(d.links, ("visuals", "collisions")) if d.meshes.keys() - used else ()
    names = dict.fromkeys((link, own) for link, kind in kinds for own, _ in _named_shapes(d, link, kind).values())
    for pattern in d.meshes:
        if pattern not in used and not any(_matches(pattern, own, link) for link, own in names):
            raise d.error(("meshes", pattern), unknown("mesh", pattern, dict.fromkeys(own for _, own in names)))
    whole = d.model_copy(update={"parts": parts})
    whole._lines = lines
    return whole
