"""Solve the weighings together for the masses of the parts.

A fitted part weighs s_g · prior, where s_g is its group's unknown scale, so each weighing is one linear equation:
Σ_g A_wg s_g = reading_w − Σ (fixed masses on the scale). Rows are weighted by the scale's uncertainty.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Array
from openarm_pipeline.description import Weighing

CONFLICT_SIGMAS = 3.0
_NEGLIGIBLE = 1e-9  # relative; what is left of an exact zero after the decomposition


@dataclass(frozen=True)
class Prior:
    """A part's mass before the weighings, in kg, for all its `count` pieces. Without a `group` it is final."""

    mass: float
    group: str | None = None
    count: int = 1


@dataclass(frozen=True)
class Allocation:
    masses: Mapping[str, float]
    """Of each part, in kg."""
    scales: Mapping[str, float]
    """Of each fitted group."""
    residuals: tuple[float, ...]
    """Each reading less the mass allocated to it, in kg."""
    gains: Array
    """∂ scale / ∂ reading, in 1/kg: a row for each group, in the order of `scales`, and a column for each weighing."""

    def deciding(self, group: str) -> list[int]:
        """The indices of the weighings on which a group's masses depend."""
        return _significant(self.gains[list(self.scales).index(group)])


def _significant(values: Array) -> list[int]:
    return np.flatnonzero(np.abs(values) > _NEGLIGIBLE * np.abs(values).max()).tolist()


def on_scale(weighing: Weighing, priors: Mapping[str, Prior]) -> dict[str, float]:
    """The fraction of each part that a weighing holds."""
    for name, pieces in weighing.parts.items():
        if pieces is not None and pieces > priors[name].count:
            raise InputError(f"{weighing} holds {pieces} pieces of {name}, which has {priors[name].count}")
    return {name: 1.0 if n is None else n / priors[name].count for name, n in weighing.parts.items()}


def _members(priors: Mapping[str, Prior], groups: Iterable[str]) -> str:
    return "; ".join(
        f"{group!r} ({', '.join(name for name, prior in priors.items() if prior.group == group)})" for group in groups
    )


def _rows(weighings: Sequence[Weighing], indices: Iterable[int]) -> str:
    return "".join(f"\n  {weighings[index]}" for index in indices)


def _decompose(
    weighted: Array, groups: Sequence[str], priors: Mapping[str, Prior], weighings: Sequence[Weighing]
) -> tuple[Array, Array]:
    """The pseudo-inverse of the weighted equations, and an orthonormal basis of the readings that they can explain."""
    # Unit columns make the rank independent of how heavy each group is.
    norms = np.linalg.norm(weighted, axis=0)
    norms[norms == 0] = 1
    u, singular, vt = np.linalg.svd(weighted / norms, full_matrices=False)
    rank = int(np.sum(singular > _NEGLIGIBLE))
    if rank < len(groups):
        free = np.flatnonzero(np.sum(vt[:rank] ** 2, axis=0) < 1 - _NEGLIGIBLE).tolist()
        rows = _rows(weighings, np.flatnonzero(weighted[:, free].any(axis=1)))
        raise InputError(
            f"the weighings do not determine the fitted group {_members(priors, (groups[g] for g in free))}. "
            + (f"Weigh one of them apart from the others; they appear only in:{rows}" if rows else "No row holds them.")
        )
    return (vt.T / singular / norms[:, None]) @ u.T, u


def _refuse_conflict(
    weighings: Sequence[Weighing], priors: Mapping[str, Prior], residuals: Array, sigmas: Array, basis: Array
) -> None:
    """Each residual is judged against its own standard deviation, σ sqrt(1 − leverage)."""
    redundancy = 1 - np.sum(basis**2, axis=1)
    checked = redundancy > _NEGLIGIBLE
    scores = np.where(checked, np.abs(residuals) / sigmas / np.sqrt(np.where(checked, redundancy, 1)), 0)
    if not scores.size or scores.max() <= CONFLICT_SIGMAS:
        return
    # Rows that check only each other miss alike. The fullest one names every part that may be at fault.
    worst = max(np.flatnonzero(scores >= scores.max() * (1 - 1e-6)).tolist(), key=lambda row: len(weighings[row].parts))
    coupling = np.eye(1, len(weighings), worst)[0] - basis @ basis[worst]
    involved = _significant(coupling)
    expected = weighings[worst].mass - residuals[worst] / redundancy[worst]
    witness = "the other rows and the fixed masses give" if len(involved) > 1 else "its parts' fixed masses add up to"
    fitted = any(priors[part].group for part in weighings[worst].parts)
    advice = "" if fitted else " Give a part `fit` to let the scale decide."
    raise InputError(
        f"the weighings contradict each other: for {weighings[worst].name!r}, {witness} {expected * 1e3:.6g} g, "
        f"{scores[worst]:.3g} standard uncertainties away (the limit is {CONFLICT_SIGMAS:g}). Rows in conflict:"
        f"{_rows(weighings, involved)}\nParts on that scale: {', '.join(weighings[worst].parts)}.{advice}"
    )


def solve_masses(priors: Mapping[str, Prior], weighings: Sequence[Weighing]) -> Allocation:
    """Exact when determined, weighted least squares when over-determined; refuses what has no sound answer."""
    groups = list(dict.fromkeys(prior.group for prior in priors.values() if prior.group is not None))
    column = {group: index for index, group in enumerate(groups)}
    equations = np.zeros((len(weighings), len(groups)))
    remainders = np.array([weighing.mass for weighing in weighings], dtype=float)
    for row, weighing in enumerate(weighings):
        for name, fraction in on_scale(weighing, priors).items():
            prior = priors[name]
            if prior.group is None:
                remainders[row] -= fraction * prior.mass
            else:
                equations[row, column[prior.group]] += fraction * prior.mass
    sigmas = np.array([weighing.uncertainty for weighing in weighings], dtype=float)
    inverse, basis = _decompose(equations / sigmas[:, None], groups, priors, weighings)
    gains = inverse / sigmas
    # Exact zeros keep a reading from reaching, by rounding, the last digits of parts that do not depend on it.
    gains[np.abs(gains) < 1e-13 * np.abs(gains).max(axis=1, keepdims=True, initial=0)] = 0
    scales = gains @ remainders
    residuals = remainders - equations @ scales
    _refuse_conflict(weighings, priors, residuals, sigmas, basis)
    for group, scale, gain in zip(groups, scales, gains, strict=True):
        if scale <= _NEGLIGIBLE * np.abs(gain * remainders).max():
            total = scale * sum(prior.mass for prior in priors.values() if prior.group == group)
            raise InputError(
                f"the weighings leave {total * 1e3:.6g} g for the fitted group {_members(priors, [group])}; "
                f"a mass must be above zero. Rows in conflict:{_rows(weighings, _significant(gain))}"
            )
    by_group = dict(zip(groups, scales.tolist(), strict=True))
    masses = {name: p.mass * (1 if p.group is None else by_group[p.group]) for name, p in priors.items()}
    return Allocation(masses, by_group, tuple(residuals.tolist()), gains)
