"""What to weigh next."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.tools.uncertainty.mass_model import MassModel, scale_matrix
from openarm_pipeline.tools.uncertainty.values import NextWeighing

_MOST_STEPS = 8
_LEAST_GAIN = 0.01  # of what is left: less is not worth taking a robot apart


@dataclass(frozen=True)
class _Load:
    what: str
    fractions: Array
    """Of each component."""


def _loads(derivation: Derivation, model: MassModel) -> Iterator[_Load]:
    """What can be put on a scale: a row again, a part, a stated link, or all the parts that lie wholly in one link."""
    links = len(model.components) - len(derivation.parts)
    for row, fractions in zip(derivation.weighings, scale_matrix(derivation), strict=True):
        yield _Load(f"the row {row.name}, again", np.r_[fractions, np.zeros(links)])
    for (kind, name), fractions in zip(model.components, np.eye(len(model.components)), strict=True):
        yield _Load(f"the {kind} {name}", fractions)
    for link, body in derivation.bodies.items():
        own = [("part", name) for name in body.pieces if len(derivation.parts[name].shares) == 1]
        if len(own) > 1 and not body.stated:
            yield _Load(
                f"the parts of {link} together", np.array([float(component in own) for component in model.components])
            )


def _after(covariance: Array, reading: Array, scale: float) -> Array:
    """The sources' covariance once `reading` · z is measured to within `scale`: C − C a aᵀ C / (aᵀ C a + σ²)."""
    gain = covariance @ reading
    return np.asarray(covariance - np.outer(gain, gain) / (reading @ gain + scale**2))


def weigh_next(
    derivation: Derivation, model: MassModel, sensitivities: Array, weights: Array, scale: float
) -> Iterator[NextWeighing]:
    """A plan: each step is the weighing that helps most, given those before it.

    The overall torque variance is Σ `weights` ∘ C, for sources z of covariance C, which starts as the identity.
    """

    def left(covariance: Array, load: _Load | None = None) -> float:
        updated = covariance if load is None else _after(covariance, load.fractions @ sensitivities, scale)
        return float(np.sqrt(max(np.sum(weights * updated), 0.0)))

    loads, start = list(_loads(derivation, model)), np.eye(len(weights))
    covariance = start
    for _ in range(min(_MOST_STEPS, len(loads))):
        # Rounded, so that of equal loads the first wins on every machine.
        best = loads.pop(int(np.argmin([float(f"{left(covariance, load):.9e}") for load in loads])))
        if left(covariance, best) >= (1 - _LEAST_GAIN) * left(covariance):
            return
        covariance = _after(covariance, best.fractions @ sensitivities, scale)
        parts = tuple(name for (_, name), fraction in zip(model.components, best.fractions, strict=True) if fraction)
        yield NextWeighing(best.what, parts, float(best.fractions @ model.masses), left(start, best), left(covariance))
