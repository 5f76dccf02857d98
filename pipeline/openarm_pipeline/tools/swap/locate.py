"""Where the description's links are in a new CAD file, and how its joints are set there."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from openarm_pipeline.base.spatial import Array, Pose
from openarm_pipeline.description import Description
from openarm_pipeline.description.link_poses import spread_frames
from openarm_pipeline.geometry import Part
from openarm_pipeline.tools.swap.align import IN_PLACE, Indices, Pairs, PartArrays, best_poses, count

_CONVINCING = 3  # parts in place
_MOST_VOTES = 8


@dataclass(frozen=True)
class OldPart:
    """A part of the old file, and the link that it moves with."""

    part: Part
    link: str
    has_mass: bool


@dataclass
class Layout:
    """`anchors` are the links found by their own parts, as X_NL. Others follow through the joints at `saved_at`."""

    saved_at: dict[str, float]
    anchors: dict[str, Pose] = field(default_factory=dict)
    rivals: dict[str, int] = field(default_factory=dict)
    """For an anchor, how many other places fit as well."""


class Locator:
    def __init__(self, d: Description, old: Sequence[OldPart], X_OL: Mapping[str, Pose], new: Sequence[Part]) -> None:
        self.d, self.old, self.X_OL = d, old, X_OL
        self.pairs = Pairs(PartArrays.from_parts([entry.part for entry in old]), PartArrays.from_parts(new))
        links = np.array([entry.link for entry in old])
        self.members = {link: np.flatnonzero(links == link) for link in dict.fromkeys(links.tolist())}
        self._free = np.ones(len(new), dtype=bool)
        self._similar = {link: self.pairs.similar(members, self._free) for link, members in self.members.items()}

    def motions(self, layout: Layout) -> dict[str, Pose]:
        """For each link with parts and a place, X_NO: how its parts moved from the old file to the new."""
        X_NL = spread_frames(self.d, layout.anchors, layout.saved_at)
        return {link: X_NL[link] @ self.X_OL[link].inverse() for link in self.members if link in X_NL}

    def _in_place(self, layout: Layout) -> dict[str, tuple[Indices, Indices]]:
        return {link: self.pairs.in_place(X, *self._similar[link]) for link, X in self.motions(layout).items()}

    def _score(self, layout: Layout) -> int:
        return sum(count(*found) for found in self._in_place(layout).values())

    def locate(self, saved_at: Mapping[str, float], stated: Sequence[str]) -> Layout:
        """`stated` are the links that had a frame of their own in the old file, and so may need one in the new."""
        layout = Layout(dict(saved_at))
        in_order = [link for chain in self.d.chains().values() for link in chain if link in self.members]
        # Parts with mass decide first: looks may be mere sketches of the real parts.
        massive = {entry.link for entry in self.old if entry.has_mass}
        for link in sorted(in_order, key=lambda link: link not in massive):
            found = self._in_place(layout)
            if link not in found or (link in stated and not count(*found[link])):
                for _, taken in found.values():
                    self._free[taken] = False
                self._anchor(layout, link)
        return layout

    def _anchor(self, layout: Layout, link: str) -> None:
        members = self.members[link]
        i, j = self.pairs.similar(members, self._free)
        poses = best_poses(self.pairs, i, j, [*list(self.motions(layout).values())[:1], Pose()]) if len(i) else []
        if not poses:
            return
        placed = np.unique(self.pairs.in_place(poses[0], i, j)[0])
        volumes = self.pairs.old.volumes
        # A few screws in the right pattern are found all over a robot.
        if volumes[placed].sum() < volumes[members].sum() * (0.1 if len(placed) >= _CONVINCING else 0.5):
            return
        trials = [Layout(dict(layout.saved_at), layout.anchors | {link: X_NO @ self.X_OL[link]}) for X_NO in poses]
        trials = sorted(trials, key=self._score, reverse=True)[:_MOST_VOTES]
        for trial in trials:
            self._set_joints(trial)
        scores = [self._score(trial) for trial in trials]
        chosen = trials[scores.index(max(scores))]
        layout.anchors, layout.saved_at = chosen.anchors, chosen.saved_at
        if scores.count(max(scores)) > 1:
            layout.rivals[link] = scores.count(max(scores)) - 1

    def _set_joints(self, layout: Layout) -> None:
        """Move one joint at a time while that puts more parts in place. Each success exposes the next joint's."""
        joints = [name for name, joint in self.d.joints.items() if joint.axis and name not in self.d.mimics]
        for _ in range(2 * len(joints)):
            found = self._in_place(layout)
            best, score = None, self._score(layout)
            for name in joints:
                for q, needed in self._positions(layout, name, found):
                    trial = Layout(layout.saved_at | {name: q}, layout.anchors)
                    if (better := self._score(trial)) >= score + (needed if best is None else 1):
                        best, score = trial, better
            if best is None:
                return
            layout.saved_at = best.saved_at

    def _positions(
        self, layout: Layout, name: str, found: Mapping[str, tuple[Indices, Indices]]
    ) -> list[tuple[float, int]]:
        """Positions of a joint that would carry a lost part onto a similar one, and the gain that would convince."""
        joint, child = self.d.joints[name], self.d.joint_links[name]
        X_NL = spread_frames(self.d, layout.anchors, layout.saved_at)
        if child not in X_NL or joint.axis is None:
            return []
        q, before = layout.saved_at.get(name, 0.0), self.motions(layout)
        nudged = spread_frames(self.d, layout.anchors, layout.saved_at | {name: q + 1})
        carried = [link for link in before if not _is_still(X_NL[link], nudged[link])]
        # Seen from a fixed child, the parent turns the other way.
        sign = -1 if _is_still(X_NL[child], nudged[child]) else 1
        axis = sign * X_NL[child].rotation @ np.array(joint.axis)
        steps, lost = [np.empty(0)], 0
        for link in carried:
            i, j = self._similar[link]
            astray = ~np.isin(i, found[link][0])
            lost += len(self.members[link]) - count(*found[link])
            start = before[link].apply(self.pairs.old.centroids[i[astray]]) - X_NL[child].position
            end = self.pairs.new.centroids[j[astray]] - X_NL[child].position
            steps.append(_slides(start, end, axis) if joint.type == "prismatic" else _turns(start, end, axis))
        positions = [q + step for step in _most_common(np.concatenate(steps), joint.type == "prismatic")]
        if joint.type != "prismatic":
            middle = sum(joint.range) / 2 if joint.range else 0.0
            positions = [middle + math.remainder(position - middle, math.tau) for position in positions]
        return [(position, min(2, lost)) for position in positions]


def _is_still(a: Pose, b: Pose) -> bool:
    return bool(np.abs(a.rotation - b.rotation).max() + np.abs(a.position - b.position).max() < 1e-9)


def _slides(start: Array, end: Array, axis: Array) -> Array:
    along = (end - start) @ axis
    return np.asarray(along[np.linalg.norm(end - start - np.outer(along, axis), axis=1) < IN_PLACE])


def _turns(start: Array, end: Array, axis: Array) -> Array:
    a, b = np.cross(axis, start), np.cross(axis, end)
    radius = np.linalg.norm(a, axis=1)
    on_one_circle = np.hypot((end - start) @ axis, np.linalg.norm(b, axis=1) - radius) < IN_PLACE
    return np.asarray(np.arctan2(np.cross(a, b) @ axis, (a * b).sum(axis=1))[on_one_circle & (radius > IN_PLACE)])


def _most_common(steps: Array, are_lengths: bool) -> list[float]:
    """The medians of the largest clusters."""
    ordered = np.sort(steps)
    clusters = np.split(ordered, np.flatnonzero(np.diff(ordered) > (IN_PLACE / 5 if are_lengths else 2e-3)) + 1)
    return [
        float(np.median(cluster)) for cluster in sorted(clusters, key=len, reverse=True)[:_MOST_VOTES] if len(cluster)
    ]
