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
from openarm_validation.gate.checks import check_models
from openarm_validation.linting.lint import resting_overlaps
from openarm_validation.model.contacts import NoContacts
from openarm_validation.model.robot import LinkPair
from openarm_validation.readers.any_format import read_model


@dataclass(frozen=True)
class DryRun:
    overlaps: Mapping[LinkPair, float] = field(default_factory=dict)
    """The depth of each overlap at rest. If there is one, nothing else was checked."""
    problems: tuple[str, ...] = ()


def _build(folder: Path, validate: bool) -> DryRun:
    d = load_description(folder)
    write_folders(generate(d).folders, folder)
    models = folder / layout.main_folder(d.name)
    mjcf = read_model(models / layout.model_file("mjcf", d.name), visuals=False)
    if mjcf.engine is None:
        return DryRun(problems=tuple(str(finding) for finding in mjcf.findings if finding.severity == "error"))
    found = resting_overlaps(mjcf)
    if found or not validate:
        return DryRun({pair: depth for (_, pair), depth in found.items()})
    failed = (check for check in check_models(models / layout.MANIFEST).checks if not check.passed)
    return DryRun(problems=tuple(f"{check.name}: {'; '.join(check.detail.splitlines())}" for check in failed))


def dry_run(files: Mapping[str, bytes], home: Path, *, validate: bool) -> DryRun:
    """`files` are those of the description's folder, which messages call `home`."""
    try:
        with scratch({"": files}) as folder, shown_as(folder, home):
            return _build(folder, validate)
    except (InputError, NoContacts) as error:
        return DryRun(problems=tuple(str(error).splitlines()))
    except OSError as error:
        raise InputError(f"cannot write to a temporary folder: {error.strerror}; nothing was written") from None
