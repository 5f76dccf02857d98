"""From a description to every generated file, in memory."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from openarm_pipeline.base import layout
from openarm_pipeline.base.forks import beside
from openarm_pipeline.building.distance import Distance, derive_reference, measure_distance
from openarm_pipeline.building.licence import with_licence
from openarm_pipeline.building.publish import Folders
from openarm_pipeline.building.readme import readme_file
from openarm_pipeline.derive.assets import with_vendor_meshes
from openarm_pipeline.derive.cad_fit import CadFit, check_cad_fit
from openarm_pipeline.derive.derivation import Derivation, derive
from openarm_pipeline.derive.plausibility import doubts_without_cad, suspecting
from openarm_pipeline.description import Description
from openarm_pipeline.emit.manifest import manifest_file
from openarm_pipeline.emit.render import render
from openarm_pipeline.geometry.mesh_colors import material_libraries
from openarm_pipeline.geometry.pieces_lock import changed_pieces_lock
from openarm_pipeline.model.robot_set import RobotSet, make_robots


@dataclass(frozen=True)
class Generated:
    derivation: Derivation
    robots: RobotSet
    distance: Distance | None
    folders: Folders
    reference: Derivation | None = None

    @property
    def inputs(self) -> set[Path] | None:
        """The files that went in; None if hand-written XML names more, which only an engine follows."""
        assets = self.derivation.require_assets()
        if any(
            root.xpath(".//@*[contains(name(), 'file') or contains(name(), 'dir')]")
            for root in assets.fragments.values()
        ):
            return None
        files = {*assets.mesh_files, *assets.pieces, *(f for mesh in assets.colored for f in material_libraries(mesh))}
        for derivation in filter(None, (self.derivation, self.reference)):
            d = derivation.description
            files |= d.files
            files |= {d.cad[name].file.parent / f for name, cad in derivation.cads.items() for f in cad.table.external}
        return files

    @property
    def locks(self) -> Mapping[Path, bytes]:
        """The lock files that must change."""
        assets = self.derivation.require_assets()
        used = {split.request: split.found for link in self.robots.shapes.values() for split in link.splits}
        return {**assets.locks, **changed_pieces_lock(assets.pieces, used)}

    @cached_property
    def cad_fit(self) -> CadFit:
        return check_cad_fit(self.derivation)


def generate(
    d: Description,
    vendor_meshes: Path | None = None,
    progress: Callable[[str], None] | None = None,
    *,
    fresh: bool = False,
    distance: bool = True,
) -> Generated:
    """With `fresh`, the CAD is read anew. Without `distance`, the README lacks the one to the reference description."""
    with suspecting(lambda: doubts_without_cad(d)):
        derivation = derive(with_vendor_meshes(d, vendor_meshes), progress, fresh, assets=True)
        robots = make_robots(derivation, progress)
    with beside(lambda: render(robots)) as rendered:
        reference = derive_reference(d, d.yardstick) if distance and d.yardstick else None
        measured = measure_distance(derivation, robots.variants, reference) if reference else None
        about = {layout.MANIFEST: manifest_file(robots), layout.README: readme_file(derivation, robots, measured)}
        folders = with_licence(rendered(), layout.main_folder(d.name), derivation.require_assets().licence)
    folders[layout.main_folder(d.name)] |= about
    return Generated(derivation, robots, measured, folders, reference)
