"""Figures that are far from what the robot's own size and usual values allow, and the unit that was probably meant."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import SpatialInertia
from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.derive.cad_frames import OpenCad
from openarm_pipeline.derive.plausibility.bounds import as_warnings
from openarm_pipeline.derive.plausibility.drives import drive_bounds
from openarm_pipeline.derive.plausibility.figures import figure_bounds, mass_bounds, mesh_bounds
from openarm_pipeline.derive.plausibility.size import robot_size
from openarm_pipeline.description import Description

_MOST_CAUSES = 5


def implausible_figures(
    d: Description, cads: Mapping[str, OpenCad], bodies: Mapping[str, SpatialInertia], meshes: Mapping[Path, Mesh]
) -> list[BuildWarning]:
    size = robot_size(d, cads, bodies, meshes)
    of_shapes = chain(figure_bounds(d, cads, size, meshes), mesh_bounds(d, size, meshes))
    return as_warnings(d, chain(of_shapes, mass_bounds(d, size), drive_bounds(d, size)))


@dataclass(frozen=True)
class Suspected:
    """An error's cause, with the doubts that may explain it."""

    cause: object
    doubts: tuple[BuildWarning, ...]

    def __str__(self) -> str:
        return "\n  ".join([f"{self.cause}\nThis may be why:", *map(str, self.doubts[:_MOST_CAUSES])])


@contextmanager
def suspecting(find: Callable[[], Iterable[BuildWarning]]) -> Iterator[None]:
    """A slip often stops the build far from where it stands, so an error lists what would have been warned of."""
    try:
        yield
    except InputError as error:
        if not (doubts := tuple(find())):
            raise
        known = error.cause if isinstance(error.cause, Suspected) else Suspected(error.cause, ())
        cause = Suspected(known.cause, known.doubts + doubts)
        raise InputError(cause, file=error.file, line=error.line, key=error.key) from error


def doubts_without_cad(d: Description) -> list[BuildWarning]:
    stated = {name: link.inertial.inertia for name, link in d.links.items() if link.inertial}
    bounds = figure_bounds(d, {}, robot_size(d, {}, stated, {}), {})
    # These are measured from the origin of a file that has not been read.
    return as_warnings(d, (bound for bound in bounds if not {"frames", "near", "within"} & set(bound.key)))
