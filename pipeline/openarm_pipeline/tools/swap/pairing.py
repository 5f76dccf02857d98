"""Which new part each old one became."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.geometry import Part
from openarm_pipeline.tools.swap.align import IN_PLACE, SAME_TURN, SIMILAR, Pairs
from openarm_pipeline.tools.swap.locate import OldPart

Status = Literal["same", "moved", "changed", "gone"]

_IDENTICAL = 1e-5  # relative
_UNMOVED = 1e-5  # m
_FURTHEST_MOVE = 0.05  # m; beyond that an equal screw is another screw
_CHANGED_VOLUME, _CHANGED_SIZE = np.log(2), np.log(1.4)


@dataclass(frozen=True)
class Match:
    """`shift` is how far the centroid moved within its link, in metres, and `growth` the relative change of volume."""

    old: Part
    new: Part | None
    status: Status
    shift: float = 0.0
    growth: float = 0.0


def pair_up(old: Sequence[OldPart], new: Sequence[Part], pairs: Pairs, motions: Mapping[str, Pose]) -> list[Match]:
    """Parts in place are paired first. Of the rest, a similar part nearby has moved, and another there has changed."""
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    X_NO = [motions.get(entry.link, Pose()) for entry in old]
    distance = cdist([X.apply(point) for X, point in zip(X_NO, pairs.old.centroids, strict=True)], pairs.new.centroids)
    distance[[entry.link not in motions for entry in old]] = np.inf
    turn = cdist(
        [(X.rotation @ form @ X.rotation.T).ravel() for X, form in zip(X_NO, pairs.old.forms, strict=True)],
        pairs.new.forms.reshape(-1, 9),
    )
    growth = np.log(pairs.new.volumes) - np.log(pairs.old.volumes)[:, None]
    size = pairs.old.radii[:, -1:]
    similar = pairs.unlikeness < SIMILAR
    in_place = similar & (distance < IN_PLACE) & (turn < SAME_TURN)
    reshaped = (
        (np.abs(growth) < _CHANGED_VOLUME)
        & (np.abs(np.log(pairs.new.radii[:, -1] / size)) < _CHANGED_SIZE)
        & (distance < size / 2 + 4 * IN_PLACE)
        & np.array([[entry.has_mass] for entry in old])
    )
    cost = np.minimum(distance, _FURTHEST_MOVE) / (10 * IN_PLACE) + 3 * np.minimum(pairs.unlikeness, 1) + turn

    partner: dict[int, int] = {}
    for allowed in (in_place, reshaped | (similar & (distance < _FURTHEST_MOVE))):
        allowed[list(partner)] = allowed[:, list(partner.values())] = False
        # A gain that falls off with the cost keeps one good pair from being broken up for two bad ones.
        chosen = linear_sum_assignment(np.where(allowed, -1 / (1 + cost), 0))
        partner |= {int(i): int(j) for i, j in zip(*chosen, strict=True) if allowed[i, j]}

    def match(i: int) -> Match:
        if i not in partner:
            return Match(old[i].part, None, "gone")
        j = partner[i]
        status: Status = "same"
        if pairs.unlikeness[i, j] > _IDENTICAL:
            status = "changed"
        elif distance[i, j] > _UNMOVED or turn[i, j] > 10 * _IDENTICAL:
            status = "moved"
        return Match(old[i].part, new[j], status, float(distance[i, j]), float(np.expm1(growth[i, j])))

    return [match(i) for i in range(len(old))]
