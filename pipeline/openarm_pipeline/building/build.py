"""The build: compute, emit, validate, and only then replace the models."""

from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from openarm_pipeline.building.distance import Yardstick
from openarm_pipeline.building.publish import changes, replace_file, staging
from openarm_pipeline.derive.derivation import Derivation, derive
from openarm_pipeline.description import load_description
from openarm_pipeline.description.text import shown
from openarm_pipeline.emit import layout
from openarm_pipeline.emit.render import render
from openarm_validation.gate.checks import GateReport, check_models

AnyPath = str | PathLike[str]


@dataclass(frozen=True)
class BuildResult:
    """If `validation` failed, nothing was written."""

    mjcf_folder: Path
    urdf_folder: Path
    changed: tuple[str, ...]
    """The files written or removed, below the output directory."""
    validation: GateReport
    yardstick: Yardstick | None
    warnings: tuple[str, ...]

    @property
    def passed(self) -> bool:
        return self.validation.passed


def _path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path).absolute()


def _changed_locks(derivation: Derivation) -> dict[Path, bytes]:
    return {path: data for cad in derivation.cads.values() for path, data in cad.locked.changed_lock_files().items()}


def _save_locks(derivation: Derivation) -> list[str]:
    """Returns warnings: the models are sound without their locks."""
    warnings = []
    for path, content in _changed_locks(derivation).items():
        try:
            replace_file(path, content)
        except OSError as error:
            warnings.append(f"cannot write {shown(path)}: {error.strerror}; the next build will need the CAD again")
    return warnings


def build(
    description: AnyPath | None = None,
    out: AnyPath = ".",
    *,
    vendor_meshes: AnyPath | None = None,
    progress: Callable[[str], None] | None = None,
) -> BuildResult:
    """Build a description into `out/mjcf/<name>/` and `out/urdf/<name>/`. Raises `InputError` for bad input."""
    d = load_description(_path(description))
    derivation = derive(d, progress)
    outputs = render(derivation, _path(vendor_meshes))
    root = Path(out).absolute()
    with staging(root, outputs.folders) as stage:
        validation = check_models(stage.root / layout.mjcf_folder(d) / layout.MANIFEST)
        changed = stage.publish() if validation.passed else []
    warnings = derivation.warnings + (_save_locks(derivation) if validation.passed else [])
    folders = root / layout.mjcf_folder(d), root / layout.urdf_folder(d)
    return BuildResult(*folders, tuple(changed), validation, outputs.yardstick, tuple(warnings))


def stale_files(
    description: AnyPath | None = None,
    out: AnyPath = ".",
    *,
    vendor_meshes: AnyPath | None = None,
    progress: Callable[[str], None] | None = None,
) -> list[Path]:
    """The generated files and locks that differ from what the inputs give, with the CAD read anew. Writes nothing."""
    derivation = derive(load_description(_path(description)), progress, fresh=True)
    outputs = render(derivation, _path(vendor_meshes))
    return [*_changed_locks(derivation), *(Path(out, path) for path in changes(Path(out), outputs.folders))]
