"""The rules that hold a link's inertial against its shapes, and its collision shapes against its visual ones."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import PurePosixPath

import numpy as np

from openarm_validation.model.kinematics import inverse, norm
from openarm_validation.model.robot import SCENERY, TOKEN_MASS, Array, Link, Model, Shape
from openarm_validation.model.shapes import largest_volume, reach, vertices
from openarm_validation.results.values import Finding
from openarm_validation.text.wording import figure, listed, millimetres

# Collision shapes often leave out a motor or a cable, so the geometry's box is grown by this share of its diagonal.
_MARGIN = 0.25
# A radius of gyration this many times above, or below, what the geometry allows is a mistake of units.
_TOO_LARGE, _TOO_SMALL = 2.0, 100.0
_FRAME_MASS = 1e-3  # kg; a link with no shape and no more than this is a frame, and may lie anywhere
_DENSEST = 22_600.0  # osmium, kg/m³
# Shares of the visual shapes' width along one axis: a collision shape may be this narrow, and shifted by this much.
_NARROWEST, _LARGEST_SHIFT = 0.4, 0.4
# A gap below this share of the link's diagonal is a detail, however thin the link is in that direction.
_DETAIL = 0.1
_BOX_DIRECTIONS = np.vstack([np.eye(3), -np.eye(3)])
_OUTWARDS = np.array([[-1.0], [1.0]])  # at the least and the greatest corner
_Around = Callable[[Sequence[Shape]], Array | None]


def mesh_findings(model: Model) -> Iterator[Finding]:
    meshes = {(shape.mesh, shape.collides, *shape.size): shape for shape in model.shapes if shape.mesh}.values()
    for shape in meshes:
        if not shape.size.all():
            yield Finding("error", "scale", shape.link, f"scale {figure(shape.size)} flattens {shape.mesh}", shape.line)
        if shape.collides and shape.file and vertices(shape) is None:
            yield Finding("error", "mesh", str(shape.mesh), "holds no mesh that can be read", shape.line)
    # A mirrored arm has dozens of these, and they have one remedy.
    if mirrored := [shape for shape in meshes if (shape.size < 0).any()]:
        files = listed(dict.fromkeys(PurePosixPath(str(shape.mesh)).name for shape in mirrored), 4)
        message = f"a negative scale, which not every engine applies, on {files}; mirror the files instead"
        yield Finding("warning", "scale", "", message, mirrored[0].line)


def fit_findings(model: Model) -> Iterator[Finding]:
    """A link that does not fit its own shapes may fit its rigid body's: welded links share out mass and shapes."""
    of_link: dict[str, list[Shape]] = {}
    of_body: dict[str, list[Shape]] = {}
    for shape in model.shapes:
        if shape.kind not in SCENERY:
            of_link.setdefault(shape.link, []).append(shape)
            of_body.setdefault(model.heads[shape.link], []).append(shape)
    for name, link in model.links.items():
        own, welded = of_link.get(name, []), of_body.get(model.heads[name], [])
        around = _boxes(model, link)
        if link.mass_from == "inertial" and link.inertial.mass > (TOKEN_MASS if own else _FRAME_MASS):
            for shapes in (_split(own)[0], own, welded):
                box = around(shapes)
                misfit = None if box is None else _misfit(link, box, shapes, has_shapes=bool(own))
                if box is not None and not misfit:
                    break
            if misfit:
                yield Finding("warning", misfit[0], name, misfit[1], link.line)
        if message := _collision_misfit(around, own, welded):
            yield Finding("warning", "collision", name, message, _split(own)[0][0].line or link.line)


def _split(shapes: Sequence[Shape]) -> tuple[list[Shape], list[Shape]]:
    """Those that collide, and those that are only looked at."""
    return [shape for shape in shapes if shape.collides], [shape for shape in shapes if not shape.collides]


def _boxes(model: Model, link: Link) -> _Around:
    """Gives the least and the greatest corner in the link's frame; None unless all shapes are known."""
    X_LW = inverse(link.X_WL)
    measured = cache(lambda shape: reach(shape, X_LW @ model.links[shape.link].X_WL, _BOX_DIRECTIONS))

    def around(shapes: Sequence[Shape]) -> Array | None:
        known = [each for each in map(measured, shapes) if each is not None]
        return np.max(known, axis=0).reshape(2, 3)[::-1] * _OUTWARDS if 0 < len(known) == len(shapes) else None

    return around


def _misfit(link: Link, box: Array, shapes: Sequence[Shape], has_shapes: bool) -> tuple[str, str] | None:
    inertial, diagonal = link.inertial, norm(box[1] - box[0])
    outside = norm(inertial.com - np.clip(inertial.com, *box))
    if outside > _MARGIN * diagonal:
        return "com", f"its COM lies {millimetres(outside)} outside its geometry, {millimetres(diagonal)} across"
    # trace(I) = 2 Σ m r², and the mean of r² about the COM cannot exceed that of the box's corners about its centre.
    gyration = float(np.sqrt(max(np.trace(inertial.tensor), 0.0) / (2 * inertial.mass)))
    # A link with no shapes of its own may be any small part of those that it is welded to.
    too_small = has_shapes and 0 < gyration < diagonal / 2 / _TOO_SMALL
    if gyration > _TOO_LARGE * diagonal / 2 or too_small:
        verdict = "large" if gyration > diagonal / 2 else "small"
        return "inertia-size", (
            f"its inertia is far too {verdict} for its geometry: a radius of gyration of {millimetres(gyration)} "
            f"in a body {millimetres(diagonal)} across; check the units of both"
        )
    volume = min(float(np.prod(box[1] - box[0])), max(sum(map(largest_volume, each)) for each in _split(shapes)))
    if 0 < _DENSEST * volume < inertial.mass:
        return "density", (
            f"{inertial.mass:.4g} kg in at most {figure(volume * 1e6)} cm³ is {inertial.mass / volume:,.0f} kg/m³ "
            "or more, denser than any metal; check the mass and the shapes"
        )
    return None


def _collision_misfit(around: _Around, own: Sequence[Shape], welded: Sequence[Shape]) -> str:
    if not all(_split(own)):
        return ""
    solid, seen = map(around, _split(own))
    if solid is None or seen is None or not _box_misfit(solid, seen, solid, seen):
        return ""
    all_solid, all_seen = map(around, _split(welded))
    return "" if all_solid is None or all_seen is None else _box_misfit(solid, seen, all_solid, all_seen)


def _box_misfit(solid: Array, seen: Array, all_solid: Array, all_seen: Array) -> str:
    """Boxes about a link's collision and visual shapes, and about those of its whole rigid body."""
    width = seen[1] - seen[0]
    bare = np.maximum(_OUTWARDS * (seen - all_solid), 0)  # at each face: seen, but not solid
    proud = np.maximum(_OUTWARDS * (solid - all_seen), 0)  # solid, but not seen
    shift = np.minimum(bare, proud[::-1]).max(axis=0)
    detail = _DETAIL * norm(width)
    if norm(width) < norm(solid[1] - solid[0]) / 2:
        return ""  # a marker or a label, on a link whose collision shapes are drawn too
    if (shifted := shift > np.maximum(_LARGEST_SHIFT * width, detail)).any():
        axis = int(np.argmax(shift * shifted))
        offset = abs(solid[:, axis].mean() - seen[:, axis].mean())
        return f"its collision shapes lie {millimetres(offset)} along {'XYZ'[axis]} from its visual ones"
    if (narrow := bare.sum(axis=0) > np.maximum((1 - _NARROWEST) * width, detail)).any():
        axis = int(np.argmax(bare.sum(axis=0) * narrow))
        covered = max(width[axis] - bare[:, axis].sum(), 0.0)
        return (
            f"its collision shapes cover {millimetres(covered)} of the {millimetres(width[axis])} "
            f"that its visual ones measure along {'XYZ'[axis]}"
        )
    return ""
