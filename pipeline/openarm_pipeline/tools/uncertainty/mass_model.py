"""How each part's mass, and each stated link's, follows the figures that it rests on. Exact to first order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.derive.mass.priors import ANY_DENSITY, material_density, stated_mass
from openarm_pipeline.derive.mass.solve import on_scale
from openarm_pipeline.description.parts import Inertial
from openarm_pipeline.description.units import Figure
from openarm_pipeline.tools.uncertainty.values import Source, SourceKind

ComponentKey = tuple[Literal["part", "link"], str]

_NEGLIGIBLE = 1e-12  # relative; what is left of an exact cancellation


@dataclass(frozen=True)
class Input:
    """A figure that masses rest on, whether or not it has an uncertainty."""

    kind: SourceKind
    name: str
    value: float
    uncertainty: float | None

    def source(self, assume: float | None) -> Source | None:
        """With `assume`, a figure without an uncertainty gets that relative one."""
        uncertainty = self.value * (assume or 0) if self.uncertainty is None else self.uncertainty
        return Source(self.kind, self.name, self.value, uncertainty, self.uncertainty is None) if uncertainty else None


@dataclass(frozen=True)
class MassModel:
    components: Mapping[ComponentKey, int]
    """The index of each."""
    masses: Array
    inputs: tuple[Input, ...]
    jacobian: Array
    """∂ mass / ∂ input: a row for each component, and a column for each input."""

    def sources(self, assume: float | None = None) -> tuple[tuple[Source, ...], Array]:
        """The inputs that have an uncertainty, and each component's sensitivities to them."""
        found = {index: source for index, each in enumerate(self.inputs) if (source := each.source(assume))}
        return tuple(found.values()), self.jacobian[:, list(found)] * [each.uncertainty for each in found.values()]


def scale_matrix(derivation: Derivation) -> Array:
    """H: the fraction of each part (columns) that each weighing (rows) holds."""
    column = {name: index for index, name in enumerate(derivation.priors)}
    H = np.zeros((len(derivation.weighings), len(column)))
    for row, weighing in enumerate(derivation.weighings):
        for name, fraction in on_scale(weighing, derivation.priors).items():
            H[row, column[name]] = fraction
    return H


def _solver_jacobians(derivation: Derivation) -> tuple[Array, Array]:
    """∂ masses / ∂ readings and ∂ masses / ∂ priors, through the weighted least squares.

    With priors p, membership B, scales s = G (y − fixed masses on the scale), residuals r and f = mass / prior:
    ds = G (dy − H (f ∘ dp)) + G Σ Gᵀ Bᵀ ((Hᵀ Σ⁻¹ r) ∘ dp), and dm = f ∘ dp + p ∘ B ds.
    """
    allocation, priors = derivation.allocation, derivation.priors
    p = np.array([prior.mass for prior in priors.values()])
    f = np.array([allocation.masses[name] for name in priors]) / p
    member = [[prior.group == group for group in allocation.scales] for prior in priors.values()]
    B = np.reshape(member, (len(p), len(allocation.scales))).astype(float)
    G, H = allocation.gains, scale_matrix(derivation)
    variances = np.array([row.uncertainty**2 for row in derivation.weighings])
    pull = H.T @ (np.array(allocation.residuals) / variances)
    ds_dp = -G @ H * f + (G * variances) @ G.T @ B.T * pull
    return p[:, None] * (B @ G), np.diag(f) + p[:, None] * (B @ ds_dp)


def _input(kind: SourceKind, name: str, figure: Figure) -> Input:
    return Input(kind, name, float(figure), None if figure.uncertainty is None else float(figure.uncertainty))


def _prior_inputs(derivation: Derivation) -> Iterator[Input]:
    """For each part, the one figure to which its prior is proportional."""
    for name, part in derivation.parts.items():
        if mass := stated_mass(part.spec):
            yield _input("part", name, mass)
        elif density := material_density(derivation.description, part.spec):
            yield _input("density", str(part.spec.material), density)
        else:
            yield Input("density", "any", ANY_DENSITY, 0.0)


def own_name(link: str) -> str:
    """Of the component for an inertial that a mount states, which must not be taken for the description's link."""
    return f"{link} as mounted"


def mass_model(derivation: Derivation, own: Mapping[str, Inertial] | None = None) -> MassModel:
    """`own` are the inertials that a variant's mounts state."""
    d, priors = derivation.description, derivation.priors
    by_reading, by_prior = _solver_jacobians(derivation)
    stated = [(name, link.inertial.mass) for name, link in d.links.items() if link.inertial]
    stated += [(own_name(name), inertial.mass) for name, inertial in (own or {}).items()]
    links = [_input("link", name, mass) for name, mass in stated if mass]  # an idealized link may have none to vary
    components: list[ComponentKey] = [("part", name) for name in priors]
    components += [("link", each.name) for each in links]
    masses = np.array([*(derivation.allocation.masses[name] for name in priors), *(each.value for each in links)])

    behind = list(_prior_inputs(derivation))
    readings = [Input("weighing", row.name, row.mass, row.uncertainty) for row in derivation.weighings]
    inputs = [*readings, *dict.fromkeys(behind), *links]
    place = {each: index for index, each in enumerate(inputs)}
    jacobian = np.zeros((len(components), len(inputs)))
    jacobian[: len(priors), : len(readings)] = by_reading
    for column, (prior, each) in enumerate(zip(priors.values(), behind, strict=True)):
        jacobian[: len(priors), place[each]] += by_prior[:, column] * prior.mass / each.value
    jacobian[len(priors) :, len(inputs) - len(links) :] = np.eye(len(links))
    jacobian[np.abs(jacobian) * [each.value for each in inputs] < _NEGLIGIBLE * masses[:, None]] = 0
    return MassModel({key: index for index, key in enumerate(components)}, masses, tuple(inputs), jacobian)
