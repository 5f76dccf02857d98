"""The parts' masses against the scale, the datasheets and the densities."""

from collections.abc import Iterator

import numpy as np

from openarm_validation.gate.gaps import Gap
from openarm_validation.readers.evidence import Evidence, Part
from openarm_validation.text.wording import against

_CONFLICT_SIGMAS = 3.0


def _count(part: Part) -> int:
    return len(part.pieces) or 1


def _before_weighing(part: Part) -> float:
    if part.inertial:
        return part.inertial.mass
    if part.mass_each:
        return part.mass_each * _count(part)
    air = (1 - part.infill) * sum(core[0] for core in part.cores)
    return part.mass or (part.density or 0.0) * (sum(piece[0] for piece in part.pieces) - air)


def mass_gaps(evidence: Evidence) -> Iterator[Gap]:
    """Relative. A part outside every fitted group keeps its mass, and those of one group keep their proportions."""
    scales: dict[str | None, float] = {None: 1.0}
    for name, part in evidence.parts.items():
        before = _before_weighing(part)
        expected = before * scales.setdefault(part.fit, part.allocated / before if before else 0.0)
        source = f"its share of the group {part.fit!r}" if part.fit else "its stated mass or density"
        message = f"{name}: {against(part.allocated * 1e3, expected * 1e3, 'g')} from {source}"
        yield Gap(abs(part.allocated - expected) / expected if expected > 0 else np.inf, message)


def weighing_gaps(evidence: Evidence) -> Iterator[Gap]:
    """Put each row's parts on the scale again.

    Rows that repeat each other cannot all be met. The masses are then the best ones exactly when, for each fitted
    group, the residuals cancel with the weights m / σ², where m is the group's mass on that scale.
    """
    pulls: dict[str, list[tuple[float, float, float, str]]] = {}
    for row_name, row in evidence.weighings.items():
        held = [(evidence.parts[name], count) for name, count in row.parts.items()]
        masses = [(part.fit, part.allocated * (1 if n == "all" else n / _count(part))) for part, n in held]
        found = sum(mass for _, mass in masses)
        told = f"{row_name}: its parts weigh {against(found * 1e3, row.mass * 1e3, 'g')} on the scale"
        if abs(found - row.mass) > _CONFLICT_SIGMAS * row.uncertainty + 1e-9 * row.mass:
            yield Gap(abs(found / row.mass - 1), told)
        for group, mass in masses:
            if group:
                pulls.setdefault(group, []).append((mass / row.uncertainty**2, found - row.mass, row.mass, told))
    for group in dict.fromkeys(part.fit for part in evidence.parts.values() if part.fit):
        if group not in pulls:
            yield Gap(np.inf, f"no weighing holds the fitted group {group!r}")
            continue
        rows = pulls[group]
        gap = abs(sum(weight * residual for weight, residual, *_ in rows)) / sum(row[0] * row[2] for row in rows)
        yield Gap(gap, max(rows, key=lambda row: abs(row[0] * row[1]))[3])
