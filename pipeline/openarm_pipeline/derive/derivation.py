"""From a description to the links' inertials, with every step kept for those who explain it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.derive.assets import Assets, read_assets
from openarm_pipeline.derive.cad_frames import OpenCad, anchor_joints, locate_links, open_cad_files
from openarm_pipeline.derive.gripper.crank_slider_cad import Mechanism, find_mechanism, pose_mechanism
from openarm_pipeline.derive.gripper.servo import Gripper, derive_gripper
from openarm_pipeline.derive.mass.inertia import Body, compose_bodies
from openarm_pipeline.derive.mass.ownership import PlacedPart, claim_parts, place_parts
from openarm_pipeline.derive.mass.priors import (
    Origin,
    density_warnings,
    mass_origin,
    prior_masses,
    unequal_piece_warnings,
)
from openarm_pipeline.derive.mass.solids import read_solids
from openarm_pipeline.derive.mass.solve import Allocation, Prior, solve_masses
from openarm_pipeline.derive.plausibility import implausible_figures, suspecting
from openarm_pipeline.derive.unfinished import placeholder_warnings, until_weighed
from openarm_pipeline.description import Description, Weighing, read_weighings
from openarm_pipeline.description.blanks import blank_warnings
from openarm_pipeline.description.no_effect import no_effect_warnings
from openarm_pipeline.description.weighings import Weighings
from openarm_pipeline.description.yaml_file import Key
from openarm_pipeline.geometry import Part


@dataclass(frozen=True)
class Derivation:
    description: Description
    """With its anchored joints written out in figures."""
    sheet: Weighings
    cads: Mapping[str, OpenCad]
    claimed: Mapping[Key, tuple[Part, ...]]
    parts: Mapping[str, PlacedPart]
    """As the CAD has them. `bodies` holds them with the linkage at its reference opening."""
    priors: Mapping[str, Prior]
    allocation: Allocation
    gripper: Gripper | None
    mechanism: Mechanism | None
    bodies: Mapping[str, Body]
    assets: Assets | None = None
    solid_warnings: tuple[BuildWarning, ...] = ()

    @property
    def weighings(self) -> tuple[Weighing, ...]:
        return self.sheet.rows

    def require_assets(self) -> Assets:
        if self.assets is None:
            raise ValueError("shapes need a derivation made with `assets=True`")
        return self.assets

    @property
    def posed_parts(self) -> Mapping[str, PlacedPart]:
        """As `bodies` holds them."""
        moving = self.mechanism
        return pose_mechanism(self.description, moving, self.parts, moving.reference) if moving else self.parts

    def origin(self, part: str) -> Origin:
        """What a part's mass rests on."""
        return mass_origin(self.parts[part].spec, any(list(row.parts) == [part] for row in self.weighings))

    def deciding_weighings(self, part: str) -> list[Weighing]:
        """The readings on which a part's mass depends."""
        group = self.priors[part].group
        return [self.weighings[index] for index in self.allocation.deciding(group)] if group else []

    @property
    def warnings(self) -> list[BuildWarning]:
        inertias = {name: body.raw for name, body in self.bodies.items()}
        return [
            *self.sheet.warnings,
            *placeholder_warnings(self.description),
            *blank_warnings(self.description),
            *no_effect_warnings(self.description),
            *implausible_figures(self.description, self.cads, inertias, self.assets.mesh_files if self.assets else {}),
            *(replace(warning, subject=name) for name, cad in self.cads.items() for warning in cad.table.warnings),
            *self.solid_warnings,
            *unequal_piece_warnings(self.description, self.parts, self.weighings),
            *density_warnings(self.description, self.parts, self.allocation.masses),
        ]


def derive(
    d: Description, progress: Callable[[str], None] | None = None, fresh: bool = False, *, assets: bool = False
) -> Derivation:
    """With `fresh`, the CAD is read anew and its locks are not trusted. Only shapes need the `assets`."""
    links = {name: part.link for name, part in d.parts.items()}
    sheet = read_weighings(d.weighings, d.parts, links) if d.weighings else Weighings()
    files = open_cad_files(d, progress, fresh)
    d = until_weighed(anchor_joints(d, files), sheet)
    gripper = derive_gripper(d)  # after the anchors, which may place its fingers
    cads = {name: locate_links(d, name, file) for name, file in files.items()}
    claimed = claim_parts(d, cads)
    solids = read_solids(d, files, claimed, progress, fresh)
    parts = place_parts(d, cads, solids.pieces)
    priors = prior_masses(d, parts)
    unweighed = {name: prior.mass for name, prior in priors.items()}
    with suspecting(lambda: [*sheet.warnings, *density_warnings(d, parts, unweighed)]):
        allocation = solve_masses(priors, sheet.rows)
    mechanism = find_mechanism(d, gripper, cads, parts)
    posed = pose_mechanism(d, mechanism, parts, mechanism.reference) if mechanism else parts
    bodies = compose_bodies(d, posed, allocation.masses)
    read = read_assets(d, {**solids.steps, **files}, cads, claimed) if assets else None
    return Derivation(
        d, sheet, cads, claimed, parts, priors, allocation, gripper, mechanism, bodies, read, solids.warnings
    )
