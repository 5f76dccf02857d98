"""What the arm's links and the pedestal share. These parts are drawn for their looks; they carry no mass."""

from collections.abc import Sequence
from functools import cache

import cadquery as cq

from .shapes import Point, Shape, combined, cylinder, revolved
from .tree import Product, numbered, part

WALL = 2.0  # of the printed covers and the sheet-metal plates

Placed = tuple[Product, cq.Location]


def link(name: str, frames: Sequence[Shape], covers: Sequence[Shape] = (), motors: Sequence[Placed] = ()) -> Product:
    """A link whose parts are named for their finish: `frame_n` is bare metal, `cover_n` and `motor_n` are black."""

    def in_place(kind: str, shapes: Sequence[Shape]) -> list[Placed]:
        return [(part(f"{name}_{kind}_{n}", shape), cq.Location()) for n, shape in enumerate(shapes, 1)]

    return Product(
        name,
        [
            *numbered("frame", in_place("frame", frames)),
            *numbered("cover", in_place("cover", covers)),
            *numbered("motor", motors),
        ],
    )


@cache
def _motor_parts(name: str, body: tuple[Point, ...], driver: tuple[float, float]) -> tuple[Product, Product]:
    """The body, from its outline in (radius, z), and behind it the driver's housing, from its diameter and height."""
    rear, (diameter, height) = body[-1][1], driver
    housing = cylinder("z", (rear - height, rear), diameter)
    return part(f"{name}_body", revolved(body)), part(f"{name}_driver", housing)


# Each motor lies along Z with its output face at z = 0 and the rest behind it.


def dm8009(location: cq.Location) -> list[Placed]:
    output = ((0, -4), (12, -4), (12, 0), (20, 0), (34, -2), (41, -6.8))
    parts = _motor_parts("DM8009", (*output, (49, -6.8), (49, -50.5), (0, -50.5)), (71, 11.2))
    return [(product, location) for product in parts]


def _small_motor(name: str, length: float, location: cq.Location) -> list[Placed]:
    rear = 6.5 - length
    parts = _motor_parts(name, ((0, 0), (17.5, 0), (17.5, -1), (28.5, -1), (28.5, rear), (0, rear)), (57, 6.5))
    return [(product, location) for product in parts]


def dm4340(location: cq.Location, length: float) -> list[Placed]:
    """The official meshes draw joint 3's motor longer than joint 4's."""
    return _small_motor(f"DM4340_{length:g}", length, location)


def dm4310(location: cq.Location) -> list[Placed]:
    return _small_motor("DM4310", 46, location)


def hollow(outside: Shape, inside: Shape, *openings: Shape) -> Shape:
    return combined([outside], [inside, *openings])
