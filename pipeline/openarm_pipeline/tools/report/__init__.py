"""`report`: one HTML page to look at the robot, which works offline."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from openarm_pipeline.base import layout
from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.replacing import replace_file
from openarm_pipeline.base.scratch import scratch
from openarm_pipeline.base.shown import shown
from openarm_pipeline.building.generate import generate
from openarm_pipeline.building.warnings import build_warnings
from openarm_pipeline.description import load_description
from openarm_pipeline.model.variants import make_variants
from openarm_pipeline.tools.diff import compare_with
from openarm_pipeline.tools.report.markup import Child, note
from openarm_pipeline.tools.report.masses import mass_section
from openarm_pipeline.tools.report.page import PAGE, page
from openarm_pipeline.tools.report.real_arm import real_arm_comparisons, real_arm_section
from openarm_pipeline.tools.report.scene import Robots, Side, scene_data
from openarm_pipeline.tools.report.sections import (
    changes_section,
    gripper_section,
    lead,
    uncertainty_section,
    validation_section,
)
from openarm_pipeline.tools.revision import Revision, open_revision, tracked_description
from openarm_pipeline.tools.uncertainty.analysis import propagate
from openarm_validation.gate.checks import check_models
from openarm_validation.results.values import GateReport
from openarm_validation.text.output_file import check_replaceable

FILE_NAME = "report.html"


@dataclass(frozen=True)
class ReportResult:
    """The page is written even if `validation` failed, and shows why."""

    path: Path
    validation: GateReport

    @property
    def passed(self) -> bool:
        return self.validation.passed


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path.resolve(), content)
    except OSError as error:
        raise InputError(f"cannot write {shown(path)}: {error.strerror}") from None


def _old_robots(old: Revision, vendor_meshes: Path | None) -> tuple[Robots, list[Child]]:
    try:
        return generate(old.description, vendor_meshes, distance=False).robots.variants, []
    except InputError as error:
        return make_variants(old.derivation), [note(f"The old robot is drawn without shapes: {error}")]


def report(
    description: Path | None = None,
    out: Path | str = FILE_NAME,
    revision: str | None = None,
    models: Path | None = None,
    vendor_meshes: Path | None = None,
    progress: Callable[[str], None] | None = None,
) -> ReportResult:
    """Write the page to the file `out`, or into that folder. Raises `InputError` for bad input.

    With a git `revision` it shows old against new, and `models` means what it does for `diff`.
    """
    if models is not None and revision is None:
        raise InputError("--models is of use only with a revision")
    path = (Path(out, FILE_NAME) if Path(out).is_dir() or str(out).endswith("/") else Path(out)).absolute()
    check_replaceable(path, PAGE)
    d = load_description(description) if revision is None else tracked_description(description, revision)
    with nullcontext() if revision is None else open_revision(revision, d, models) as opened:
        outputs = generate(d, vendor_meshes, progress)
        new, old = outputs.derivation, opened.derivation if opened else None
        with scratch(outputs.folders) as folder:
            validation = check_models(folder / layout.main_folder(d.name) / layout.MANIFEST)
        warnings, robots = build_warnings(outputs, validation), outputs.robots.variants
        old_robots, notes = _old_robots(opened, vendor_meshes) if opened else ({}, [])
        diff = compare_with(opened, d, outputs, models) if opened else None
        known = propagate(new) if robots[d.scene_variant].mass else None
        comparisons = real_arm_comparisons(d, progress)
        sections = [
            changes_section(diff, notes) if diff else None,
            mass_section(outputs, old),
            uncertainty_section(known) if known else None,
            real_arm_section(comparisons) if comparisons else None,
            gripper_section(new.gripper, old.gripper if old else None) if new.gripper else None,
            validation_section(validation, warnings),
        ]
        scene = scene_data(Side(new, robots), Side(old, old_robots) if old else None, diff)
        _write(path, page(d, lead(validation, warnings, diff, known, comparisons), scene, list(filter(None, sections))))
    return ReportResult(path, validation)
