"""What is known of each part's mass before the weighings, and whether the result is believable."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.derive.mass.ownership import PlacedPart
from openarm_pipeline.derive.mass.solids import print_settings
from openarm_pipeline.derive.mass.solve import Prior
from openarm_pipeline.description import Description, Weighing
from openarm_pipeline.description.parts import PartSpec
from openarm_pipeline.description.units import Figure

Origin = Literal["weighed", "fitted", "density", "datasheet", "stated"]

_DENSITY_FACTOR = 2.0  # simplified CAD of a bought part stays within this of its material
_ALIKE = 1.01  # the largest ratio of two pieces' masses at which either may stand for the other
PLAUSIBLE_DENSITY = (20.0, 23_000.0)  # kg/m³: from foam to osmium
ANY_DENSITY = 1000.0  # kg/m³; for a fitted group of shapes without materials, whose masses do not depend on it
_SLIPS = {
    1e3: "grams were taken for kilograms",
    1e-3: "kilograms were taken for grams",
    28.35: "grams were taken for ounces",
    1 / 28.35: "ounces were taken for grams",
    453.6: "grams were taken for pounds",
    1 / 453.6: "pounds were taken for grams",
    25.4**3: "the CAD is in inches and was read as millimetres",
    25.4**-3: "the CAD is in millimetres and was read as inches",
    1e9: "the CAD is in metres and was read as millimetres",
    1e-9: "the CAD is in millimetres and was read as metres",
}


def stated_mass(spec: PartSpec) -> Figure | None:
    """The mass as the description gives it: of the whole part, or of each piece."""
    return spec.inertial.mass if spec.inertial else spec.mass or spec.mass_each


def material_density(d: Description, spec: PartSpec) -> Figure | None:
    return d.materials[spec.material].density if spec.material else None


def _prior_mass(d: Description, name: str, part: PlacedPart) -> float:
    if mass := stated_mass(part.spec):
        return mass * (part.count if part.spec.mass_each else 1)
    if density := material_density(d, part.spec):
        return density * part.volume
    group = (other for other in d.parts.values() if other.fit == part.spec.fit)
    if part.spec.from_shapes and part.spec.fit and not any(stated_mass(p) or material_density(d, p) for p in group):
        return ANY_DENSITY * part.volume
    raise d.error(("parts", name), "has no mass: give `mass`, or a `material` with a `density` (a guess, with `fit`)")


def prior_masses(d: Description, parts: Mapping[str, PlacedPart]) -> dict[str, Prior]:
    return {name: Prior(_prior_mass(d, name, part), part.spec.fit, part.count) for name, part in parts.items()}


def mass_origin(spec: PartSpec, weighed_alone: bool) -> Origin:
    if spec.fit:
        return "weighed" if weighed_alone else "fitted"
    return spec.basis if stated_mass(spec) else "density"


def _doubt(implied: float, expected: float | None) -> str | None:
    """A material whose own density is implausible has a warning of its own."""
    low, high = PLAUSIBLE_DENSITY
    near_expected = expected is None or 1 / _DENSITY_FACTOR <= implied / expected <= _DENSITY_FACTOR
    if (low <= implied <= high and near_expected) or (expected and not low <= expected <= high):
        return None
    usual = expected or 2700.0
    against = f", against {expected:.4g} for its material" if not near_expected else ", which no usual material has"
    factor = min(_SLIPS, key=lambda factor: abs(math.log(implied / usual / factor)))
    if abs(math.log(implied / usual / factor)) < math.log(3.5):
        return f"{against}; check the unit: perhaps {_SLIPS[factor]}"
    return f"{against}; check the mass, its unit and the selection, or give a print its `wall` and `infill`"


def unequal_piece_warnings(
    d: Description, parts: Mapping[str, PlacedPart], weighings: Iterable[Weighing]
) -> Iterator[BuildWarning]:
    """A row does not say which of a part's pieces it holds, so the solver takes each for the average one."""
    for row in weighings:
        for name, held in row.parts.items():
            part = parts[name]
            if held in (None, part.count) or part.spec.mass_each:
                continue
            volumes = [piece.material(print_settings(d, part.spec)[1]).mass for piece in part.pieces]
            if (ratio := max(volumes) / min(volumes)) > _ALIKE:
                message = (
                    f"it holds {held} of the {part.count} pieces of {name}, taken as average ones, but the largest is "
                    f"{ratio:.3g} times the smallest; make each kind a part of its own ({row.where})"
                )
                yield BuildWarning("unequal-pieces", row.name, message)


def density_warnings(
    d: Description, parts: Mapping[str, PlacedPart], masses: Mapping[str, float]
) -> list[BuildWarning]:
    implied = {name: masses[name] / part.volume for name, part in parts.items() if part.pieces}
    return [
        BuildWarning("density", name, f"its implied density is {density:.4g} kg/m³{doubt}")
        for name, density in implied.items()
        if (doubt := _doubt(density, material_density(d, parts[name].spec)))
    ]
