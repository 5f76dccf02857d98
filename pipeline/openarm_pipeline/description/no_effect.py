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
        for index, shape in enumerate(link.collisions):
            for word in shape.hull.stated(*_NARROWING) if shape.hull and not shape.hull.select else ():
                key = ("links", name, "collisions", index, "hull", word)
                yield key, "without `select`, the hull is of all that the link draws"
    root_of = {link: root for root, chain in d.chains().items() for link in chain}
    for index, (first, second) in enumerate(d.exclude):
        if root_of[first] != root_of[second]:
            yield ("exclude", index), "these links are in two chains; list them under their variant"


def no_effect_warnings(d: Description) -> Iterator[BuildWarning]:
    for key, reason in _without_effect(d):
        yield BuildWarning("no-effect", ".".join(map(str, key)), f"has no effect: {reason} ({d.line(key)})")
