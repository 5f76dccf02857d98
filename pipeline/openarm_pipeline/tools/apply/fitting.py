"""Which of our variants a hand-kept file describes, and which of its links and joints is which of ours."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.base.scratch import scratch
from openarm_pipeline.base.shown import shown
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.emit.mjcf.robot import mjcf_file
from openarm_pipeline.model.robot import Robot
from openarm_pipeline.model.variants import make_variants
from openarm_pipeline.tools.apply.result import Choices, among
from openarm_validation.comparison.matching import Match, match_models
from openarm_validation.comparison.settings import Settings
from openarm_validation.model.robot import WORLD, Model
from openarm_validation.readers.any_format import read_model
from openarm_validation.text.wording import listed


@dataclass(frozen=True)
class Fit:
    """In `match`, A is ours and B is the file's. `links` takes our names to the file's, and holds the world."""

    variant: Robot
    match: Match
    links: Mapping[str, str]

    @property
    def mount_roots(self) -> set[str]:
        return {arm.links[0] for arm in self.variant.arms}

    def descendants(self, name: str) -> list[str]:
        """Our links beyond one."""
        beyond = {name: None}
        for link in self.match.a.links.values():
            if link.parent in beyond:
                beyond[link.name] = None
        return list(beyond)[1:]


def our_models(derivation: Derivation, choices: Choices) -> list[tuple[Robot, Model]]:
    """Each variant that may be chosen, also as the validator reads it."""
    variants = make_variants(derivation)
    if choices.variant is not None:
        if choices.variant not in variants:
            raise InputError(unknown("variant", choices.variant, variants))
        variants = {choices.variant: variants[choices.variant]}
    robots = variants.values()
    links = [link.name for robot in robots for link in robot.links]
    drives = [actuator.name for robot in robots for actuator in robot.actuators]
    for patterns, names in ((choices.skip, links + drives), (choices.merge + choices.moved, links)):
        for pattern in patterns:
            if not any(among(name, [pattern]) for name in names):
                raise InputError(unknown("name", pattern, dict.fromkeys(names)))
    with scratch({"": {f"{name}.xml": mjcf_file(robot) for name, robot in variants.items()}}) as folder:
        return [(r, replace(read_model(folder / f"{r.name}.xml"), path=Path(f"variant {r.name}"))) for r in robots]


def _fit(variant: Robot, ours: Model, theirs: Model, choices: Choices) -> Fit:
    settings = Settings(prefix_a=choices.prefixes[0], prefix_b=choices.prefixes[1], mapping=choices.mapping)
    # A site holds no inertial, so none may stand for a link.
    match = match_models(replace(ours, sites={}), replace(theirs, sites={}), settings)
    # A joint's name vouches for the link that it moves. That both files have a base does not.
    moving = {joint.link for joint in ours.joints.values() if joint.scalar}
    return Fit(variant, match, {a: b for a, b in match.links.items() if a in moving or a not in match.inferred_links})


def best_fit(candidates: list[tuple[Robot, Model]], theirs: Model, choices: Choices) -> Fit:
    """The variant that shares the most links with the file, and among those lacks the fewest."""
    fits, errors = [], []
    for variant, ours in candidates:
        try:
            fits.append(_fit(variant, ours, theirs, choices))
        except InputError as error:  # a mapped name or a prefix may be another variant's
            errors.append(error)
    if not fits:
        raise errors[0]
    scores = [(len(fit.links), -len(fit.match.a.links)) for fit in fits]
    best = [fit for fit, score in zip(fits, scores, strict=True) if score == max(scores)]
    if len(best[0].links) == 1:
        mine, its = (listed([name for name in m.links if name != WORLD], 4) for m in (best[0].match.a, theirs))
        raise InputError(
            f"{shown(theirs.path)}: no link or joint has a name of ours. It has {its}; we have {mine}. "
            "Pair them with --prefix or --map, or name another --description"
        )
    if len(best) > 1:
        names = ", ".join(fit.variant.name for fit in best)
        raise InputError(f"fits the variants {names} equally well; choose one with --variant", file=shown(theirs.path))
    return best[0]
