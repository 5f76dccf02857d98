"""The build: compute, emit, validate, and only then replace the models."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from openarm_pipeline.base import layout
from openarm_pipeline.base.replacing import replace_file
from openarm_pipeline.base.shown import shown
from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.building.distance import Distance, limit_checks
from openarm_pipeline.building.generate import generate
from openarm_pipeline.building.publish import LIST_NAME, changes, staging
from openarm_pipeline.building.side_gate import Gate, own_gate
from openarm_pipeline.building.unchanged import Watched
from openarm_pipeline.building.warnings import build_warnings, own_warnings, unused_answers
from openarm_pipeline.description import Description, load_description
from openarm_pipeline.emit.render import left_alone
from openarm_validation.results.values import Check, GateReport

AnyPath = str | PathLike[str]


@dataclass(frozen=True)
class BuildResult:
    """Unless it `passed`, nothing was written."""

    mjcf_folder: Path
    urdf_folder: Path
    changed: tuple[str, ...]
    """The files written or removed, below the output directory."""
    validation: GateReport
    yardstick: Distance | None
    warnings: tuple[str, ...]
    """Those that the description does not answer."""
    warning_details: tuple[BuildWarning, ...] = ()
    """All of them, each with its rule, its subject and any answer."""
    unchecked: tuple[str, ...] = ()
    """What could not be checked against the CAD, and why."""
    usd_folder: Path | None = None
    """None unless the build writes USD."""
    left_alone: tuple[str, ...] = ()
    """Each format's folder that was not brought up to date, and why."""
    unused_answers: tuple[str, ...] = ()
    """A sentence for each entry of the description's `accept` that matches no warning."""

    @property
    def passed(self) -> bool:
        return self.validation.passed


def _path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path).absolute()


def _save_locks(locks: Mapping[Path, bytes]) -> list[BuildWarning]:
    """A failure is only a warning: the models are sound without their locks."""
    warnings = []
    for path, content in locks.items():
        try:
            replace_file(path, content)
        except OSError as error:
            message = f"cannot write {shown(path)}: {error.strerror}; the next build will need the CAD again"
            warnings.append(BuildWarning("lock", "", message))
    return warnings


def _left_alone(d: Description, root: Path) -> Iterator[str]:
    reasons = left_alone(d.formats)
    for name in layout.FORMATS:
        folder = root / layout.folder(name, d.name)
        if name in reasons:
            yield f"the {name.upper()} in {shown(folder)} was left alone, and may be stale: {reasons[name]}"
        elif name not in d.formats and (folder / LIST_NAME).is_file():
            yield f"{shown(folder)} was left alone, and may be stale: the description asks for no {name.upper()}"


def build(
    description: AnyPath | None = None,
    out: AnyPath = ".",
    *,
    vendor_meshes: AnyPath | None = None,
    progress: Callable[[str], None] | None = None,
    strict: bool = False,
) -> BuildResult:
    """Build a description into `out/<format>/<name>/`. Raises `InputError` for bad input.

    With `strict`, a warning that the description does not answer fails the build.
    """
    d = load_description(_path(description))
    return watched_build(d, Path(out).absolute(), _path(vendor_meshes), progress, strict)[0]


def watched_build(
    d: Description,
    root: Path,
    vendor_meshes: Path | None,
    progress: Callable[[str], None] | None,
    strict: bool,
    gate: Gate = own_gate,
) -> tuple[BuildResult, Watched | None]:
    """A build, with the files that decide whether another would do the same, where those are known."""
    generated = generate(d, vendor_meshes, progress)
    with staging(root, generated.folders) as stage:
        report = gate(stage.root / layout.main_folder(d.name) / layout.MANIFEST)
        own = own_warnings(generated)  # while the gate works
        validation = report()
        details = build_warnings(generated, validation, own)
        unanswered = sum(warning.reason is None for warning in details)
        checks = [*validation.checks, *limit_checks(d, generated.distance)]
        if strict and unanswered:
            checks.append(Check("strict", False, unanswered, 0, "warnings that the description does not answer"))
        validation = replace(validation, checks=tuple(checks))
        changed = stage.publish() if validation.passed else []
    details += _save_locks(generated.locks) if validation.passed else []
    usd = layout.folder("usd", d.name)
    result = BuildResult(
        mjcf_folder=root / layout.folder("mjcf", d.name),
        urdf_folder=root / layout.folder("urdf", d.name),
        changed=tuple(changed),
        validation=validation,
        yardstick=generated.distance,
        warnings=tuple(str(warning) for warning in details if warning.reason is None),
        warning_details=tuple(details),
        unchecked=generated.cad_fit.unchecked,
        usd_folder=root / usd if usd in generated.folders else None,
        left_alone=tuple(_left_alone(d, root)),
        unused_answers=tuple(unused_answers(d, details)),
    )
    if generated.inputs is None or generated.locks or not result.passed:
        return result, None
    return result, Watched(tuple(sorted(generated.inputs)), tuple(root / folder for folder in generated.folders))


def stale_files(
    description: AnyPath | None = None,
    out: AnyPath = ".",
    *,
    vendor_meshes: AnyPath | None = None,
    progress: Callable[[str], None] | None = None,
) -> list[Path]:
    """The generated files and locks that differ from what the inputs give, with the CAD read anew. Writes nothing."""
    d = load_description(_path(description))
    generated = generate(d, _path(vendor_meshes), progress, fresh=True)
    if progress:
        for note in _left_alone(d, Path(out)):
            progress(f"note: {note}")
    return [*generated.locks, *(Path(out, path) for path in changes(Path(out), generated.folders))]
