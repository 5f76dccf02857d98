"""Many differences as one check."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from openarm_validation.results.values import Check
from openarm_validation.text.wording import against

LIMIT = 1e-9
"""The files hold twelve digits, and a long chain loses up to three."""

_MOST_LINES = 12


class Gap(NamedTuple):
    """How far something is from what it should be, and what to say if that is too far."""

    size: float
    message: str


def gap(what: str, found: ArrayLike, expected: ArrayLike, scale: float = 0.0, limit: float = LIMIT) -> Gap:
    """Relative to the largest entry, or to `scale` if that is larger. Infinities must be equal."""
    a, b = np.asarray(found, dtype=float), np.asarray(expected, dtype=float)
    if a.shape != b.shape:
        return Gap(np.inf, f"{what} has {a.size} entries, not {b.size}")
    if (same := a == b).all():
        return Gap(0.0, "")
    with np.errstate(invalid="ignore"):
        size = float(np.abs(a[~same] - b[~same]).max() / max(np.abs(b[np.isfinite(b)]).max(initial=scale), 1e-300))
    if size <= limit:
        return Gap(size, "")
    return Gap(size, f"{what} is {against(a.ravel(), b.ravel()) if a.ndim else against(float(a), float(b))}")


def detail(summary: str, faults: Sequence[str]) -> str:
    more = [f"and {len(faults) - _MOST_LINES} more"] if len(faults) > _MOST_LINES else []
    return "\n".join([summary, *faults[:_MOST_LINES], *more])


def as_check(name: str, summary: str, gaps: Iterable[Gap], limit: float = LIMIT) -> Check:
    every = list(gaps)
    faults = list(dict.fromkeys(each.message for each in every if not each.size <= limit))
    worst = float(np.max([each.size for each in every], initial=0.0))
    value = worst if np.isfinite(worst) else None
    return Check(name, not faults, value, limit, detail(summary, faults))
