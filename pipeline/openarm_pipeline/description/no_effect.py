"""Keys that the schema takes, but that change nothing where they stand. Whoever wrote one expected it to."""

from collections.abc import Iterator

from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.description.schema import Description
from openarm_pipeline.description.yaml_file import Key

_NARROWING = ("without", "within", "cad", "count")


def _without_effect(d: Description) -> Iterator[tuple[Key, str]]:
    for name, part in d.parts.items():
        for word in () if part.select or part.from_shapes else part.stated(*_NARROWING):
            yield ("parts", name, word), "it checks or narrows a `select`; this part counts once, as it is stated"
    for name, link in d.links.items():
        for index, hull in enumerate(shape.hull for shape in link.collisions):
            for word in hull.stated(*_NARROWING) if hull and not hull.select else ():
                key = ("links", name, "collisions", index, "hull", word)
                yield key, "without `select`, the hull is of all that the link draws"
        for index, visual in enumerate(link.visuals):
            for word in ("xyz", "rpy") if visual.parts else ():
                if any(getattr(visual, word)):
                    yield ("links", name, "visuals", index, word), "CAD parts are drawn where the CAD has them"
        for kind, shapes in (("visuals", link.visuals), ("collisions", link.collisions)):
            for index, shape in enumerate(shapes):
                if not shape.mesh and float(shape.unit or 1) != 1:
                    yield ("links", name, kind, index, "unit"), "it is a mesh file's; write each size with its unit"
    root_of = d.root_of()
    for index, (first, second) in enumerate(d.exclude):
        if root_of[first] != root_of[second]:
            yield ("exclude", index), "these links are in two chains; list them under their variant"


def no_effect_warnings(d: Description) -> Iterator[BuildWarning]:
    for key, reason in _without_effect(d):
        yield BuildWarning("no-effect", ".".join(map(str, key)), f"has no effect: {reason} ({d.line(key)})")
