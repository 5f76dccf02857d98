"""A link of the description under the names that the models give it."""

from collections.abc import Iterator
from dataclasses import dataclass

from openarm_pipeline.base.spatial import TENSOR_KEYS, Array, SpatialInertia
from openarm_pipeline.description import Description

Vector = tuple[float, float, float]
Six = tuple[float, float, float, float, float, float]
"""A tensor about the COM: xx, yy, zz, xy, xz, yz, with xy = −∫xy dm."""

ROWS, COLUMNS = zip(*TENSOR_KEYS.values(), strict=True)


def vector(values: Array) -> Vector:
    x, y, z = (values + 0.0).tolist()
    return x, y, z


def six(tensor: Array) -> Six:
    return (*vector(tensor[ROWS[:3], COLUMNS[:3]]), *vector(tensor[ROWS[3:], COLUMNS[3:]]))


@dataclass(frozen=True)
class Placed:
    """`mirror` is the coordinate that is flipped in this copy, if any."""

    name: str
    link: str
    mirror: str | None = None

    def seen(self, inertia: SpatialInertia) -> SpatialInertia:
        return inertia.mirrored(self.mirror) if self.mirror else inertia


def placed_links(d: Description, variant: str) -> Iterator[Placed]:
    for mount in d.all_variants()[variant].mounts.values():
        for link in d.chains()[mount.root]:
            flipped = d.mirror.axis if mount.mirrored and d.mirror and link in d.mirror.links else None
            yield Placed(mount.prefix + link, link, flipped)
