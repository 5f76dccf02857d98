"""An assembly as plain values: products, and named placements of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import cadquery as cq

from .shapes import Shape

Triple = tuple[float, float, float]
_TURNS: dict[str, Triple] = {
    "+z": (0, 0, 0),
    "-z": (180, 0, 0),
    "+y": (-90, 0, 0),
    "-y": (90, 0, 0),
    "+x": (0, 90, 0),
    "-x": (0, -90, 0),
}


@dataclass(frozen=True, eq=False)
class Product:
    """A part or an assembly. The same object placed twice is written once."""

    name: str
    content: "cq.Solid | Sequence[Instance]"


@dataclass(frozen=True)
class Instance:
    name: str
    product: Product
    location: cq.Location = field(default_factory=cq.Location)


def part(name: str, shape: Shape) -> Product:
    """`shape` as a product. Refuses anything but one valid solid, whose mass properties could be silently wrong."""
    solids = shape.Solids()
    if len(solids) != 1:
        raise ValueError(f"{name} has {len(solids)} solids, not one")
    if not solids[0].isValid() or solids[0].Volume() <= 0:
        raise ValueError(f"{name} is not a valid solid")
    return Product(name, solids[0])


def at(x: float = 0, y: float = 0, z: float = 0, *, up: str = "+z", turn: float = 0) -> cq.Location:
    """A placement: turn about the product's Z, point that Z along `up`, then move to (x, y, z)."""
    return cq.Location((x, y, z), _TURNS[up]) * cq.Location((0, 0, 0), (0, 0, turn))


def once(product: Product, location: cq.Location | None = None) -> Instance:
    """`product` placed under its own name."""
    return Instance(product.name, product, location or cq.Location())


def numbered(name: str, placed: Iterable[tuple[Product, cq.Location]]) -> list[Instance]:
    """Instances `name_1`, `name_2`, …"""
    return [Instance(f"{name}_{n}", product, location) for n, (product, location) in enumerate(placed, 1)]
