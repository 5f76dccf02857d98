"""`report`: one HTML page to look at the robot, which works offline."""

import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from openarm_pipeline.base import layout
from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.scratch import write_folders
from openarm_pipeline.building.build import AnyPath
from openarm_pipeline.building.generate import generate
from openarm_pipeline.building.publish import replace_file
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.description import load_description
from openarm_pipeline.description.text import shown
from openarm_pipeline.model.variants import make_variants
from openarm_pipeline.tools.diff import compare_with
from openarm_pipeline.tools.report.markup import note
from openarm_pipeline.tools.report.page import SIGNATURE, page
from openarm_pipeline.tools.report.scene import Robots
from openarm_pipeline.tools.report.sections import (
    Section,
    changes_section,
    gripper_section,
    mass_section,
    validation_section,
)
from openarm_pipeline.tools.revision import Revision, open_revision, tracked_description
from openarm_validation.gate.checks import GateReport, check_models

__all__ = ["ReportResult", "report"]

FILE_NAME = "report.html"


@dataclass(frozen=True)
class ReportResult:
    """The page is written even if `validation` failed, and shows why."""

    path: Path
    validation: GateReport

    @property
    def passed(self) -> bool:
        return self.validation.passed


def _refuse_overwriting(path: Path) -> None:
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(1024)
        if not start or SIGNATURE in start:
            return
    raise InputError(f"{shown(path)} is not an earlier report; move it, or choose another --out")


def _write(path: Path, content: bytes) -> None:
    try:
        _refuse_overwriting(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path.resolve(), content)
    except OSError as error:
        raise InputError(f"cannot write {shown(path)}: {error.strerror}") from None


def _against(old: Revision, new: Derivation, models: Path | None, vendor: Path | None) -> tuple[Robots, Section]:
    section = changes_section(compare_with(old, new, models, vendor))
    try:
        variants = generate(old.derivation.description, vendor, distance=False).robots.variants
    except InputError as error:
        variants = make_variants(old.derivation)
        section = replace(section, content=[*section.content, note(f"The old robot is drawn without shapes: {error}")])
    return Robots(old.derivation.description, variants), section


def report(
    description: AnyPath | None = None,
    out: AnyPath = FILE_NAME,
    *,
    revision: str | None = None,
    models: AnyPath | None = None,
    vendor_meshes: AnyPath | None = None,
    progress: Callable[[str], None] | None = None,
) -> ReportResult:
    """Write the page to the file `out`, or into that folder. Raises `InputError` for bad input.

    With a git `revision` it shows old against new, and `models` means what it does for `diff`.
    """
    if models is not None and revision is None:
        raise InputError("--models is of use only with a revision")
    file, root, vendor = (None if p is None else Path(p).absolute() for p in (description, models, vendor_meshes))
    path = (Path(out, FILE_NAME) if Path(out).is_dir() else Path(out)).absolute()
    d = load_description(file) if revision is None else tracked_description(file)
    with nullcontext() if revision is None else open_revision(revision, d, root) as opened:
        outputs = generate(d, vendor, progress)
        new, old = outputs.derivation, opened.derivation if opened else None
        with tempfile.TemporaryDirectory(prefix="openarm-models-") as folder:
            write_folders(outputs.folders, Path(folder))
            validation = check_models(Path(folder, layout.main_folder(d.name), layout.MANIFEST))
        old_robots, changes = _against(opened, new, root, vendor) if opened else (None, None)
        gripper = gripper_section(new.gripper, old.gripper if old else None) if new.gripper else None
        sections = [changes, mass_section(new, old, outputs.distance), gripper, validation_section(validation)]
        _write(path, page(Robots(d, outputs.robots.variants), old_robots, [section for section in sections if section]))
    return ReportResult(path, validation)
