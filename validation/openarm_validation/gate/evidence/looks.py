"""Colours against the description's materials, and the visual meshes of each format against the MJCF's."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath

import numpy as np

from openarm_validation.gate.evidence.expected import Chain
from openarm_validation.gate.gaps import Gap, gap
from openarm_validation.model.engines import MujocoEngine
from openarm_validation.model.robot import Model, Shape
from openarm_validation.readers.evidence import Evidence
from openarm_validation.text.wording import figure

_SINGLE_PRECISION = 1e-6  # MuJoCo's colours are floats


def _materials(evidence: Evidence) -> dict[str, set[str]]:
    """Those that each link is drawn with."""
    used = {link: set(names) for link, names in evidence.visuals.items()}
    for link, _, part in evidence.drawn_parts():
        used.setdefault(link, set()).update(filter(None, [part.material]))
    return {link: {evidence.materials[name].look or name for name in names} for link, names in used.items()}


def _visuals(model: Model) -> Mapping[str, list[Shape]]:
    shapes: dict[str, list[Shape]] = {}
    for shape in model.shapes:
        if not shape.collides:
            shapes.setdefault(shape.link, []).append(shape)
    return shapes


def _same_color(found: Sequence[float], stated: Sequence[float]) -> bool:
    return len(found) == len(stated) and all(abs(a - b) < _SINGLE_PRECISION for a, b in zip(found, stated, strict=True))


def color_gaps(models: Sequence[Model], chains: Sequence[Chain]) -> Iterator[Gap]:
    evidence = chains[0].evidence
    materials = _materials(evidence)
    for model in models:
        visuals = _visuals(model)
        for chain in chains:
            for link in chain.links:
                colors = [shape.color for shape in visuals.get(chain.mount.prefix + link, ())]
                for name in sorted(materials.get(link, ())):
                    stated = evidence.materials[name].color
                    if not any(color is None or _same_color(color, stated) for color in colors):
                        where = f"{chain.mount.prefix}{link}: in the {model.format},"
                        yield Gap(np.inf, f"{where} nothing has the colour of {name}, {figure(stated)}")


def site_gaps(engine: MujocoEngine, chains: Sequence[Chain]) -> Iterator[Gap]:
    """A site that is missing is reported with the frames."""
    model = engine.model
    ids = {model.site(index).name: index for index in range(model.nsite)}
    for chain in chains:
        for label, site in (item for link in chain.links for item in chain.evidence.links[link].sites.items()):
            if (index := ids.get(name := chain.control_name(label))) is not None:
                stated = chain.mount.site_color or site.color
                if not _same_color(model.site_rgba[index].tolist(), stated):
                    yield gap(f"{name}: the colour", model.site_rgba[index], stated)
                yield gap(f"{name}: the size (m)", model.site_size[index, 0], site.size)
                yield gap(f"{name}: the group", model.site_group[index], site.group)


def visual_mesh_gaps(mjcf: Model, other: Model) -> Iterator[Gap]:
    """`compare` leaves visual shapes out. A mesh that only one format draws may be hand-written."""

    def key(shape: Shape) -> tuple[str, str]:
        return shape.link, PurePosixPath(shape.mesh or "").name

    placed: dict[tuple[str, str], list[Shape]] = {}
    for shape in mjcf.shapes:
        if shape.mesh and not shape.collides:
            placed.setdefault(key(shape), []).append(shape)
    for shape in other.shapes:
        if not shape.collides and (twins := placed.get(key(shape))):
            what = f"{shape.link}: in the {other.format}, the pose and scale of {key(shape)[1]}"
            yield min(gap(what, [*shape.X_LS[:3].flat, *shape.size], [*x.X_LS[:3].flat, *x.size]) for x in twins)
