"""What to weigh next."""

from collections.abc import Iterator

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.tools.uncertainty.mass_model import MassModel, scale_matrix
from openarm_pipeline.tools.uncertainty.values import NextWeighing

_MOST_STEPS = 8
_LEAST_GAIN = 0.01  # of what is left: less is not worth taking a robot apart


def _loads(derivation: Derivation, model: MassModel) -> tuple[list[str], Array]:
    """What can be put on a scale: a row again, a part, a stated link, or all the parts that lie wholly in one link.

    Returns their names, and the fraction of each component (columns) that each (rows) holds.
    """
    names = [f"the row {row.name}, again" for row in derivation.weighings]
    names += [f"the {kind} {name}" for kind, name in model.components]
    alone = np.eye(len(model.components))
    fractions = [np.pad(scale_matrix(derivation), [(0, 0), (0, len(alone) - len(derivation.parts))]), alone]
    for link, body in derivation.bodies.items():
        own = [model.components["part", name] for name in body.pieces if len(derivation.parts[name].shares) == 1]
        if len(own) > 1 and not body.stated:
            names.append(f"the parts of {link} together")
            fractions.append(alone[own].sum(axis=0))
    return names, np.vstack(fractions)


def weigh_next(
    derivation: Derivation, model: MassModel, covariance: Array, weights: Array, scale: float
) -> Iterator[NextWeighing]:
    """A plan: each step is the weighing that helps most, given those before it.

    With the components' `covariance` C and `weights` W, the overall torque variance is Σ W ∘ C. Weighing the fractions
    f to within `scale` takes g gᵀ / (f · g + σ²) from C, where g = C f. Only each load's g and W g are kept up.
    """
    names, F = _loads(derivation, model)
    G = F @ covariance
    GW, variance = G @ weights, float(np.sum(weights * covariance))
    alone, taken = None, list[int]()
    for _ in range(min(_MOST_STEPS, len(names))):
        spreads = np.einsum("ij,ij->i", F, G) + scale**2
        left = np.sqrt(np.maximum(variance - np.einsum("ij,ij->i", G, GW) / spreads, 0))
        alone = left.copy() if alone is None else alone
        left[taken] = np.inf
        # Of loads that are equal but for rounding, the first wins on every machine.
        best = int(np.argmax(left <= left.min() + 1e-9 * np.sqrt(variance)))
        if left[best] >= (1 - _LEAST_GAIN) * np.sqrt(variance):
            return
        taken.append(best)
        shares, variance = F @ G[best] / spreads[best], float(left[best] ** 2)
        G, GW = G - np.outer(shares, G[best]), GW - np.outer(shares, GW[best])
        parts = tuple(name for (_, name), fraction in zip(model.components, F[best], strict=True) if fraction)
        yield NextWeighing(names[best], parts, float(F[best] @ model.masses), float(alone[best]), float(left[best]))
