"""Build a new description in a scratch folder, to tell the user now what a build would refuse."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from openarm_pipeline.base import layout
from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.scratch import scratch, write_folders
from openarm_pipeline.base.shown import shown_as
from openarm_pipeline.building.generate import generate
from openarm_pipeline.description import load_description
from openarm_validation.comparison.compare import compare_models
from openarm_validation.comparison.settings import Settings
from openarm_validation.gate.checks import check_models
from openarm_validation.linting.lint import resting_overlaps
from openarm_validation.model.contacts import NoContacts, never_tested
from openarm_validation.model.robot import LinkPair, Model, link_pair
from openarm_validation.readers.any_format import read_model
from openarm_validation.results.values import Cause

_POSES = 20


@dataclass(frozen=True)
class DryRun:
    overlaps: Mapping[LinkPair, float] = field(default_factory=dict)
    """The depth of each overlap at rest that a build refuses. If there is one, nothing else was checked."""
    problems: tuple[str, ...] = ()
    excludes: frozenset[LinkPair] = frozenset()
    """Those that the build added, and without which MuJoCo would test the pair."""
    causes: tuple[Cause, ...] | None = None
    """How the result differs from the original, if it was compared."""


def _differences(original: Model, folder: Path, name: str, mjcf: Model) -> tuple[Cause, ...]:
    urdf = folder / layout.folder("urdf", name) / layout.model_file("urdf", name)
    built = mjcf if original.format == "MJCF" else read_model(urdf)
    return compare_models(original, built, Settings(poses=_POSES)).causes


def _build(folder: Path, validate: bool, original: Model | None) -> DryRun:
    d = load_description(folder)
    write_folders(generate(d).folders, folder)
    models = folder / layout.main_folder(d.name)
    mjcf = read_model(models / layout.model_file("mjcf", d.name), visuals=False)
    if mjcf.engine is None:
        return DryRun(problems=tuple(str(finding) for finding in mjcf.findings if finding.severity == "error"))
    found: dict[LinkPair, float] = {}
    for (_, pair), depth in resting_overlaps(mjcf).items():
        if depth > max(d.all_variants()[d.name].overlap_tolerance, found.get(pair, 0)):
            found[pair] = depth
    stated = {link_pair(*pair) for pair in d.all_variants()[d.name].exclude}
    added = (mjcf.excludes or frozenset()) - never_tested(mjcf) - stated
    if found or not validate:
        return DryRun(found, excludes=added)
    failed = (check for check in check_models(models / layout.MANIFEST).checks if not check.passed)
    problems = tuple(f"{check.name}: {'; '.join(check.detail.splitlines())}" for check in failed)
    return DryRun({}, problems, added, _differences(original, folder, d.name, mjcf) if original else None)


def dry_run(files: Mapping[str, bytes], home: Path, *, validate: bool, original: Model | None = None) -> DryRun:
    """`files` are those of the description's folder, which messages call `home`."""
    try:
        with scratch({"": files}) as folder, shown_as(folder, home):
            return _build(folder, validate, original)
    except (InputError, NoContacts) as error:
        return DryRun(problems=tuple(str(error).splitlines()))
    except OSError as error:
        raise InputError(f"cannot write to a temporary folder: {error.strerror}; nothing was written") from None
