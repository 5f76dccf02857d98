"""Meshes against the parts that they draw, and against their mirror images."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from openarm_validation.gate.evidence import algebra
from openarm_validation.gate.evidence.algebra import SE3
from openarm_validation.gate.evidence.expected import Chain
from openarm_validation.gate.gaps import Gap
from openarm_validation.model.robot import Array, Model, Shape
from openarm_validation.model.shapes import reach
from openarm_validation.readers.manifest import Mirror
from openarm_validation.text.wording import millimetres

_DIRECTIONS = np.array([each for each in np.ndindex(3, 3, 3) if each != (1, 1, 1)]) - 1.0
_DIRECTIONS /= np.linalg.norm(_DIRECTIONS, axis=1, keepdims=True)
_MESH_DIGITS = 1e-5  # m; a mesh is written to a micrometre, and MuJoCo holds it in single precision
_SIMPLIFIED = 0.25  # of a link's size: how far a mesh of very few faces may fall short of a part's centroid


def _by_link(model: Model, collides: bool) -> dict[str, list[Shape]]:
    shapes: dict[str, list[Shape]] = {}
    for shape in model.shapes:
        if shape.collides == collides and shape.kind == "mesh":
            shapes.setdefault(shape.link, []).append(shape)
    return shapes


def _reach(shapes: Sequence[Shape], directions: Array) -> Array:
    reaches = [each for shape in shapes if (each := reach(shape, np.eye(4), directions)) is not None]
    return np.asarray(np.max(reaches, axis=0)) if reaches else np.full(len(directions), -np.inf)


def drawn_gaps(mjcf: Model, chains: Sequence[Chain], frames: Mapping[str, Mapping[str, SE3]]) -> Iterator[Gap]:
    """A part's centroid lies within the hull of the meshes that draw it, whatever its shape."""
    looks, evidence = _by_link(mjcf, collides=False), chains[0].evidence
    centroids: dict[str, list[tuple[str, Array]]] = {}
    for link, name, part in evidence.drawn_parts():
        if part.cad:
            points = [frames[part.cad][link].actInv(np.array(piece[1:4])) for piece in part.pieces]
            centroids.setdefault(link, []).append((name, np.array(points)))
    for chain in chains:
        for link in centroids.keys() & evidence.depth_first(chain.mount.root):
            emitted, axis = chain.mount.prefix + link, chain.flipped(link)
            hull = _reach(looks.get(emitted, ()), _DIRECTIONS)
            slack = _SIMPLIFIED * max(float((hull + hull[::-1]).min()), 0.0)
            for name, points_L in centroids[link]:
                seen = points_L * algebra.flips(axis) if axis else points_L
                if not (outside := float((seen @ _DIRECTIONS.T - hull).max())) <= slack + _MESH_DIGITS:
                    yield Gap(outside, f"{emitted}: the part {name} lies outside the meshes that draw it")


def image_gaps(mjcf: Model, mirrors: Sequence[Mirror]) -> Iterator[Gap]:
    for collides in (True, False):
        shapes = _by_link(mjcf, collides)
        for mirror in mirrors:
            for pair in (pair for pair in mirror.links if pair.original in shapes):
                # Hand-written MJCF may add meshes to one arm, after those that both have.
                both = list(zip(shapes[pair.original], shapes.get(pair.image, ()), strict=False))
                directions = _DIRECTIONS * algebra.flips(mirror.axis) if pair.mirrored else _DIRECTIONS
                for original, image in both:
                    apart = float(np.abs(_reach([original], _DIRECTIONS) - _reach([image], directions)).max())
                    if apart > _MESH_DIGITS:
                        yield Gap(
                            apart, f"{pair.image}: {image.mesh} is {millimetres(apart)} from {original.mesh}'s image"
                        )


def bare_image_gaps(mjcf: Model, mirrors: Sequence[Mirror]) -> Iterator[Gap]:
    """Pairs of links of which only one has meshes, so that `image_gaps` has nothing to compare."""
    for collides, kind in ((True, "collision"), (False, "visual")):
        shapes = _by_link(mjcf, collides)
        for pair in (pair for mirror in mirrors for pair in mirror.links):
            if (pair.original in shapes) != (pair.image in shapes):
                yield Gap(np.inf, f"only one of {pair.original} and {pair.image} has a {kind} mesh")
